package io.varve.cli.internal.input;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts delimited text into records and fields. It takes off a field's quotes and leaves its backslashes. The libraries
 * for CSV do not tell which fields had quotes, and on that depends what a backslash or an empty field means.
 */
final class Records {
    private static final int END = -1;

    private final Reader source;
    private final char delimiter;
    private final boolean trimsSpaces;
    private final int maxChars;
    private final boolean hasQuotes;
    private final boolean escapesInQuotes;
    private final boolean escapesOutside;

    /** Holds all of the current record, from {@link #start}. Other positions count from there. */
    private char[] buffer = new char[16 << 10];

    private int start;
    private int limit;
    private int length;
    private long nextLine;

    private final List<String> fields = new ArrayList<>();
    private final BitSet quoted = new BitSet();
    private long line;
    private boolean isCut;
    private @Nullable String fault;

    /** How the text is laid out, beside its dialect. */
    record Layout(char delimiter, boolean trimsSpaces) {}

    Records(Reader source, Dialect dialect, Layout layout, long firstLine, int maxChars) {
        this.source = source;
        this.maxChars = maxChars;
        delimiter = layout.delimiter;
        trimsSpaces = layout.trimsSpaces;
        nextLine = firstLine;
        hasQuotes = dialect != Dialect.POSTGRES;
        escapesInQuotes = dialect == Dialect.CQLSH || dialect == Dialect.DSBULK;
        escapesOutside = dialect == Dialect.CQLSH || dialect == Dialect.POSTGRES;
    }

    boolean next() throws IOException {
        start += length;
        length = 0;
        line = nextLine;
        fields.clear();
        quoted.clear();
        fault = null;
        if (peek() == END) {
            return false;
        }
        int after;
        do {
            fields.add(field());
            after = take();
        } while (after == delimiter);
        if (after == '\r' && peek() == '\n') {
            take();
        }
        if (length > maxChars + "\r\n".length()) {
            cutOff();
        }
        return true;
    }

    /** Valid until the next record is read. */
    List<String> fields() {
        return fields;
    }

    /** The indexes of the fields that were in quotes. Valid until the next record is read. */
    BitSet quoted() {
        return quoted;
    }

    /** The record as the file has it, with its line break. */
    String source() {
        return new String(buffer, start, length);
    }

    /** Whether nothing follows but line breaks and delimiters. */
    boolean isLast() throws IOException {
        int end = length;
        int c = peek();
        while ((c == delimiter || c == '\r' || c == '\n') && length < maxChars) {
            length++;
            c = peek();
        }
        length = end;
        return c == END;
    }

    /** The physical line on which the record starts. */
    long line() {
        return line;
    }

    @Nullable
    String fault() {
        return fault;
    }

    /** Whether the {@link #fault} leaves no way to find the next record. */
    boolean isCut() {
        return isCut;
    }

    private String field() throws IOException {
        skipSpaces();
        if (!hasQuotes || peek() != '"') {
            return bare();
        }
        quoted.set(fields.size());
        int from = ++length;
        boolean hasDoubled = false;
        for (int c = take(); c != '"' || (!escapesInQuotes && peek() == '"'); c = take()) {
            if (c == END) {
                fault = isCut ? fault : "a quote is opened and never closed";
                isCut = true;
                return new String(buffer, start + from, length - from);
            } else if (c == '"' || (c == '\\' && escapesInQuotes)) {
                hasDoubled |= c == '"';
                take();
            }
        }
        var content = new String(buffer, start + from, length - 1 - from);
        skipSpaces();
        if (!bare().isEmpty()) {
            fault = "text follows a closing quote; inside quotes, write a quote "
                    + (escapesInQuotes ? "after a backslash" : "twice");
        }
        return hasDoubled ? content.replace("\"\"", "\"") : content;
    }

    private String bare() throws IOException {
        int from = length;
        for (int c = peek(); c != delimiter && c != '\n' && c != '\r' && c != END; c = peek()) {
            length++;
            if (c == '\\' && escapesOutside) {
                take();
            }
        }
        var text = new String(buffer, start + from, length - from);
        return trimsSpaces ? text.strip() : text;
    }

    private void skipSpaces() throws IOException {
        while (trimsSpaces && peek() != delimiter && (peek() == ' ' || peek() == '\t')) {
            length++;
        }
    }

    private int take() throws IOException {
        int c = peek();
        if (c != END) {
            boolean endsCrLf = c == '\n' && length > 0 && buffer[start + length - 1] == '\r';
            nextLine += c == '\r' || (c == '\n' && !endsCrLf) ? 1 : 0;
            length++;
        }
        return c;
    }

    private int peek() throws IOException {
        return start + length < limit || fill() ? buffer[start + length] : END;
    }

    private boolean fill() throws IOException {
        if (length > maxChars + "\r\n".length()) { // A quote that is never closed must not draw the file into the heap.
            cutOff();
            return false;
        } else if (start > 0) {
            System.arraycopy(buffer, start, buffer, 0, length);
            start = 0;
        } else if (length == buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * length);
        }
        limit = length + Math.max(0, source.read(buffer, length, buffer.length - length));
        return limit > length;
    }

    private void cutOff() {
        isCut = true;
        fault = TextFile.tooLong(maxChars);
    }
}
