package io.varve.cli.internal.input;

import io.varve.cli.internal.input.FileOptions.Totals;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The lines of data in a file of delimited text, each checked against the header. */
public final class CsvLines implements Lines {
    /** A header whose first field has no name, above a line that starts with a number. */
    private static final Pattern DATA_FRAME = Pattern.compile("([,;\\t|]).*+\\R\\d++\\1");

    private static final Pattern INDEX = Pattern.compile("\\d++");

    private final TextFile file;
    private final Consumer<String> notes;
    private final Set<String> noted = new HashSet<>();
    private final char delimiter;
    private final Records records;
    private final Dialect dialect;
    private final boolean isKnown;
    private final boolean isSigned;
    private final boolean isSurelyDataFrame;
    private final CsvFields meaning;
    private final @Nullable Totals totals;
    private final Header header;
    private final boolean isHeaderAssumed;
    private final String heading;
    private final Summaries summaries;
    private final BitSet quotedInHeader = new BitSet();

    /** False while the header and each line have had quotes around every field. */
    private boolean quotesMatter = true;

    public CsvLines(TextFile file, Header.Wanted wanted, FileOptions options, Consumer<String> notes) {
        this.file = file;
        this.notes = notes;
        Dialect given = givenDialect(file, options);
        isSurelyDataFrame = given == Dialect.PANDAS;
        try {
            var search = new HeaderSearch(file.start(), given, wanted);
            HeaderSearch.Found found = findHeader(search, given, options);
            if (found == null && !given.isDump() && options.header == null) {
                throw new Failure(file.name() + " is empty: it needs a header");
            }
            int offset = found == null ? 0 : found.offset();
            var layout = found == null ? new Records.Layout(',', false) : found.layout();
            delimiter = layout.delimiter();
            String above = file.start().substring(0, offset);
            file.requireDecoded(above, 1);
            records = new Records(
                    file.from(offset), given, layout, TextFile.lineBreaks(above) + 1, options.maxLineChars());

            boolean hasHeader = found != null && options.header == null && (!given.isDump() || isHeader(found, wanted));
            if (found != null && hasHeader) {
                read();
                // A line that has none of the names is more likely data than a header with a wrong quote.
                refuse(Optional.ofNullable(found.matches() == 0 ? null : records.fault()));
                quotedInHeader.or(records.quoted());
                quotesMatter = quotedInHeader.cardinality() < records.fields().size();
            }
            isSigned = hasHeader && !given.isDump() && Doubts.isSigned(records, delimiter);
            boolean isDataFrame = options.dialect == null
                    && DATA_FRAME
                            .matcher(file.start())
                            .region(offset, file.start().length())
                            .lookingAt();
            dialect = isSigned && file.hasByteOrderMark() ? Dialect.SPREADSHEET : isDataFrame ? Dialect.PANDAS : given;
            isKnown = isSigned || isDataFrame || options.dialect != null;
            totals = isSigned || dialect.isDump() ? Totals.KEEP : options.totals;
            meaning = new CsvFields(dialect, isKnown, delimiter, options);
            heading = hasHeader ? (file.hasByteOrderMark() ? "\ufeff" : "") + records.source() : "";
            isHeaderAssumed = !hasHeader && options.header == null;
            header = new Header(hasHeader ? texts() : Objects.requireNonNullElse(options.header, wanted.inOrder()));
            if (dialect == Dialect.CQLSH || !quotesMatter) {
                preview(search.records(offset, layout));
            }
            if (found != null) {
                noteLayout(found);
            }
        } catch (IOException e) {
            throw file.unreadable(1, e);
        }
        if (isHeaderAssumed && header.names().isEmpty()) {
            throw failure("the file has no header; name its fields with --header");
        }
        refuse(wanted.fault(header));
        var keys = new BitSet();
        header.named().forEach(i -> keys.set(i, wanted.isKey(header.names().get(i))));
        summaries = new Summaries(header.names().size(), keys);
    }

    public Header header() {
        return header;
    }

    /** Whether neither the file nor an option names the fields. */
    public boolean isHeaderAssumed() {
        return isHeaderAssumed;
    }

    /** Spreadsheets write semicolons where the decimal mark is a comma. */
    public boolean suggestsDecimalComma() {
        return delimiter == ';';
    }

    @Override
    public boolean next() {
        while (read()) {
            if (repeatsHeader()) {
                noteOnce("this line repeats the header; all that do are left out");
            } else if (!isEmpty() && !isTotals()) {
                quotesMatter |=
                        records.quoted().cardinality() < records.fields().size();
                return true;
            }
        }
        return false;
    }

    @Override
    public void check() {
        List<String> fields = records.fields();
        boolean isIndexed = header.names().get(0).isEmpty()
                && (isSurelyDataFrame || INDEX.matcher(fields.get(0)).matches());
        String fault = records.fault() != null
                ? records.fault()
                : header.misfit(fields, isIndexed ? 1 : 0).orElse(null);
        if (fault != null) {
            throw mayHaveEscapedQuote() ? Failure.fatal(withAdvice(fault)) : new Failure(fault);
        } else if (isIndexed) {
            noteOnce("the first field has no name, as a data frame's index has none; it is left out");
        }
        for (int i = 0; i < fields.size() && !isSigned && !dialect.isDump(); i++) {
            if (fields.get(i).strip().length() < fields.get(i).length()) {
                noteOnce("a field has spaces around it; they are kept, in keys as in values");
            }
        }
    }

    @Override
    public List<String> names() {
        return header.names();
    }

