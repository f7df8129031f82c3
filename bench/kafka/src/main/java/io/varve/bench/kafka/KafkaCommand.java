package io.varve.bench.kafka;

import io.varve.bench.system.ChildJvm;
import io.varve.bench.system.Markdown;
import io.varve.bench.system.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What {@code bin/bench kafka} starts. */
@Command(
        name = "bench kafka",
        description = "Compares Varve's state stores with Kafka's RocksDB stores, each trial in a fresh JVM.")
public final class KafkaCommand implements Callable<Integer> {
    private static final List<String> JVM_FLAGS = List.of(
            "-Xms2g",
            "-Xmx2g",
            "-XX:+UseParallelGC",
            "-Dorg.slf4j.simpleLogger.log.org.apache.kafka=error",
            "-Dorg.slf4j.simpleLogger.log.kafka=error");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    @Option(
            names = "--jobs",
            split = ",",
            paramLabel = "NAME",
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Job> jobs = List.of(Job.values());

    @Option(names = "--records", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    int records = 3_000_000;

    @Option(names = "--keys", paramLabel = "N", description = "Drawn evenly at random. Default: ${DEFAULT-VALUE}.")
    int keys = 1_000_000;

    @Option(names = "--runs", paramLabel = "N", description = "Runs to take the median of. Default: ${DEFAULT-VALUE}.")
    int runs = 1;

    @Option(
            names = "--transactional",
            description = "Runs the stores alone under exactly-once, with enable.transactional.statestores.")
    boolean transactional;

    @Option(names = "--dir", paramLabel = "DIR", description = "Where the data goes. Default: ${DEFAULT-VALUE}.")
    Path directory = Path.of(System.getProperty("java.io.tmpdir"));

    public static void main(String[] args) {
        System.exit(new CommandLine(new KafkaCommand())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr().println("bench: " + failure.getMessage());
                    return 1;
                })
                .execute(args));
    }

    @Override
    public Integer call() throws IOException {
        if (records < 1 || keys < 1 || runs < 1) {
            throw new IllegalArgumentException("--records, --keys and --runs must be positive");
        }
        System.out.println(Markdown.header(
                1, List.of("Records a second", "Varve", "RocksDB", "RocksDB, tuned", "Varve to the better")));
        for (Job job : jobs) {
            Map<Contender, List<Double>> rates = new EnumMap<>(Contender.class);
            for (int run = 0; run < runs; run++) {
                for (Contender contender : Contender.values()) {
                    rates.computeIfAbsent(contender, any -> new ArrayList<>()).add(measure(contender, job));
                }
            }
            List<Double> medians = rates.values().stream().map(Samples::median).toList();
            List<String> cells =
                    new ArrayList<>(List.of(job.name().toLowerCase(Locale.ROOT).replace('_', ' ')));
            rates.values().forEach(each -> cells.add(Samples.medianAndRange(each)));
            cells.add(Markdown.number(medians.get(0) / Math.max(medians.get(1), medians.get(2))));
            System.out.println(Markdown.row(cells));
        }
        return 0;
    }

    private double measure(Contender contender, Job job) throws IOException {
        List<String> output = new ArrayList<>();
        var step = new ChildJvm.Step(List.of(), List.of(contender, job, transactional, records, keys));
        if (new ChildJvm(Trial.class, JVM_FLAGS, ChildJvm.OWN_CLASS_PATH, directory).run(List.of(step), output::add)
                != 0) {
            throw new IOException(job + " failed on " + contender);
        }
        return Double.parseDouble(output.get(output.size() - 1));
    }
}
