package io.varve.bench.janusgraph;

import io.varve.bench.data.WrongAnswerException;
import io.varve.bench.system.Usage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.janusgraph.core.JanusGraph;

/** The fresh JVMs of one backend: the first loads, and the second traverses. Each prints its figures, one a line. */
public final class Trial {
    enum Phase {
        LOAD,
        TRAVERSE
    }

    static final String LOAD_CPU = "load, CPU s";
    static final String DISK = "disk, MB";

    private final Path directory;
    private final Backend backend;
    private final Setup setup;
    private final Flights flights;

    private Trial(Path directory, Backend backend, Setup setup) throws IOException {
        this.directory = directory;
        this.backend = backend;
        this.setup = setup;
        flights = setup.flights();
    }

    /** Takes the directory, the backend and the phase, and then the comparison's own arguments. */
    public static void main(String[] args) {
        int status = 0;
        try {
            String[] options = List.of(args).subList(3, args.length).toArray(String[]::new);
            var comparison = new Comparison();
            Comparison.commandLine(comparison).parseArgs(options);
            var trial = new Trial(Path.of(args[0]), Backend.valueOf(args[1]), comparison.setup);
            switch (Phase.valueOf(args[2])) {
                case LOAD -> trial.load();
                case TRAVERSE -> trial.traverse();
            }
        } catch (IOException | RuntimeException e) {
            Thread.currentThread().getThreadGroup().uncaughtException(Thread.currentThread(), e);
            status = 1;
        }
        System.exit(status); // A graph that failed may leave threads running.
    }

    /** Closing is timed too, since both backends put work off until then. */
    private void load() throws IOException {
        long start;
        double cpuBefore;
        try (JanusGraph graph = open()) {
            var flightGraph = new FlightGraph(graph);
            flightGraph.createSchema();
            cpuBefore = Usage.cpuSeconds();
            start = System.nanoTime();
            flightGraph.load(flights, setup.flightsPerCommit);
        }
        print(Workload.LOAD, perSecond(flights.all().size(), start));
        print(LOAD_CPU, Usage.cpuSeconds() - cpuBefore);
        print(DISK, Usage.diskMegabytes(directory));
    }

    private void traverse() throws IOException {
        try (JanusGraph graph = open()) {
            var flightGraph = new FlightGraph(graph);
            print(
                    Workload.TWO_HOP_HOUR,
                    time(
                            60,
                            setup.traversals,
                            trips -> check(flightGraph.secondLegMiles(trips), trips.secondLegMiles(), trips)));
            print(
                    Workload.TWO_HOP_DAY,
                    time(
                            24 * 60,
                            Math.max(1, setup.traversals / 20),
                            trips -> check(flightGraph.count(trips), trips.count(), trips)));
            flightGraph.verify(flights);
        }
    }

    /** Warms up on as many other traversals. Every backend gets the same ones. */
    private double time(int windowMinutes, int count, Consumer<Trips> traversal) {
        var random = new SplittableRandom(windowMinutes);
        List<Trips> warmUp = Trips.choose(flights, windowMinutes, count, random);
        List<Trips> timed = Trips.choose(flights, windowMinutes, count, random);
        warmUp.forEach(traversal);
        long start = System.nanoTime();
        timed.forEach(traversal);
        return perSecond(count, start);
    }

    private JanusGraph open() throws IOException {
        return backend.open(directory, setup.memoryMib, setup.sync);
    }

    private static void check(long actual, long expected, Trips trips) {
        if (actual != expected) {
            throw new WrongAnswerException("the graph gave " + actual + ", not " + expected + ", for " + trips);
        }
    }

    private static double perSecond(int operations, long startNanos) {
        return operations * 1e9 / (double) (System.nanoTime() - startNanos);
    }

    private static void print(Object figure, double value) {
        System.out.println(figure + "\t" + value);
    }
}
