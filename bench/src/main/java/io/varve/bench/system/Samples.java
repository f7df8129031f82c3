package io.varve.bench.system;

import static io.varve.bench.system.Markdown.number;

import java.util.Collections;
import java.util.List;

/** Sums up repeated measurements of one figure. */
public final class Samples {
    private Samples() {}

    /** NaN if there are none. */
    public static double median(List<Double> samples) {
        List<Double> sorted = samples.stream().sorted().toList();
        return sorted.isEmpty()
                ? Double.NaN
                : (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** A single sample has no range. */
    public static String medianAndRange(List<Double> samples) {
        String median = number(median(samples));
        return samples.size() < 2
                ? median
                : median + " (" + number(Collections.min(samples)) + " to " + number(Collections.max(samples)) + ")";
    }
}
