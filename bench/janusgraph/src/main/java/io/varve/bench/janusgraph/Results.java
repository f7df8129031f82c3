package io.varve.bench.janusgraph;

import io.varve.bench.system.Markdown;
import io.varve.bench.system.Samples;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The trials' figures, as a table of medians and ranges. */
final class Results {
    private final List<Backend> backends;
    private final Map<String, Map<Backend, List<Double>>> figures = new LinkedHashMap<>();

    Results(List<Backend> backends) {
        this.backends = backends;
    }

    /** Passes over a line that is no figure, such as the JVM's own. */
    void add(Backend backend, String line) {
        String[] fields = line.split("\t", -1);
        if (fields.length == 2) {
            figures.computeIfAbsent(fields[0], name -> new EnumMap<>(Backend.class))
                    .computeIfAbsent(backend, unused -> new ArrayList<>())
                    .add(Double.valueOf(fields[1]));
        }
    }

    String table() {
        List<String> titles = new ArrayList<>(List.of("Figure"));
        backends.forEach(backend -> titles.add(backend.toString()));
        titles.add("Varve / best BerkeleyJE");
        List<String> lines = new ArrayList<>(List.of(Markdown.header(1, titles)));
        figures.forEach((name, values) -> {
            List<String> cells = new ArrayList<>(List.of(name));
            backends.forEach(backend -> cells.add(Samples.medianAndRange(values.getOrDefault(backend, List.of()))));
            boolean isRate = Stream.of(Workload.values())
                    .anyMatch(each -> each.toString().equals(name));
            cells.add(isRate ? Markdown.number(ratio(values)) : "");
            lines.add(Markdown.row(cells));
        });
        return String.join("\n", lines);
    }

    private static double ratio(Map<Backend, List<Double>> rates) {
        double best = rates.entrySet().stream()
                .filter(each -> each.getKey() != Backend.VARVE)
                .mapToDouble(each -> Samples.median(each.getValue()))
                .max()
                .orElse(Double.NaN);
        return Samples.median(rates.getOrDefault(Backend.VARVE, List.of())) / best;
    }
}
