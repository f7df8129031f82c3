package io.varve.cli.internal.shell;

import io.varve.cli.internal.table.Format;
import io.varve.cli.internal.table.RowText;
import io.varve.cli.internal.text.Output;
import io.varve.cli.internal.text.Table;
import io.varve.cli.internal.text.Text;
import io.varve.cql.ColumnSpec;
import io.varve.cql.CqlText;
import io.varve.cql.Result;
import io.varve.cql.Row;
import io.varve.cql.Script;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Prints what statements give. */
record Results(Output out, Format format, boolean toTerminal) {
    private static final String DEFINITION = "create_statement";
    private static final int PAGE_BYTES = 4 << 20;

    void print(Script.Statement statement, Result result, Pager pager) {
        List<ColumnSpec> columns = result.columns();
        if (columns.isEmpty()) {
            return;
        }
        if (format != Format.TABLE) {
            var text = new RowText(columns, format, out, toTerminal);
            text.printHeader();
            inPages(result, pager, page -> page.forEach(text::print));
        } else if (statement.keyword().startsWith("desc")
                && columns.get(columns.size() - 1).name().equals(DEFINITION)) {
            result.forEach(this::printDefinition);
        } else {
            long rows = inPages(result, pager, page -> printTable(columns, page));
            out.line(
                    rows < 0
                            ? "(stopped after " + Text.count(-rows, "row") + ")"
                            : "(" + Text.count(rows, "row") + ")");
        }
        out.flush();
    }

    /** Returns how many rows were printed, negated if the reader wanted no more. */
    private long inPages(Result result, Pager pager, Consumer<List<Row>> printer) {
        Iterator<Row> rows = result.iterator();
        for (long printed = 0; ; ) {
            List<Row> page = new ArrayList<>();
            long bytes = 0;
            for (int size = pager.rows(); page.size() < size && bytes < PAGE_BYTES && rows.hasNext(); ) {
                Row row = rows.next();
                page.add(row);
                bytes += sizeOf(row);
            }
            printer.accept(page);
            out.flush();
            printed += page.size();
            if (!rows.hasNext()) {
                return printed;
            } else if (!pager.wantsMore()) {
                return -printed;
            }
        }
    }

    private void printTable(List<ColumnSpec> columns, List<Row> page) {
        List<List<String>> lines = page.stream().map(row -> cells(columns, row)).toList();
        new Table(columns.stream().map(ColumnSpec::name).toList(), i -> RowText.isNumber(columns.get(i)))
                .print(lines::forEach, out);
        out.line("");
    }

    private void printDefinition(Row row) {
        String.valueOf(row.get(DEFINITION)).lines().forEach(out::line);
        out.line("");
    }

    private static List<String> cells(List<ColumnSpec> columns, Row row) {
        List<String> cells = new ArrayList<>();
        for (ColumnSpec column : columns) {
            ByteBuffer value = row.serialized(cells.size());
            cells.add(value == null ? "null" : CqlText.format(column.type(), value));
        }
        return cells;
    }

    private static long sizeOf(Row row) {
        return IntStream.range(0, row.columns().size())
                .mapToObj(row::serialized)
                .mapToLong(value -> value == null ? 0 : value.remaining())
                .sum();
    }
}
