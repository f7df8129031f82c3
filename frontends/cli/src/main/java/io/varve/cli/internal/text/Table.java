package io.varve.cli.internal.text;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** Lines up columns in constant memory, by going through the lines twice: once to measure and once to print. */
public final class Table {
    /** A longer value overflows its column, so that one outlier does not widen every line. */
    private static final int MAX_WIDTH = 100;

    private static final int GAP = 2;

    private final List<String> headings;
    private final int[] widths;
    private final IntPredicate rightAligned;

    public Table(List<String> headings) {
        this(headings, column -> false);
    }

    public Table(List<String> headings, IntPredicate rightAligned) {
        this.headings = headings;
        this.rightAligned = rightAligned;
        widths = new int[headings.size()];
    }

    public void print(Lines lines, Output out) {
        measure(headings);
        lines.forEach(this::measure);
        out.line(format(headings));
        lines.forEach(line -> out.line(format(line)));
    }

    /** That of the widest line that {@link #print} would give. */
    public int width(Lines lines) {
        measure(headings);
        lines.forEach(this::measure);
        int[] widest = {Text.width(format(headings))};
        lines.forEach(line -> widest[0] = Math.max(widest[0], Text.width(format(line))));
        return widest[0];
    }

    private void measure(List<String> line) {
        for (int i = 0; i < widths.length; i++) {
            int width = Text.width(line.get(i));
            if (width <= MAX_WIDTH) {
                widths[i] = Math.max(widths[i], width);
            }
        }
    }

    private String format(List<String> line) {
        var text = new StringBuilder();
        int owed = 0; // Spaces are written only before a value, so no line ends in padding.
        for (int i = 0; i < widths.length; i++) {
            String value = line.get(i);
            int padding = Math.max(0, widths[i] - Text.width(value));
            int before = rightAligned.test(i) ? padding : 0;
            owed += before;
            if (!value.isEmpty()) {
                text.append(" ".repeat(owed)).append(value);
                owed = 0;
            }
            owed += padding - before + GAP;
        }
        return text.toString();
    }

    /** Gives the same lines each time. */
    public interface Lines {
        void forEach(Consumer<List<String>> action);
    }
}
