package io.varve.bench.scale;

import java.util.DoubleSummaryStatistics;
import java.util.function.DoubleSupplier;

/** A figure's means over the second and the last quarter of a soak. */
final class Gauge {
    private static final double TOLERANCE = 0.2;

    final String name;
    /** Whether it must stay steady, or is only shown. */
    final boolean judged;

    private final DoubleSupplier source;
    private final DoubleSummaryStatistics early = new DoubleSummaryStatistics();
    private final DoubleSummaryStatistics late = new DoubleSummaryStatistics();

    Gauge(String name, boolean judged, DoubleSupplier source) {
        this.name = name;
        this.judged = judged;
        this.source = source;
    }

    /** Reads the figure at this share of the whole time, and returns it. */
    double sample(double progress) {
        double value = source.getAsDouble();
        if (progress > 0.75) {
            late.accept(value);
        } else if (progress > 0.25 && progress <= 0.5) {
            early.accept(value);
        }
        return value;
    }

    double early() {
        return early.getAverage();
    }

    double late() {
        return late.getAverage();
    }

    double change() {
        return late() / early() - 1;
    }

    /** False for a figure that could not be measured. */
    boolean isSteady() {
        return Math.abs(change()) <= TOLERANCE;
    }
}
