package io.varve.cli.internal.table;

import io.varve.cli.internal.input.Doubts;
import io.varve.cli.internal.input.Formulas;
import io.varve.cli.internal.input.Spellings;
import io.varve.cli.internal.text.Output;
import io.varve.cli.internal.text.Text;
import io.varve.cql.CqlText;
import io.varve.cql.DataType;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rows as lines of delimited text or JSON, which an import reads back to the same values. */
public final class RowText {
    private static final Pattern NEGATIVE = Pattern.compile("-\\d++(?:\\.\\d++)?(?:E[+-]?\\d++)?");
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

    /**
     * How lines are written.
     *
     * @param isGuarded whether text is kept from running as a formula
     * @param isSigned whether the header says that all text is exact, as {@link Doubts} explains
     */
    public record Style(boolean isJson, char delimiter, boolean isGuarded, boolean isSigned) {
        public static Style of(Format format) {
            boolean isSheet = format == Format.SPREADSHEET;
            return new Style(format == Format.JSON, format == Format.TSV ? '\t' : ',', isSheet, isSheet);
        }
    }

    private final List<String> names;
    private final List<DataType> types;
    private final Style style;
    private final Formulas formulas;
    private final Output out;
    private final boolean toTerminal;

    /**
     * CSV has no escapes, so its control characters are changed only for a terminal.
     *
     * @param types those of the first fields. Any further ones are given as text
     */
    public RowText(List<String> names, List<DataType> types, Style style, Output out, boolean toTerminal) {
        this.names = names;
        this.types = types;
        this.style = style;
        this.out = out;
        this.toTerminal = toTerminal;
        formulas = Formulas.in(style.delimiter);
    }

    public static boolean isNumber(DataType type) {
        return NUMBERS.contains(type.kind());
    }

    /** A line that starts like the header has quotes around all its fields. */
    static boolean mayPassFor(String firstName, String text) {
        return Spellings.trim(text).equals(firstName);
    }

    public void printHeader() {
        if (style.isJson) {
            return;
        }
        // Without the byte order mark, a spreadsheet takes the text for its own encoding.
        var line =
                new StringJoiner(String.valueOf(style.delimiter), style.isGuarded && !toTerminal ? "\ufeff" : "", "");
        boolean signs = style.isSigned && !toTerminal;
        for (String name : names) {
            line.add(field(guard(name), signs));
            signs &= Doubts.needsQuotes(guard(name), style.delimiter);
        }
        print(line.toString());
    }

    public void print(List<@Nullable ByteBuffer> values, List<@Nullable String> further) {
        print(style.isJson ? json(values, further) : delimited(values, further));
    }

    String json(List<@Nullable ByteBuffer> values, List<@Nullable String> further) {
        var line = new StringJoiner(", ", "{", "}");
        for (int i = 0; i < values.size(); i++) {
            ByteBuffer value = values.get(i);
            line.add(Text.json(names.get(i)) + ": " + (value == null ? "null" : CqlText.json(types.get(i), value)));
        }
        for (int i = 0; i < further.size(); i++) {
            String text = further.get(i);
            line.add(Text.json(names.get(values.size() + i)) + ": " + (text == null ? "null" : Text.json(text)));
        }
        return line.toString();
    }

    private String delimited(List<@Nullable ByteBuffer> values, List<@Nullable String> further) {
        var line = new StringJoiner(String.valueOf(style.delimiter));
        boolean mayPassForHeader = false;
        for (int i = 0; i < values.size(); i++) {
            ByteBuffer value = values.get(i);
            String text = value == null ? null : CqlText.format(types.get(i), value);
            mayPassForHeader |= i == 0 && text != null && mayPassFor(names.get(0), text);
            boolean isNumber = text != null
                    && isNumber(types.get(i))
                    && NEGATIVE.matcher(text).matches();
            line.add(text == null ? "" : field(isNumber ? text : guard(text), mayPassForHeader));
        }
        further.forEach(text -> line.add(text == null ? "" : field(guard(text), false)));
        return line.toString();
    }

    private String guard(String text) {
        return style.isGuarded ? formulas.guard(text) : text;
    }

    private String field(String text, boolean quoted) {
        String field =
                quoted || Doubts.needsQuotes(text, style.delimiter) ? '"' + text.replace("\"", "\"\"") + '"' : text;
        return toTerminal ? Text.escape(field) : field;
    }

    private void print(String line) {
        if (style.isJson) {
            out.line(line);
        } else {
            out.write(writer -> writer.append(line).append('\n'));
        }
    }
}
