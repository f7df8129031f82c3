package io.varve.cli.internal.table;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.varve.cli.internal.text.Output;
import io.varve.cql.ColumnSpec;
import io.varve.cql.CqlText;
import io.varve.cql.DataType;
import io.varve.cql.Row;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rows as lines of CSV or JSON, which an import reads back to the same values. */
public final class RowText {
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",\\r\\n]|\\A\\z|\\A[\\h\\v]|[\\h\\v]\\z");
    private static final Pattern NUMBER = Pattern.compile("-\\d++(?:\\.\\d++)?(?:E[+-]?\\d++)?");
    private static final Set<DataType.Kind> NUMBERS = Set.of(
            DataType.Kind.TINYINT,
            DataType.Kind.SMALLINT,
            DataType.Kind.INT,
            DataType.Kind.BIGINT,
            DataType.Kind.COUNTER,
            DataType.Kind.VARINT,
            DataType.Kind.DECIMAL,
            DataType.Kind.FLOAT,
            DataType.Kind.DOUBLE);

    private final List<ColumnSpec> columns;
    private final Format format;
    private final Output out;
    private final boolean toTerminal;

    /** CSV has no escapes, so its control characters are changed only for a terminal. */
    public RowText(List<ColumnSpec> columns, Format format, Output out, boolean toTerminal) {
        this.columns = columns;
        this.format = format;
        this.out = out;
        this.toTerminal = toTerminal;
    }

    public static boolean isNumber(ColumnSpec column) {
        return NUMBERS.contains(column.type().kind());
    }

    public void printHeader() {
        if (!format.isJson()) {
            // Without the byte order mark, a spreadsheet takes the text for its own encoding.
            String mark = format == Format.SPREADSHEET && !toTerminal ? "\ufeff" : "";
            print(columns.stream()
                    .map(column -> field(guard(column.name()), false))
                    .collect(joining(",", mark, "")));
        }
    }

    public void print(Row row) {
        var line = format.isJson() ? new StringJoiner(", ", "{", "}") : new StringJoiner(",");
        for (int i = 0; i < columns.size(); i++) {
            ByteBuffer value = row.serialized(i);
            line.add(format.isJson() ? json(columns.get(i), value) : value == null ? "" : csv(i, value));
        }
        print(line.toString());
    }

    private static String json(ColumnSpec column, @Nullable ByteBuffer value) {
        return '"' + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(column.name())) + "\": "
                + (value == null ? "null" : CqlText.json(column.type(), value));
    }

    private String csv(int index, ByteBuffer value) {
        ColumnSpec column = columns.get(index);
        String text = CqlText.format(column.type(), value);
        boolean mayPassForHeader = index == 0 && text.contains(column.name());
        return field(isNumber(column) && NUMBER.matcher(text).matches() ? text : guard(text), mayPassForHeader);
    }

    private String guard(String text) {
        return format == Format.SPREADSHEET ? Formulas.guard(text) : text;
    }

    /** Quotes also set empty text apart from null, and a line of data apart from an empty line or a header. */
    private static String field(String text, boolean quoted) {
        return quoted || NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }

    private void print(String line) {
        if (toTerminal || format.isJson()) {
            out.line(line);
        } else {
            out.write(writer -> writer.append(line).append('\n'));
        }
    }
}
