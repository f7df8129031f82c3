package io.varve.bench.janusgraph;

import io.varve.bench.system.ChildJvm;
import io.varve.bench.system.ScratchFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Runs each backend in turn, and prints the table. Progress goes to standard error. */
@Command(
        name = "bench janusgraph",
        description = "Runs JanusGraph on Varve and on BerkeleyJE, in fresh JVMs. docs/janusgraph.md has the method.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class Comparison implements Callable<Integer> {
    @Mixin
    Setup setup = new Setup();

    @Option(
            names = "--backends",
            split = ",",
            paramLabel = "NAME",
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Backend> backends = List.of(Backend.values());

    @Option(names = "--runs", paramLabel = "N", description = "Runs to take the median of. Default: ${DEFAULT-VALUE}.")
    int runs = 1;

    @Option(names = "--dir", paramLabel = "DIR", description = "Where the data goes. Default: ${DEFAULT-VALUE}.")
    Path parentFolder = ScratchFolder.systemParent();

    @Option(names = "--jvm", paramLabel = "FLAG", description = "One more flag for the trials' JVMs.")
    List<String> extraFlags = new ArrayList<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    @Spec
    CommandSpec spec;

    public static void main(String[] args) {
        System.exit(commandLine(new Comparison()).execute(args));
    }

    static CommandLine commandLine(Comparison comparison) {
        return new CommandLine(comparison).setExecutionExceptionHandler((failure, command, parsed) -> {
            command.getErr().println("bench: " + failure);
            return 1;
        });
    }

    @Override
    public Integer call() throws IOException {
        if (runs < 1 || !setup.isValid()) {
            throw new ParameterException(spec.commandLine(), "Counts must be positive, and the memory 16 MiB or more.");
        }
        Flights flights = setup.flights();
        var results = new Results(backends);
        for (int run = 1; run <= runs; run++) {
            for (Backend backend : backends) {
                System.err.println("Run " + run + " of " + runs + ": " + backend);
                if (trial(backend, results) != 0) {
                    System.err.println("bench: the trial of " + backend + " failed");
                    return 1;
                }
            }
        }
        System.out.println(flights.all().size() + " flights between "
                + flights.airports().size() + " airports. Workloads are in operations a second.\n");
        System.out.println(results.table());
        return 0;
    }

    private int trial(Backend backend, Results results) throws IOException {
        String heap = backend.heapMib(setup.memoryMib) + "m";
        var jvm = new ChildJvm(
                Trial.class,
                List.of("-Xms" + heap, "-Xmx" + heap, "-XX:+AlwaysPreTouch", "-XX:+ExitOnOutOfMemoryError"),
                ChildJvm.OWN_CLASS_PATH,
                parentFolder);
        List<String> options = spec.commandLine().getParseResult().originalArgs();
        List<ChildJvm.Step> steps = Stream.of(Trial.Phase.values())
                .map(phase -> new ChildJvm.Step(
                        extraFlags,
                        Stream.<Object>concat(Stream.of(backend, phase), options.stream())
                                .toList()))
                .toList();
        return jvm.run(steps, line -> {
            System.err.println("  " + line);
            results.add(backend, line);
        });
    }
}
