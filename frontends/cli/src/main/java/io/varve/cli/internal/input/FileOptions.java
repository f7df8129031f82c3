package io.varve.cli.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.cli.internal.text.Text;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of {@code import} that say how its file is written. */
public final class FileOptions {
    enum Totals {
        SKIP,
        KEEP
    }

    /** A line is on the heap several times over, as characters, strings and bytes. */
    private static final int HEAP_BYTES_PER_CHAR = 16;

    private static final int MAX_LINE_CHARS = 999_999_999;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            converter = Dialect.Named.class,
            description = "Who wrote it: cqlsh, dsbulk, postgres, postgres-csv or pandas; or csv, tsv, spreadsheet or"
                    + " json. By default the content tells, and a doubt stops the import.")
    public @Nullable Dialect dialect;

    @Option(
            names = "--header",
            split = ",",
            paramLabel = "COL",
            description = "The names of the fields, for a file that has no header.")
    @Nullable
    List<String> header;

    @Option(names = "--null", paramLabel = "TEXT", description = "What stands for no value.")
    public @Nullable String nullText;

    @Option(names = "--rejects", paramLabel = "FILE", description = "Set bad lines aside in this new file.")
    @Nullable
    Path rejects;

    @Option(names = "--totals", paramLabel = "WHAT", description = "What to do with a line of totals: skip or keep.")
    @Nullable
    Totals totals;

    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            converter = Delimiter.class,
            description = "A character, or tab. By default whichever of , ; | and tab the header has.")
    @Nullable
    Character delimiter;

    @Option(names = "--encoding", paramLabel = "NAME", description = "UTF-8 by default.")
    private Charset encoding = UTF_8;

    @Option(names = "--decimal", paramLabel = "MARK", description = "The decimal mark: point or comma.")
    Numbers.@Nullable Mark decimal;

    @Option(names = "--dates", paramLabel = "ORDER", description = "The order in 01/02/2024: dmy, mdy or ymd.")
    Dates.@Nullable Order dates;

    @Option(
            names = "--first-year",
            paramLabel = "YEAR",
            converter = Year.class,
            description = "Years of two digits lie in the hundred years from this one.")
    @Nullable
    Integer firstYear;

    @Option(
            names = "--epoch",
            paramLabel = "UNIT",
            description = "What a date that is a number counts: seconds, millis or micros since 1970, or excel days.")
    Dates.@Nullable Epoch epoch;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "That of times which name none, such as Europe/Oslo or +01:00. UTC by default.")
    ZoneId zone = ZoneOffset.UTC;

    @Option(names = "--cut-times", description = "Drop what a timestamp has below a millisecond.")
    boolean cutsTimes;

    @Option(names = "--blobs", paramLabel = "FORM", description = "How blobs are written: hex or base64.")
    Spellings.@Nullable Blobs blobs;

    @Option(
            names = "--backslashes",
            paramLabel = "HOW",
            description = "In a file of cqlsh: doubled, or quadrupled as under Python 3.10 and later.")
    CqlshEscapes.@Nullable Backslashes backslashes;

    @Option(
            names = "--max-line",
            paramLabel = "CHARS",
            converter = Length.class,
            description = "The longest line. By default, what the heap has room for.")
    private @Nullable Integer maxLineChars;

    public TextFile open(Path file, InputStream standardInput) {
        return file.toString().equals("-")
                ? new TextFile("standard input", standardInput, 0, encoding)
                : new TextFile(file, encoding);
    }

    /** Whether the file is JSON, by its format, its content or its name. DSBulk and pandas write either. */
    public boolean isJson(TextFile file) {
        return dialect == Dialect.JSON
                || ((dialect == null || dialect == Dialect.DSBULK || dialect == Dialect.PANDAS)
                        && (JsonLines.looksLike(file) || file.name().matches("(?is).*\\.(?:jsonl?|ndjson)(?:\\.gz)?")));
    }

    int maxLineChars() {
        return maxLineChars != null
                ? maxLineChars
                : (int) Math.min(MAX_LINE_CHARS, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_CHAR);
    }

    /** A tab is hard to type in a shell, so it also goes by name. */
    static final class Delimiter implements ITypeConverter<Character> {
        @Override
        public Character convert(String text) {
            if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
                return '\t';
            }
            if (text.length() != 1) {
                throw new TypeConversionException(Text.quote(text) + " is neither one character nor tab");
            }
            if ("\"\r\n".contains(text)) {
                throw new TypeConversionException("the delimiter cannot be a quote or a line break");
            }
            return text.charAt(0);
        }
    }

    static final class Year implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return matching(text, "[0-9]{4}", "a year of four digits");
        }
    }

    static final class Length implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return matching(text, "[1-9][0-9]{0,8}", "a whole number from 1 to 999999999");
        }
    }

    private static Integer matching(String text, String digits, String meaning) {
        if (!text.matches(digits)) {
            throw new TypeConversionException(Text.quote(text) + " is not " + meaning);
        }
        return Integer.valueOf(text);
    }
}
