package io.varve.bench.compare;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** One workload's figures from one run. Only a load has more than the first; they include its settling. */
record Result(
        Workload workload,
        double perSecond,
        double settleSeconds,
        double cpuSeconds,
        double diskMegabytes,
        double writtenMegabytes,
        double p999Micros) {
    private static final String PREFIX = "result ";

    static Result ofReads(Workload workload, double perSecond) {
        return new Result(workload, perSecond, Double.NaN, Double.NaN, Double.NaN, Double.NaN, Double.NaN);
    }

    /** The line by which a child JVM reports it. */
    String toLine() {
        return DoubleStream.of(perSecond, settleSeconds, cpuSeconds, diskMegabytes, writtenMegabytes, p999Micros)
                .mapToObj(Double::toString)
                .collect(Collectors.joining(" ", PREFIX + workload.name() + " ", ""));
    }

    /** Empty for any other line, since a JVM may print warnings of its own. */
    static Optional<Result> fromLine(String line) {
        if (!line.startsWith(PREFIX)) {
            return Optional.empty();
        }
        String[] words = line.split(" ", -1);
        double[] n =
                Arrays.stream(words).skip(2).mapToDouble(Double::parseDouble).toArray();
        return Optional.of(new Result(Workload.valueOf(words[1]), n[0], n[1], n[2], n[3], n[4], n[5]));
    }
}
