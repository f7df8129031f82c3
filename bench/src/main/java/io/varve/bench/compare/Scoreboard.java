package io.varve.bench.compare;

import static io.varve.bench.system.Markdown.number;

import io.varve.bench.store.Engine;
import io.varve.bench.system.Markdown;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Collects the results of all runs, and shows their medians as Markdown. */
final class Scoreboard {
    private final Set<Workload> workloads;
    private final Set<Engine> engines;
    private final Map<Engine, List<Result>> results = new EnumMap<>(Engine.class);

    Scoreboard(Set<Workload> workloads, Set<Engine> engines) {
        this.workloads = workloads;
        this.engines = engines;
    }

    void add(Engine engine, Result result) {
        results.computeIfAbsent(engine, unused -> new ArrayList<>()).add(result);
    }

    String throughput() {
        List<String> titles = new ArrayList<>(List.of("Workload"));
        engines.forEach(engine -> titles.add(engine.toString()));
        titles.add("Varve / better RocksDB");
        StringJoiner table = new StringJoiner("\n").add(Markdown.header(1, titles));
        for (Workload workload : workloads) {
            List<String> cells = new ArrayList<>(List.of("`" + workload + "`"));
            engines.forEach(engine -> cells.add(withSpread(sorted(engine, workload, Result::perSecond))));
            cells.add(number(ratio(workload)));
            table.add(Markdown.row(cells));
        }
        return table.toString();
    }

    String loads() {
        List<String> titles =
                List.of("Load", "Engine", "Settling, s", "CPU, s", "Disk, MB", "Written, MB", "p99.9, us");
        StringJoiner table = new StringJoiner("\n").add(Markdown.header(2, titles));
        for (Workload load : workloads.stream().filter(Workload::isLoad).toList()) {
            for (Engine engine : engines) {
                List<String> cells = new ArrayList<>(List.of("`" + load + "`", engine.toString()));
                Stream.<ToDoubleFunction<Result>>of(
                                Result::settleSeconds,
                                Result::cpuSeconds,
                                Result::diskMegabytes,
                                Result::writtenMegabytes,
                                Result::p999Micros)
                        .forEach(figure -> cells.add(number(median(sorted(engine, load, figure)))));
                table.add(Markdown.row(cells));
            }
        }
        return table.toString();
    }

    /** NaN if any of its parts is missing. */
    private double ratio(Workload workload) {
        double better = engines.stream()
                .filter(Engine::isRocksDb)
                .mapToDouble(engine -> median(sorted(engine, workload, Result::perSecond)))
                .max()
                .orElse(Double.NaN);
        return median(sorted(Engine.VARVE, workload, Result::perSecond)) / better;
    }

    private double[] sorted(Engine engine, Workload workload, ToDoubleFunction<Result> figure) {
        return results.getOrDefault(engine, List.of()).stream()
                .filter(result -> result.workload() == workload)
                .mapToDouble(figure)
                .sorted()
                .toArray();
    }

    private static String withSpread(double[] sorted) {
        String median = number(median(sorted));
        return sorted.length < 2
                ? median
                : median + " (" + number(sorted[0]) + " to " + number(sorted[sorted.length - 1]) + ")";
    }

    private static double median(double[] sorted) {
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
