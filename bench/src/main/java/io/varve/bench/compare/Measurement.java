package io.varve.bench.compare;

import io.varve.bench.workload.Workload;
import java.util.Optional;

/** One figure of one workload in one trial. */
record Measurement(Workload workload, Figure figure, double value) {
    private static final String PREFIX = "result ";

    /** The line by which a child JVM reports it, and a file keeps it. */
    String toLine() {
        return PREFIX + workload.name() + " " + figure.name() + " " + value;
    }

    /** Empty for any other line, since a JVM may print warnings of its own. */
    static Optional<Measurement> fromLine(String line) {
        String[] words = line.split(" ", -1);
        return line.startsWith(PREFIX) && words.length == 4
                ? Optional.of(new Measurement(
                        Workload.valueOf(words[1]), Figure.valueOf(words[2]), Double.parseDouble(words[3])))
                : Optional.empty();
    }

    /** Takes a trial's figures as they come. */
    interface Sink {
        void add(Workload workload, Figure figure, double value);
    }
}