    @Override
    public Field field(int index, boolean holdsText) {
        String field = records.fields().get(index);
        boolean wasQuoted = records.quoted().get(index);
        if (wasQuoted && holdsText && !isKnown && quotedInHeader.isEmpty() && Doubts.mayOwnQuotes(field, delimiter)) {
            throw Failure.fatal("the quotes around " + Text.quote(field) + " may be a part of it: give --format"
                    + " postgres to keep them, or --format tsv to drop them");
        }
        return meaning.read(field, wasQuoted, quotesMatter, holdsText);
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public String heading() {
        return heading;
    }

    @Override
    public String source() {
        return records.source();
    }

    @Override
    public Failure failure(String cause) {
        return new Failure(file.name(), Math.max(1, records.line()), cause);
    }

    /** PostgreSQL's text has tabs, so a first line with commas and no tab is its CSV. */
    private static Dialect givenDialect(TextFile file, FileOptions options) {
        String first = file.start().lines().findFirst().orElse("");
        return options.dialect == Dialect.POSTGRES && options.delimiter == null && first.matches("[^\t]*,[^\t]*")
                ? Dialect.POSTGRES_CSV
                : Objects.requireNonNullElse(options.dialect, Dialect.CSV);
    }

    /** A dump has its tool's delimiter, unless a header shows another. */
    private static HeaderSearch.@Nullable Found findHeader(HeaderSearch search, Dialect dialect, FileOptions options)
            throws IOException {
        boolean onlyFirst = dialect.isDump() || options.header != null;
        if (options.delimiter != null) {
            return search.find(options.delimiter, onlyFirst);
        } else if (dialect == Dialect.POSTGRES || dialect == Dialect.TSV) {
            return search.find('\t', onlyFirst);
        }
        HeaderSearch.Found found = search.find(null, onlyFirst);
        return dialect.isDump() && found != null && found.matches() < 2 ? search.find(',', true) : found;
    }

    /** One that is mostly names is a header with a mistake in it, and not data. */
    private static boolean isHeader(HeaderSearch.Found first, Header.Wanted wanted) {
        return wanted.fault(first.header()).isEmpty()
                || 2 * first.matches() >= Math.max(1, first.header().names().size());
    }

    /** A later line may settle how an earlier one is read. */
    private void preview(Records start) throws IOException {
        while (start.next() && start.source().endsWith("\n")) {
            List<String> fields = start.fields();
            quotesMatter |= !start.quoted().isEmpty() && start.quoted().cardinality() < fields.size();
            for (int i = 0; i < fields.size() && dialect == Dialect.CQLSH; i++) {
                meaning.preview(fields.get(i), start.quoted().get(i));
            }
        }
    }

    private void noteLayout(HeaderSearch.Found found) {
        if (found.titled()) {
            notes.accept(file.name() + ": the header is line " + records.line() + ", and what is above it is left out");
        }
        if (found.layout().trimsSpaces()) {
            noteOnce("the header has a space after each delimiter, so spaces around fields are left out unless quoted");
        }
        if (isHeaderAssumed && !header.names().isEmpty()) {
            notes.accept(file.name() + " has no header, so its fields are taken as " + String.join(",", header.names())
                    + "; --header names others");
        }
    }

    private boolean read() {
        try {
            if (!records.next()) {
                return false;
            }
        } catch (IOException e) {
            throw file.unreadable(records.line(), e);
        }
        for (String field : records.fields()) {
            if (!TextFile.isDecoded(field)) {
                file.requireDecoded(records.source(), records.line());
            }
        }
        if (records.isCut()) {
            throw failure(withAdvice(String.valueOf(records.fault())));
        }
        return true;
    }

    private List<String> texts() {
        return IntStream.range(0, records.fields().size())
                .mapToObj(i ->
                        meaning.text(records.fields().get(i), records.quoted().get(i)))
                .toList();
    }

    /** An export puts quotes around all of a line that could pass for its header. */
    private boolean repeatsHeader() {
        BitSet quoted = records.quoted();
        return !isHeaderAssumed
                && header.isRepeatedBy(records.fields())
                && (!quoted.get(0) || (quoted.equals(quotedInHeader) && !(isSigned && !quotesMatter)));
    }

    private boolean isEmpty() {
        List<String> fields = records.fields();
        if (dialect.isDump()) { // The second is how psql ends the data.
            return fields.size() == 1
                    && (fields.get(0).isEmpty()
                            || (dialect == Dialect.POSTGRES && fields.get(0).equals("\\.")));
        }
        for (String field : fields) {
            if (!field.isBlank()) {
                return false;
            }
        }
        return !records.quoted().get(0) || !(quotesMatter || isSigned);
    }

    private boolean isTotals() {
        if (totals == Totals.KEEP || !summaries.isSummary(records.fields(), this::isLast)) {
            return false;
        } else if (totals == null) {
            throw failure(Text.quote(records.source().strip()) + " may be a line of totals: give --totals skip to"
                    + " leave such lines out, or --totals keep if they are data");
        }
        noteOnce("this is a line of totals; all such are left out");
        return true;
    }

    private boolean isLast() {
        try {
            return records.isLast();
        } catch (IOException e) {
            throw file.unreadable(records.line(), e);
        }
    }

    private boolean mayHaveEscapedQuote() {
        return !isKnown && records.source().contains("\\\"");
    }

    private String withAdvice(String fault) {
        return mayHaveEscapedQuote()
                ? fault
                        + ". It has \\\" for a quote; if cqlsh or DSBulk wrote it, give --format cqlsh or --format dsbulk"
                : fault;
    }

    private void refuse(Optional<String> fault) {
        if (fault.isPresent()) {
            throw failure(fault.get());
        }
    }

    private void noteOnce(String note) {
        if (noted.add(note)) {
            notes.accept(file.name() + ", line " + records.line() + ": " + note);
        }
    }
}
