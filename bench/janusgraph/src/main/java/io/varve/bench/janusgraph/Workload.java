package io.varve.bench.janusgraph;

import java.util.Locale;

/** What is timed. */
enum Workload {
    LOAD,
    TWO_HOP_HOUR,
    TWO_HOP_DAY;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
