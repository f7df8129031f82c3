package io.varve.bench.compare;

import io.varve.bench.data.Keys;
import io.varve.bench.store.Engine;
import io.varve.bench.system.ChildJvm;
import io.varve.bench.system.Markdown;
import io.varve.bench.system.ScratchFolder;
import io.varve.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs each load and its reads on each engine in turn, and prints the tables. Progress goes to standard error. */
@Command(name = "compare", description = "Runs Varve beside its peers, each in a fresh JVM.", sortOptions = false)
public final class CompareCommand implements Callable<Integer> {
    @Option(names = "--quick", description = "The full size, but only random keys, and reads of 1 second.")
    boolean quick;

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
            description = "Any of ${COMPLETION-CANDIDATES}. Default: Varve and RocksDB.")
    List<Engine> engines = new ArrayList<>();

    @Option(names = "--keys", split = ",", paramLabel = "KIND", description = "random or decimal. Default: both.")
    List<Keys> keys = new ArrayList<>();

    @Option(names = "--runs", paramLabel = "N", description = "Runs to take the median of. Default: ${DEFAULT-VALUE}.")
    int runs = 1;

    @Option(names = "--seconds", paramLabel = "S", description = "How long a read is timed. Default: 2.")
    @Nullable
    Double seconds;

    @Option(
            names = "--results",
            paramLabel = "DIR",
            description =
                    "Where results are saved. Trials that are there already are reported, and not run again. Default: a new folder in bench/target/results.")
    Path resultsFolder = ChildJvm.HOME
            .resolve("target/results")
            .resolve(Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replace(":", ""));

    @Option(names = "--redo", description = "Runs the chosen trials even if they have results, and replaces those.")
    boolean redo;

    @Option(
            names = "--jvm",
            paramLabel = "FLAG",
            description =
                    "One more flag for each trial's JVMs, as in --jvm=-XX:StartFlightRecording=filename=/tmp/{trial}.jfr, where {trial} stands for a name that tells them apart. May be repeated.")
    List<String> jvmFlags = new ArrayList<>();

    @Option(names = "--dir", paramLabel = "DIR", description = "Where the data goes. Default: ${DEFAULT-VALUE}.")
    Path parentFolder = ScratchFolder.systemParent();

    @Override
    public Integer call() throws IOException {
        if (cells < Workload.MIN_CELLS || runs < 1 || !(seconds() > 0)) {
            throw new IllegalArgumentException(
                    "--cells must be at least " + Workload.MIN_CELLS + ", and --runs and --seconds above zero");
        }
        Set<Workload> chosen = orAll(workloads, Workload.class);
        workloads.forEach(workload -> chosen.add(workload.load()));
        var results = new ResultFolder(resultsFolder);
        boolean complete = true;
        for (TrialId id : plan(chosen)) {
            List<Workload> trial = chosen.stream()
                    .filter(each -> each.load() == id.load() && each.runsOn(id.engine()))
                    .toList();
            if (redo || !results.has(id, trial)) {
                complete &= run(id, trial, results);
            }
        }
        System.out.print(ReportCommand.write(results));
        return complete ? 0 : 1;
    }

    /** Engines take turns, so that a slow spell of the machine falls on all of them. */
    private List<TrialId> plan(Set<Workload> chosen) {
        Set<Keys> kinds = quick && keys.isEmpty() ? Set.of(Keys.RANDOM) : orAll(keys, Keys.class);
        List<TrialId> plan = new ArrayList<>();
        for (int run = 1; run <= runs; run++) {
            for (Keys kind : kinds) {
                for (Workload load : chosen) {
                    for (Engine engine : engines()) {
                        if (load.isLoad() && load.runsOn(engine)) {
                            plan.add(new TrialId(engine, load, kind, cells, run));
                        }
                    }
                }
            }
        }
        return plan;
    }

    /** A trial that fails saves nothing. */
    private boolean run(TrialId id, List<Workload> trial, ResultFolder results) throws IOException {
        List<Measurement> measurements = new ArrayList<>();
        int status = new TrialJvm(id, seconds(), jvmFlags)
                .run(
                        trial,
                        parentFolder,
                        line -> Measurement.fromLine(line)
                                .ifPresentOrElse(
                                        measurement -> {
                                            measurements.add(measurement);
                                            showProgress(id, measurement);
                                        },
                                        () -> System.err.println(line)));
        if (status != 0) {
            System.err.println("FAILED: " + id.engine() + " exited with status " + status + " in " + trial);
            return false;
        }
        String conditions = Runtime.getRuntime().availableProcessors() + " cores, Java "
                + System.getProperty("java.version") + ", reads timed for " + seconds() + " s"
                + (jvmFlags.isEmpty() ? "." : ", with `" + String.join(" ", jvmFlags) + "`.");
        results.save(new ResultFolder.Saved(id, conditions, measurements));
        return true;
    }

    private Set<Engine> engines() {
        return engines.isEmpty()
                ? EnumSet.range(Engine.VARVE, Engine.ROCKSDB_RECORDS_UNIVERSAL)
                : EnumSet.copyOf(engines);
    }

    private double seconds() {
        return Objects.requireNonNullElse(seconds, quick ? 1.0 : 2.0);
    }

    private static void showProgress(TrialId id, Measurement measurement) {
        if (measurement.figure() == Figure.PER_SECOND || measurement.figure() == Figure.OPEN_MILLIS) {
            System.err.printf(
                    "%-22s %-25s %-7s %10s %s%n",
                    measurement.workload(),
                    id.engine(),
                    id.keys(),
                    Markdown.number(measurement.value()),
                    measurement.figure() == Figure.PER_SECOND ? "a second" : "ms");
        }
    }

    private static <E extends Enum<E>> Set<E> orAll(List<E> named, Class<E> type) {
        return named.isEmpty() ? EnumSet.allOf(type) : EnumSet.copyOf(named);
    }
}
