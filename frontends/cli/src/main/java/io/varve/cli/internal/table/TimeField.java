package io.varve.cli.internal.table;

import io.varve.cli.internal.input.Spellings;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import io.varve.cql.internal.transfer.TableLoader;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A field that holds a time of a column's cells, as {@code expires(v)} does, or that of the row, as {@code expires(*)}
 * does. Where the elements of a collection differ, it lists a time for each: {@code [2030-01-01T00:00:00Z, null]}.
 */
enum TimeField {
    /** An instant, so the time that a file spends on the way does not lengthen a cell's life. */
    EXPIRES,
    /** The seconds that are left, as DSBulk and SELECT give them. */
    TTL,
    /** Microseconds since 1970 or, from DSBulk, an instant. */
    WRITETIME;

    static final String ROW = "*";

    private static final Pattern MARKS = Pattern.compile("[\\[\\]\"']");
    private static final Pattern WHOLE = Pattern.compile("-?\\d++");

    String nameFor(String column) {
        return name().toLowerCase(Locale.ROOT) + "(" + column + ")";
    }

    /** Null if there is no cell, or none expires. */
    @Nullable
    String format(long[] times) {
        if (times.length == 0 || Arrays.stream(times).allMatch(time -> time == times[0])) {
            return times.length == 0 ? null : format(times[0]);
        }
        return Arrays.stream(times)
                .mapToObj(time -> String.valueOf(format(time)))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    /** An expiry is in milliseconds since 1970, and a write time in microseconds. */
    long[] parse(String text, Spellings spellings, long nowMillis) {
        if (text.isBlank()) {
            return this == WRITETIME ? new long[0] : new long[] {TableLoader.NEVER};
        }
        try {
            return Arrays.stream(MARKS.matcher(text).replaceAll("").split(",", -1))
                    .mapToLong(each -> parseOne(each.strip(), spellings, nowMillis))
                    .toArray();
        } catch (NumberFormatException | ArithmeticException e) {
            throw new Failure(Text.quote(text) + " is not " + (this == TTL ? "a count of seconds" : "a time"));
        }
    }

    private @Nullable String format(long time) {
        if (this == WRITETIME) {
            return Long.toString(time);
        }
        return time == TableLoader.NEVER ? null : Instant.ofEpochMilli(time).toString();
    }

    private long parseOne(String text, Spellings spellings, long nowMillis) {
        if (this == WRITETIME) {
            if (WHOLE.matcher(text).matches()) {
                return Long.parseLong(text);
            }
            Instant time = spellings.instant(text);
            return Math.addExact(
                    Math.multiplyExact(time.getEpochSecond(), 1_000_000), time.get(ChronoField.MICRO_OF_SECOND));
        } else if (text.equals("null")) {
            return TableLoader.NEVER;
        } else if (this == EXPIRES) {
            return spellings.timestamp(text);
        }
        int seconds = Integer.parseInt(spellings.wholeNumber(text, false));
        if (seconds < 0) {
            throw new NumberFormatException(text);
        }
        return seconds == 0 ? TableLoader.NEVER : nowMillis + seconds * 1000L;
    }
}
