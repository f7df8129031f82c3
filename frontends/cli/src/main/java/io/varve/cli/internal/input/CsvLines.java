package io.varve.cli.internal.input;

import io.varve.cli.internal.family.KeyFields;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;

/** The lines of data in a CSV file, each checked against the header. It starts before the first. */
public final class CsvLines {
    private static final int MAX_LINE_CHARS = 1_000_000;

    /** The parser reads ahead of the line that it is on. */
    private static final int MAX_READ_CHARS = MAX_LINE_CHARS + (16 << 10);

    private final TextFile file;
    private final Consumer<String> notes;
    private final Set<String> noted = new HashSet<>();
    private final Header header;
    private final long linesAboveHeader;
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;
    private List<String> fields = List.of();
    private long firstLine;
    private long charsRead;

    public CsvLines(TextFile file, KeyFields wanted, @Nullable Character delimiter, Consumer<String> notes) {
        this.file = file;
        this.notes = notes;
        String start = readStart(file);
        HeaderSearch.Found found = HeaderSearch.in(start, wanted, delimiter);
        if (found == null) {
            throw new Failure(file.path() + " is empty: it needs a header");
        }
        header = found.header();
        String above = start.substring(0, found.offset());
        file.requireDecoded(above, 1);
        linesAboveHeader = TextFile.lineBreaks(above);
        try {
            var rest = new PushbackReader(file.reader(), start.length());
            rest.unread(start.substring(found.offset()).toCharArray());
            parser = found.format().parse(new Limited(rest));
        } catch (IOException e) {
            throw file.unreadable(1, e);
        }
        records = parser.iterator();
        read();
        refuse(header.fault());
        if (found.titled()) {
            notes.accept(file.path() + ": the header is line " + firstLine + ", and what is above it is left out");
        }
        if (found.format().getIgnoreSurroundingSpaces()) {
            noteOnce("the header has a space after each delimiter, so spaces around fields are left out unless quoted");
        }
    }

    public Header header() {
        return header;
    }

    public boolean next() {
        while (read()) {
            if (header.isRepeatedBy(fields)) {
                noteOnce("this line repeats the header; all that do are left out");
            } else if (!isBlank()) {
                refuse(header.misfit(fields));
                if (hasPadding()) {
                    noteOnce("a field has spaces around it; they are kept, in keys as in values");
                }
                return true;
            }
        }
        return false;
    }

    public String row() {
        return header.row(fields);
    }

    public List<String> columns() {
        return header.columns(fields);
    }

    public String value(int index) {
        return header.value(index, fields);
    }

    /** The physical line on which the current one ends: a quoted field may have line breaks. */
    public long lastLine() {
        return linesAboveHeader + parser.getCurrentLineNumber();
    }

    /** Blames the physical line on which the current one starts. */
    public Failure failure(String cause) {
        return new Failure(file.path(), firstLine, cause);
    }

    private boolean read() {
        firstLine = lastLine() + 1;
        charsRead = 0;
        try {
            if (!records.hasNext()) {
                return false;
            }
        } catch (UncheckedIOException e) {
            throw explain(Objects.requireNonNull(e.getCause()));
        }
        fields = List.of(records.next().values());
        file.requireDecoded(String.join(",", fields), firstLine);
        return true;
    }

    private Failure explain(IOException cause) {
        if (!(cause instanceof CSVException)) {
            return file.unreadable(firstLine, cause);
        }
        return failure(
                String.valueOf(cause.getMessage()).contains("EOF")
                        ? "a quote is opened and never closed"
                        : "text follows a closing quote; inside quotes, write a quote twice");
    }

    private boolean isBlank() {
        return fields.stream().allMatch(String::isBlank);
    }

    private boolean hasPadding() {
        return fields.stream().anyMatch(field -> field.strip().length() < field.length());
    }

    private void refuse(Optional<String> fault) {
        if (fault.isPresent()) {
            throw failure(fault.get());
        }
    }

    private void noteOnce(String text) {
        if (noted.add(text)) {
            notes.accept(file.path() + ", line " + firstLine + ": " + text);
        }
    }

    private static String readStart(TextFile file) {
        CharBuffer start = CharBuffer.allocate(MAX_READ_CHARS);
        try {
            boolean more = true;
            while (more && start.hasRemaining()) {
                more = file.reader().read(start) >= 0;
            }
        } catch (IOException e) {
            throw file.unreadable(TextFile.lineBreaks(start.flip().toString()) + 1, e);
        }
        return start.flip().toString();
    }

    /** Keeps a quote that is never closed from drawing the rest of the file into the heap. */
    private final class Limited extends ProxyReader {
        Limited(Reader reader) {
            super(reader);
        }

        @Override
        protected void afterRead(int chars) {
            charsRead += chars;
            if (charsRead > MAX_READ_CHARS) {
                throw failure("it is longer than " + Text.count(MAX_LINE_CHARS, "character")
                        + ", or has a quote that is never closed");
            }
        }
    }
}
