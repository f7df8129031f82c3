package io.varve.bench.server;

import io.varve.bench.system.Markdown;
import java.util.ArrayList;
import java.util.Collections;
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
                    samples.values().stream().map(Figures::median).toList();
            List<String> cells = new ArrayList<>(List.of(figure));
            samples.values()
                    .forEach(each -> cells.add("%s (%s to %s)"
                            .formatted(
                                    Markdown.number(median(each)),
                                    Markdown.number(Collections.min(each)),
                                    Markdown.number(Collections.max(each)))));
            if (both) {
                cells.add(String.format(Locale.ROOT, "%.3f", medians.get(0) / medians.get(1)));
            }
            System.out.println(Markdown.row(cells));
        });
    }

    static double median(List<Double> samples) {
        List<Double> sorted = samples.stream().sorted().toList();
        return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
    }

    static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
