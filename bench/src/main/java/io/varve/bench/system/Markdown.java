package io.varve.bench.system;

import java.util.List;
import java.util.Locale;

/** Tables and numbers, alike in every locale. */
public final class Markdown {
    private Markdown() {}

    /** The first {@code labels} columns are text, and the rest figures. */
    public static String header(int labels, List<String> titles) {
        return row(titles) + "\n|" + "---|".repeat(labels) + "--:|".repeat(titles.size() - labels);
    }

    public static String row(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |";
    }

    /** With fewer decimals as it grows. */
    public static String number(double value) {
        if (Double.isNaN(value)) {
            return "n/a";
        }
        double size = Math.abs(value);
        return String.format(Locale.ROOT, size >= 100 ? "%,.0f" : size >= 10 ? "%.1f" : "%.2f", value);
    }
}
