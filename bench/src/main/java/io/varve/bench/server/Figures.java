package io.varve.bench.server;

import io.varve.bench.system.Markdown;
import io.varve.bench.system.Samples;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What each round has measured of each server. */
final class Figures {
    private final Map<String, Map<Contender, List<Double>>> figures = new LinkedHashMap<>();

    void record(Contender contender, String figure, double value) {
        System.err.println(name(contender) + ": " + figure + ": " + Markdown.number(value));
        figures.computeIfAbsent(figure, unused -> new EnumMap<>(Contender.class))
                .computeIfAbsent(contender, unused -> new ArrayList<>())
                .add(value);
    }

    void print(List<Contender> contenders, int rounds) {
        List<String> titles = new ArrayList<>(List.of("median of " + rounds + " (range)"));
        contenders.stream().distinct().sorted().forEach(contender -> titles.add(name(contender)));
        boolean both = titles.size() > 2;
        if (both) {
            titles.add("varve / cassandra");
        }
        System.out.println(Markdown.header(1, titles));
        figures.forEach((figure, samples) -> {
            List<Double> medians =
                    samples.values().stream().map(Samples::median).toList();
            List<String> cells = new ArrayList<>(List.of(figure));
            samples.values().forEach(each -> cells.add(Samples.medianAndRange(each)));
            if (both) {
                cells.add(String.format(Locale.ROOT, "%.3f", medians.get(0) / medians.get(1)));
            }
            System.out.println(Markdown.row(cells));
        });
    }

    static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
