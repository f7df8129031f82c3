package io.varve.cli.internal.input;

import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import io.varve.cql.CqlDuration;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of one file, mostly by respelling them as a program would write them. What can be read in two ways,
 * or would not be stored as it is meant, is a {@link Failure} that names the flag which settles it.
 */
public final class Spellings {
    enum Blobs {
        HEX,
        BASE64
    }

    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final Pattern ZERO_FRACTION = Pattern.compile("(-?\\d++)\\.0*+");
    private static final Pattern EXACT_NUMBER = Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");
    private static final Pattern NOT_ZERO = Pattern.compile("[+-]?[0.]*+[1-9]");
    private static final Pattern HEX = Pattern.compile("[0\\\\][xX]\\p{XDigit}*+");
    /** As PostgreSQL and pandas write it. */
    private static final Pattern INTERVAL = Pattern.compile("(?=.)(?:([+-]?\\d++) years? ?)?(?:([+-]?\\d++) mons? ?)?"
            + "(?:([+-]?\\d++) days?,? ?)?(?:([+-]?)(\\d++):(\\d\\d):(\\d\\d(?:\\.\\d{1,9})?))?");

    private final Numbers numbers;
    private final Dates dates;
    private final Convention<Blobs> blobs;
    private final boolean cutsTimes;
    private final Dialect dialect;

    public Spellings(FileOptions options, Dialect dialect, boolean suggestsDecimalComma) {
        this.dialect = dialect;
        numbers = new Numbers(
                options.decimal == null && dialect.isDump() ? Numbers.Mark.POINT : options.decimal,
                suggestsDecimalComma);
        dates = new Dates(options);
        blobs = new Convention<>("--blobs", options.blobs);
        cutsTimes = options.cutsTimes;
    }

    /** It is exact if the file's syntax leaves no room for a local spelling. */
    public String wholeNumber(String field, boolean isExact) {
        String number = isExact ? field : numbers.read(narrow(field), true).orElse(field);
        // Data frames write 5.0 in a column of whole numbers that has gaps.
        Matcher parts = number.indexOf('.') < 0 ? null : ZERO_FRACTION.matcher(number);
        return parts != null && parts.matches() ? parts.group(1) : number;
    }

    public String number(String field, boolean isExact) {
        String text = narrow(field);
        String number = isExact
                ? EXACT_NUMBER.matcher(text).matches() ? text : null
                : numbers.read(text, false).orElse(null);
        return number != null
                ? number
                : switch (text.toLowerCase(Locale.ROOT)) {
                    case "nan" -> "NaN";
                    case "inf", "infinity", "+inf", "+infinity" -> "Infinity";
                    case "-inf", "-infinity" -> "-Infinity";
                    // Java's own parser would take 5d and 0x1p3.
                    default -> throw new Failure(Text.quote(field) + " is not a number");
                };
    }

    /** Rounding is in the nature of a float or a double, but a number must not turn into infinity or zero. */
    public double floating(String field, boolean isExact, boolean isFloat) {
        String number = number(field, isExact);
        double value = isFloat ? Float.parseFloat(number) : Double.parseDouble(number);
        if (Double.isInfinite(value)
                ? !number.endsWith("Infinity")
                : value == 0 && NOT_ZERO.matcher(number).lookingAt()) {
            throw new Failure(Text.quote(field) + " is outside the range of a " + (isFloat ? "float" : "double"));
        }
        return value;
    }

    public static String truth(String field) {
        return switch (trim(field).toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> "true";
            case "false", "f", "no", "n", "0" -> "false";
            default -> field;
        };
    }

    public Instant instant(String field) {
        return temporal(field, "a date", dates::instant);
    }

