package io.varve.bench.server;

import com.datastax.oss.driver.api.core.CqlSession;
import io.varve.bench.system.ScratchFolder;
import io.varve.bench.system.Usage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Launches each server in turn, drives it with the Apache Java driver, and prints the medians. */
@Command(
        name = "server",
        description = "Compares bin/varve serve with a Cassandra server, through the same driver.",
        showDefaultValues = true,
        sortOptions = false)
public final class ServerCommand implements Callable<Integer> {
    @Option(names = "--servers", split = ",", paramLabel = "NAME", description = "Which to run.")
    List<Contender> contenders = List.of(Contender.values());

    @Option(names = "--rounds", paramLabel = "N", description = "Launches of each, which take turns.")
    int rounds = 3;

    @Option(names = "--partitions", paramLabel = "N", description = "Each has 20 rows of 100 bytes.")
    long partitions = 25_000;

    @Option(names = "--warmup", paramLabel = "S", description = "Seconds of each kind of request that do not count.")
    double warmupSeconds = 20;

    @Option(names = "--seconds", paramLabel = "S", description = "Seconds of each kind that count. 0 only launches.")
    double seconds = 15;

    @Option(names = "--in-flight", paramLabel = "N", description = "Requests at a time, on one connection.")
    int inFlight = 128;

    @Option(names = "--dir", paramLabel = "DIR", description = "Where the data goes.")
    Path parentFolder = ScratchFolder.systemParent();

    private final Figures figures = new Figures();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (rounds < 1 || partitions < 1 || inFlight < 1 || inFlight > 1000 || !(seconds >= 0 && warmupSeconds >= 0)) {
            throw new IllegalArgumentException(
                    "--rounds and --partitions must be above zero, --in-flight from 1 to 1000, and no time negative");
        }
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
        for (Contender contender : contenders) { // Builds it, reads its jars, and loads the driver's classes.
            try (var launch = new Launch(contender, parentFolder);
                    CqlSession session = launch.connect()) {
                firstQuery(session);
            }
        }
        for (int round = 0; round < rounds; round++) {
            for (Contender contender : contenders) {
                measure(contender);
            }
        }
        figures.print(contenders, rounds);
        return 0;
    }

    private void measure(Contender contender) throws IOException, InterruptedException {
        try (var launch = new Launch(contender, parentFolder);
                CqlSession session = launch.connect()) {
            firstQuery(session);
            figures.record(contender, "launch to first answer, ms", launch.seconds() * 1e3);
            figures.record(contender, "peak resident by then, MB", launch.peakResidentMegabytes());
            if (seconds > 0) {
                var traffic = new Traffic(session, partitions, inFlight);
                traffic.load();
                for (Traffic.Kind kind : Traffic.Kind.values()) {
                    traffic.run(kind, warmupSeconds);
                    measure(contender, launch, traffic, kind);
                }
                figures.record(contender, "peak resident by the end, MB", launch.peakResidentMegabytes());
            }
        }
    }

    private void measure(Contender contender, Launch launch, Traffic traffic, Traffic.Kind kind) {
        double start = launch.seconds();
        double server = launch.cpuSeconds();
        double driver = Usage.cpuSeconds();
        double requests = (double) traffic.run(kind, seconds);
        figures.record(contender, Figures.name(kind) + ", requests/s", requests / (launch.seconds() - start));
        figures.record(
                contender,
                Figures.name(kind) + ", server CPU, us/request",
                (launch.cpuSeconds() - server) * 1e6 / requests);
        figures.record(
                contender,
                Figures.name(kind) + ", driver CPU, us/request",
                (Usage.cpuSeconds() - driver) * 1e6 / requests);
    }

    private static void firstQuery(CqlSession session) {
        if (session.execute("SELECT release_version FROM system.local").one() == null) {
            throw new IllegalStateException("system.local is empty");
        }
    }
}
