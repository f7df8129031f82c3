package io.varve.bench.compare;

import io.varve.bench.data.Keys;
import io.varve.bench.store.Engine;
import io.varve.bench.system.ChildJvm;
import io.varve.bench.system.Markdown;
import io.varve.bench.system.ScratchFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs each load and its reads on each engine in turn, and prints the tables. Progress goes to standard error. */
@Command(name = "compare", description = "Runs Varve beside its peers, each in a fresh JVM.", sortOptions = false)
public final class CompareCommand implements Callable<Integer> {
    private static final List<String> JVM_FLAGS = List.of("-Xms256m", "-Xmx256m");

    @Option(names = "--cells", paramLabel = "N", description = "Cells in each table. Default: ${DEFAULT-VALUE}.")
    long cells = 5_000_000;

    @Option(
            names = "--workloads",
            split = ",",
            paramLabel = "NAME",
            description = "Any of ${COMPLETION-CANDIDATES}. A read brings its load along. Default: all.")
    List<Workload> workloads = new ArrayList<>();

    @Option(
            names = "--engines",
            split = ",",
            paramLabel = "NAME",
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Engine> engines = new ArrayList<>();

    @Option(names = "--keys", paramLabel = "KIND", description = "random (the default) or decimal.")
    Keys keys = Keys.RANDOM;

    @Option(names = "--runs", paramLabel = "N", description = "Runs to take the median of. Default: ${DEFAULT-VALUE}.")
    int runs = 1;

    @Option(names = "--seconds", paramLabel = "S", description = "How long a read is timed. Default: ${DEFAULT-VALUE}.")
    double seconds = 3;

    @Option(names = "--dir", paramLabel = "DIR", description = "Where the data goes. Default: ${DEFAULT-VALUE}.")
    Path parentFolder = ScratchFolder.systemParent();

    @Override
    public Integer call() throws IOException {
        if (cells < Workload.MIN_CELLS || runs < 1 || !(seconds > 0)) {
            throw new IllegalArgumentException(
                    "--cells must be at least " + Workload.MIN_CELLS + ", and --runs and --seconds above zero");
        }
        EnumSet<Engine> contenders = engines.isEmpty() ? EnumSet.allOf(Engine.class) : EnumSet.copyOf(engines);
        EnumSet<Workload> chosen = workloads.isEmpty() ? EnumSet.allOf(Workload.class) : EnumSet.copyOf(workloads);
        workloads.forEach(workload -> chosen.add(workload.load()));
        var board = new Scoreboard(chosen, contenders);
        boolean complete = true;
        for (int run = 0; run < runs; run++) {
            for (Workload load : chosen.stream().filter(Workload::isLoad).toList()) {
                List<Workload> trial =
                        chosen.stream().filter(each -> each.load() == load).toList();
                for (Engine engine : contenders) {
                    complete &= runTrial(engine, trial, board);
                }
            }
        }
        System.out.printf(
                Locale.ROOT,
                "Operations a second: %,d cells, %s keys, %s, %d cores, Java %s.%n%n%s%n%n%s%n",
                cells,
                keys,
                runs == 1 ? "one run" : "the median and range of " + runs + " runs",
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("java.version"),
                board.throughput(),
                board.loads());
        return complete ? 0 : 1;
    }

    private boolean runTrial(Engine engine, List<Workload> trial, Scoreboard board) throws IOException {
        List<Object> arguments = new ArrayList<>(List.of(engine, keys, cells, seconds));
        arguments.addAll(trial);
        int status =
                new ChildJvm(Trial.class, JVM_FLAGS, parentFolder).run(arguments, line -> note(engine, line, board));
        if (status != 0) {
            System.err.println("FAILED: " + engine + " exited with status " + status + " in " + trial);
        }
        return status == 0;
    }

    private static void note(Engine engine, String line, Scoreboard board) {
        Result result = Result.fromLine(line).orElse(null);
        if (result == null) {
            System.err.println(line);
            return;
        }
        board.add(engine, result);
        System.err.printf(
                "%-22s %-17s %10s a second%n", result.workload(), engine, Markdown.number(result.perSecond()));
    }
}
