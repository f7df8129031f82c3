package io.varve.bench.janusgraph;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that every trial shares. */
final class Setup {
    private static final int GENERATED_FLIGHTS = 1_000_000;

    @Option(
            names = "--file",
            paramLabel = "CSV",
            description = "Flights as date,delay,distance,origin,destination, perhaps gzipped. Default: generated.")
    @Nullable
    Path file;

    @Option(names = "--flights", paramLabel = "N", description = "Default: the whole file, or 1000000.")
    @Nullable
    Integer flights;

    @Option(names = "--commit", paramLabel = "N", description = "Flights in a transaction. Default: ${DEFAULT-VALUE}.")
    int flightsPerCommit = 1000;

    @Option(
            names = "--traversals",
            paramLabel = "N",
            description = "Timed traversals over hours. Those over days are a twentieth. Default: ${DEFAULT-VALUE}.")
    int traversals = 10_000;

    @Option(names = "--memory-mib", paramLabel = "N", description = "For each backend. Default: ${DEFAULT-VALUE}.")
    int memoryMib = 256;

    @Option(names = "--sync", description = "Syncs each commit, and not once a second.")
    boolean sync;

    boolean isValid() {
        return (flights == null || flights > 0) && flightsPerCommit > 0 && traversals > 0 && memoryMib >= 16;
    }

    Flights flights() throws IOException {
        if (file != null) {
            return Flights.read(file, flights == null ? Integer.MAX_VALUE : flights);
        }
        return Flights.generate(flights == null ? GENERATED_FLIGHTS : flights);
    }
}
