package io.varve.cli.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.cli.internal.text.Text;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of {@code import} that say how its file is written. */
public final class FileOptions {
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

    @Option(
            names = "--max-line",
            paramLabel = "CHARS",
            converter = Length.class,
            description = "The longest line. 1000000 by default.")
    int maxLineChars = 1_000_000;

    public TextFile open(Path file) {
        return new TextFile(file, encoding);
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
