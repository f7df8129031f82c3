package io.varve.bench.compare;

import io.varve.bench.data.Keys;
import io.varve.bench.store.Engine;
import io.varve.bench.workload.Workload;
import java.util.Locale;

/** What tells one trial from another, and so names its file. Runs count from 1. */
record TrialId(Engine engine, Workload load, Keys keys, long cells, int run) {
    static final String SUFFIX = ".trial";

    String fileName() {
        return name() + SUFFIX;
    }

    String name() {
        return engine + "." + load + "." + keys + "." + cells + "." + run;
    }

    static TrialId ofFileName(String name) {
        String[] parts = name.toUpperCase(Locale.ROOT).replace('-', '_').split("\\.", -1);
        if (parts.length != 6) {
            throw new IllegalArgumentException("the name is not engine.load.keys.cells.run" + SUFFIX);
        }
        return new TrialId(
                Engine.valueOf(parts[0]),
                Workload.valueOf(parts[1]),
                Keys.valueOf(parts[2]),
                Long.parseLong(parts[3]),
                Integer.parseInt(parts[4]));
    }
}
