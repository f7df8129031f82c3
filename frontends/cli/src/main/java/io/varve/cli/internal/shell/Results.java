package io.varve.cli.internal.shell;

import io.varve.cli.internal.table.Format;
import io.varve.cli.internal.table.RowText;
import io.varve.cli.internal.text.Output;
import io.varve.cli.internal.text.Table;
import io.varve.cli.internal.text.Text;
import io.varve.cql.ColumnSpec;
import io.varve.cql.CqlText;
import io.varve.cql.DataType;
import io.varve.cql.Result;
import io.varve.cql.Row;
import io.varve.cql.Script;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Prints what statements give. */
public final class Results {
    /** When a row is printed with a line for each column. */
    enum Expand {
        ON,
        OFF,
        /** If a table would be wider than the terminal. */
        AUTO
    }

    private static final String DEFINITION = "create_statement";
    private static final int PAGE_BYTES = 4 << 20;
    /** Its number, the rule below that, and the empty line after it. */
    private static final int LINES_AROUND_ROW = 3;

    private static final int MAX_RULE = 60;

    Format format;
    Expand expand = Expand.AUTO;

    private final Output out;
    private final boolean toTerminal;
    private final IntSupplier width;

    /** @param width that of the terminal, or 0 if there is none */
    public Results(Output out, Format format, boolean toTerminal, IntSupplier width) {
        this.out = out;
        this.format = format;
        this.toTerminal = toTerminal;
        this.width = width;
    }

    public void print(List<ColumnSpec> columns, Iterator<Row> rows) {
        print(columns, rows, Pager.NONE);
    }

    void print(Script.Statement statement, Result result, Pager pager) {
        List<ColumnSpec> columns = result.columns();
        if (columns.isEmpty()) {
            return;
        } else if (format == Format.TABLE
                && statement.keyword().startsWith("desc")
                && columns.get(columns.size() - 1).name().equals(DEFINITION)) {
            result.forEach(this::printDefinition);
        } else {
            print(columns, result.iterator(), pager);
        }
        out.flush();
    }

    private void print(List<ColumnSpec> columns, Iterator<Row> rows, Pager pager) {
        List<String> names = columns.stream().map(ColumnSpec::name).toList();
        List<DataType> types = columns.stream().map(ColumnSpec::type).toList();
        var text = new RowText(names, types, RowText.Style.of(format), out, toTerminal);
        if (format != Format.TABLE) {
            text.printHeader();
        }
        List<List<@Nullable ByteBuffer>> page = new ArrayList<>();
        long printed = 0;
        boolean isExpanded = expand == Expand.ON;
        do {
            fill(page, rows, pager.rows());
            int count = page.size();
            if (format != Format.TABLE) {
                page.forEach(row -> text.print(row, List.of()));
            } else {
                List<List<String>> lines =
                        page.stream().map(row -> cells(types, row)).toList();
                var table = new Table(names, i -> RowText.isNumber(types.get(i)));
                isExpanded |= expand == Expand.AUTO && names.size() > 1 && count > 0 && wraps(table, lines);
                if (isExpanded) {
                    count = Math.min(count, Math.max(1, pager.rows() / (names.size() + LINES_AROUND_ROW)));
                    printExpanded(names, lines.subList(0, count), printed);
                } else {
                    table.print(lines::forEach, out);
                    out.line("");
                }
            }
            out.flush();
            printed += count;
            page.subList(0, count).clear();
        } while ((!page.isEmpty() || rows.hasNext()) && pager.wantsMore());
        if (format == Format.TABLE) {
            out.line((page.isEmpty() && !rows.hasNext() ? "(" : "(stopped after ") + Text.count(printed, "row") + ")");
        }
    }

    private static void fill(List<List<@Nullable ByteBuffer>> page, Iterator<Row> rows, int size) {
        long bytes = page.stream().mapToLong(Results::sizeOf).sum();
        while (page.size() < size && bytes < PAGE_BYTES && rows.hasNext()) {
            Row row = rows.next();
            List<@Nullable ByteBuffer> values = new ArrayList<>();
            for (int i = row.columns().size(); values.size() < i; ) {
                values.add(row.serialized(values.size()));
            }
            page.add(values);
            bytes += sizeOf(values);
        }
    }

    private boolean wraps(Table table, List<List<String>> lines) {
        int columns = width.getAsInt();
        return columns > 0 && table.width(lines::forEach) > columns;
    }

    private void printExpanded(List<String> names, List<List<String>> rows, long before) {
        int nameWidth = names.stream().mapToInt(Text::width).max().orElse(0);
        for (int row = 0; row < rows.size(); row++) {
            List<String> cells = rows.get(row);
            int valueWidth = cells.stream().mapToInt(Text::width).max().orElse(0);
            out.line("@ Row " + (before + row + 1));
            out.line("-".repeat(nameWidth + 2) + "+"
                    + "-".repeat(Math.max(1, Math.min(valueWidth + 2, MAX_RULE - nameWidth))));
            for (int i = 0; i < names.size(); i++) {
                out.line(" " + names.get(i) + " ".repeat(nameWidth - Text.width(names.get(i))) + " | " + cells.get(i));
            }
            out.line("");
        }
    }

    private void printDefinition(Row row) {
        String.valueOf(row.get(DEFINITION)).lines().forEach(out::line);
        out.line("");
    }

    private static List<String> cells(List<DataType> types, List<@Nullable ByteBuffer> row) {
        List<String> cells = new ArrayList<>();
        for (ByteBuffer value : row) {
            cells.add(value == null ? "null" : CqlText.format(types.get(cells.size()), value));
        }
        return cells;
    }

    private static long sizeOf(List<@Nullable ByteBuffer> row) {
        long bytes = 0;
        for (ByteBuffer value : row) {
            bytes += value == null ? 0 : value.remaining();
        }
        return bytes;
    }
}
