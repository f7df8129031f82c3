package io.varve.bench;

import io.varve.bench.compare.CompareCommand;
import io.varve.bench.compare.ReportCommand;
import io.varve.bench.disk.DiskCommand;
import io.varve.bench.scale.ScaleCommand;
import io.varve.bench.server.ServerCommand;
import io.varve.bench.server.VectorsCommand;
import io.varve.bench.ycsb.VarveBinding;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** What {@code bin/bench} starts. */
@Command(
        name = "bench",
        description = "Measures Varve. docs/benchmarks.md has the method.",
        subcommands = {
            CompareCommand.class,
            ReportCommand.class,
            DiskCommand.class,
            ScaleCommand.class,
            ServerCommand.class,
            VectorsCommand.class
        })
public final class Bench {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    private Bench() {}

    public static void main(String[] args) throws IOException {
        if (args.length > 0 && args[0].equals("jmh")) {
            org.openjdk.jmh.Main.main(Arrays.copyOfRange(args, 1, args.length));
            return;
        }
        if (args.length > 0 && args[0].equals("ycsb")) {
            site.ycsb.Client.main(Stream.concat(
                            Stream.of(
                                    "-db",
                                    VarveBinding.class.getName(),
                                    "-p",
                                    "workload=site.ycsb.workloads.CoreWorkload"),
                            Arrays.stream(args).skip(1))
                    .toArray(String[]::new));
            return;
        }
        CommandSpec ycsb = CommandSpec.create();
        ycsb.usageMessage()
                .description("Runs YCSB's own client on Varve. Every argument goes to it; set -p varve.dir=DIR.");
        CommandSpec jmh = CommandSpec.create();
        jmh.usageMessage().description("Runs the JMH benchmarks. Every argument goes to JMH; try -l or -h.");
        System.exit(new CommandLine(new Bench())
                .addSubcommand("jmh", jmh)
                .addSubcommand("ycsb", ycsb)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr().println("bench: " + failure.getMessage());
                    return 1;
                })
                .execute(args));
    }
}
