package io.varve.cli.internal.input;

import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import java.time.DateTimeException;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Respells the fields of one file as a program would write them. What it does not know it leaves for the type to read
 * or refuse, and what can be read in two ways is a {@link Failure} that names the flag which settles it.
 */
public final class Spellings {
    private static final Pattern ZERO_FRACTION = Pattern.compile("(-?\\d++)\\.0*+");
    private static final Pattern DIGITS = Pattern.compile("\\d++");

    private final Numbers numbers;
    private final Dates dates;

    public Spellings(FileOptions options, boolean suggestsDecimalComma) {
        numbers = new Numbers(options.decimal, suggestsDecimalComma);
        dates = new Dates(options);
    }

    public String wholeNumber(String field) {
        return withoutZeroFraction(numbers.read(narrow(field)).orElse(field));
    }

    /** Data frames write 5.0 in a column of whole numbers that has gaps. */
    public static String withoutZeroFraction(String number) {
        Matcher parts = ZERO_FRACTION.matcher(number);
        return parts.matches() ? parts.group(1) : number;
    }

    public String number(String field) {
        String text = narrow(field);
        return numbers.read(text).orElseGet(() -> switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> "NaN";
            case "inf", "infinity", "+inf", "+infinity" -> "Infinity";
            case "-inf", "-infinity" -> "-Infinity";
            // Java's own parser would take 5d and 0x1p3.
            default -> throw new Failure(Text.quote(field) + " is not a number");
        });
    }

    public static String truth(String field) {
        return switch (trim(field).toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> "true";
            case "false", "f", "no", "n", "0" -> "false";
            default -> field;
        };
    }

    public String instant(String field) {
        return respell(field, text -> dates.instant(text).toString());
    }

    /** In milliseconds since 1970, which CQL reads several times faster than a date. */
    public String timestamp(String field) {
        return respell(field, text -> Long.toString(dates.instant(text).toEpochMilli()));
    }

    public String date(String field) {
        return respell(field, text -> dates.date(text).toString());
    }

    public static String time(String field) {
        return respell(field, text -> DateTimeFormatter.ISO_LOCAL_TIME.format(Dates.time(text)));
    }

    public static String trim(String field) {
        boolean bare = !field.isEmpty() && isVisible(field.charAt(0)) && isVisible(field.charAt(field.length() - 1));
        return bare ? field : Header.unpad(field);
    }

    /** Trims it, and replaces the full-width digits and signs that East Asian keyboards type. */
    private static String narrow(String field) {
        char[] text = trim(field).toCharArray();
        for (int i = 0; i < text.length; i++) {
            text[i] = text[i] >= '！' && text[i] <= '～' ? (char) (text[i] - '！' + '!') : text[i];
        }
        return new String(text);
    }

    private static boolean isVisible(char c) {
        return c > ' ' && c <= '~';
    }

    private static String respell(String field, UnaryOperator<String> reader) {
        String text = narrow(field);
        try {
            return reader.apply(text);
        } catch (DateTimeException e) {
            if (DIGITS.matcher(text).matches()) { // CQL would take it for a count of days, milliseconds or nanoseconds.
                throw new Failure(Text.quote(text) + " is not a date or a time of day");
            }
            return text;
        }
    }
}
