package io.varve.cql.internal.type;

import static io.varve.cql.internal.Refusals.require;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text of timestamps, dates and times. Parsing throws a {@link DateTimeException} for any other. */
public final class Times {
    private static final long MILLIS_PER_DAY = 86_400_000;
    /** The serialized date of 1970-01-01. */
    private static final long EPOCH_DAY = 1L << 31;

    private static final Pattern TIMESTAMP = Pattern.compile("([+-]?\\d{4,9})-(\\d\\d?)-(\\d\\d?)"
            + "(?:[ T](\\d\\d?):(\\d\\d?)(?::(\\d\\d?)(?:\\.(\\d{0,9}))?)?)?(z| ?[Z+-][\\d:]*| [A-Za-z]\\S*)?");
    private static final Pattern TIME = Pattern.compile("(\\d{1,2}):(\\d{1,2}):(\\d{1,2})(?:\\.(\\d{1,9}))?");
    private static final Pattern INTEGER = Pattern.compile("-?\\d+");

    private static final DateTimeFormatter ZONE_NAME = DateTimeFormatter.ofPattern("z", Locale.US);
    private static final DateTimeFormatter TIMESTAMP_TEXT = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter TIME_TEXT = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSSSSS", Locale.ROOT);

    private Times() {}

    public static byte[] date(long epochDay) {
        require(epochDay == (int) epochDay, "the day %s since 1970 is outside the range of a date", epochDay);
        return Bytes.of(epochDay + EPOCH_DAY, Integer.BYTES);
    }

    public static byte[] dateAt(long epochMillis) {
        return date(Math.floorDiv(epochMillis, MILLIS_PER_DAY));
    }

    public static long epochDay(byte[] date) {
        return Integer.toUnsignedLong((int) Bytes.toLong(date)) - EPOCH_DAY;
    }

    /** Of a timestamp, a date or a timeuuid. */
    public static long epochMillis(CqlType type, byte[] value) {
        return switch (type.kind()) {
            case DATE -> epochDay(value) * MILLIS_PER_DAY;
            case TIMEUUID -> TimeUuids.millis(value);
            default -> Bytes.toLong(value);
        };
    }

    /** Without a zone, it is in UTC. */
    static byte[] parseTimestamp(String text) {
        if (INTEGER.matcher(text).matches()) {
            return Bytes.of(Long.parseLong(text));
        }
        Matcher parts = match(TIMESTAMP, text);
        LocalDate day = LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
        if (parts.group(4) == null
                && (parts.group(2).length() < 2 || parts.group(3).length() < 2)) {
            throw new DateTimeException(text); // Cassandra takes parts of one digit only before a time of day.
        }
        int hour = number(parts, 4);
        LocalTime clock =
                LocalTime.of(hour == 24 ? 0 : hour, number(parts, 5), number(parts, 6), nanos(parts.group(7)));
        if (hour == 24 && !clock.equals(LocalTime.MIDNIGHT)) {
            throw new DateTimeException(text);
        }
        LocalDateTime time = day.plusDays(hour / 24).atTime(clock);
        ZoneId zone =
                parts.group(8) == null ? ZoneOffset.UTC : zone(parts.group(8).trim());
        return Bytes.of(time.atZone(zone).toInstant().toEpochMilli());
    }

    static byte[] parseDate(String text) {
        return date(
                INTEGER.matcher(text).matches()
                        ? Long.parseLong(text) - EPOCH_DAY
                        : LocalDate.parse(text).toEpochDay());
    }

    static byte[] parseTime(String text) {
        if (INTEGER.matcher(text).matches()) {
            return Bytes.of(LocalTime.ofNanoOfDay(Long.parseLong(text)).toNanoOfDay());
        }
        Matcher parts = match(TIME, text.trim());
        return Bytes.of(LocalTime.of(number(parts, 1), number(parts, 2), number(parts, 3), nanos(parts.group(4)))
                .toNanoOfDay());
    }

    static String formatTimestamp(byte[] value) {
        return TIMESTAMP_TEXT.format(Instant.ofEpochMilli(Bytes.toLong(value)));
    }

    static String formatTime(byte[] value) {
        return TIME_TEXT.format(LocalTime.ofNanoOfDay(Bytes.toLong(value)));
    }

    private static ZoneId zone(String text) {
        return text.length() > 1 && Character.isLetter(text.charAt(0))
                ? ZONE_NAME.parse(text, ZoneId::from)
                : ZoneOffset.of(text.toUpperCase(Locale.ROOT));
    }

    private static int number(Matcher parts, int group) {
        return Integer.parseInt(Objects.toString(parts.group(group), "0"));
    }

    private static int nanos(@Nullable String fraction) {
        return Integer.parseInt((Objects.toString(fraction, "") + "000000000").substring(0, 9));
    }

    private static Matcher match(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.matches()) {
            throw new DateTimeException(text);
        }
        return matcher;
    }
}