    /** In milliseconds since 1970. */
    public long timestamp(String field) {
        Instant time = temporal(field, "a date", dialect == Dialect.CQLSH ? dates::instantOfCqlsh : dates::instant);
        if (time.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MILLI != 0 && !cutsTimes) {
            throw new Failure(Text.quote(field) + " is finer than a timestamp, which holds milliseconds; --cut-times"
                    + " drops the rest, and so may merge keys");
        }
        try {
            return time.toEpochMilli();
        } catch (ArithmeticException e) {
            throw new Failure(Text.quote(field) + " is outside the range of a timestamp");
        }
    }

    public String date(String field) {
        return temporal(field, "a date", dates::date).toString();
    }

    public static String time(String field) {
        return DateTimeFormatter.ISO_LOCAL_TIME.format(temporal(field, "a time of day", Dates::time));
    }

    public static String duration(String field) {
        Matcher parts = INTERVAL.matcher(trim(field));
        if (!parts.matches()) {
            return trim(field);
        }
        Function<Integer, BigDecimal> part = group -> new BigDecimal(Objects.toString(parts.group(group), "0"));
        BigDecimal sixty = BigDecimal.valueOf(60);
        BigDecimal seconds =
                part.apply(5).multiply(sixty).add(part.apply(6)).multiply(sixty).add(part.apply(7));
        try {
            return new CqlDuration(
                            part.apply(1)
                                    .multiply(BigDecimal.valueOf(12))
                                    .add(part.apply(2))
                                    .intValueExact(),
                            part.apply(3).intValueExact(),
                            ("-".equals(parts.group(4)) ? -1 : 1)
                                    * seconds.movePointRight(9).longValueExact())
                    .toString();
        } catch (ArithmeticException e) {
            throw new Failure(Text.quote(field) + " is outside the range of a duration");
        }
    }

    /** Null for a blank field, unless that is Base64 for no bytes. */
    public byte @Nullable [] blob(String field) {
        String text = trim(field);
        boolean mayBeBase64 = dialect == Dialect.DSBULK || blobs.chosen() == Blobs.BASE64;
        if (text.isEmpty()) {
            boolean hasNoBytes = mayBeBase64
                    || (field.isEmpty()
                            && blobs.settle(field, Blobs.BASE64, "an empty blob", Blobs.HEX, "no value")
                                    == Blobs.BASE64);
            return hasNoBytes ? new byte[0] : null;
        }
        boolean isHex = text.length() % 2 == 0 && HEX.matcher(text).matches();
        byte[] decoded = mayBeBase64 ? base64(text) : null;
        if (!isHex && decoded == null) {
            throw new Failure(Text.quote(field)
                    + (mayBeBase64
                            ? " is not Base64"
                            : " is not 0x and pairs of hex digits; for Base64 give --blobs base64, and for a file of"
                                    + " DSBulk, PostgreSQL or pandas, its --format"));
        }
        Blobs used = isHex && decoded != null
                ? blobs.settle(text, Blobs.HEX, "hex digits", Blobs.BASE64, "Base64")
                : blobs.shownBy(text, isHex ? Blobs.HEX : Blobs.BASE64);
        return used == Blobs.HEX ? HexFormat.of().parseHex(text, 2, text.length()) : decoded;
    }

    public static String trim(String field) {
        boolean bare = !field.isEmpty() && isVisible(field.charAt(0)) && isVisible(field.charAt(field.length() - 1));
        return bare ? field : Header.unpad(field);
    }

    private static byte @Nullable [] base64(String text) {
        try {
            return text.length() % 4 == 0 ? Base64.getDecoder().decode(text) : null;
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    /** Trims it, and replaces the full-width digits and signs that East Asian keyboards type. */
    private static String narrow(String field) {
        String text = trim(field);
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            text = c >= '！' && c <= '～' ? text.replace(c, (char) (c - '！' + '!')) : text;
        }
        return text;
    }

    private static boolean isVisible(char c) {
        return c > ' ' && c <= '~';
    }

    private static <T> T temporal(String field, String what, Function<String, T> reader) {
        try {
            return reader.apply(narrow(field));
        } catch (DateTimeException e) {
            throw new Failure(Text.quote(field) + " is not " + what);
        }
    }
}
