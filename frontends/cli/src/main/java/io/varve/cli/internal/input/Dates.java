package io.varve.cli.internal.input;

import static java.util.Map.entry;

import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates and times in their usual spellings. Any other throws a {@link DateTimeException}. */
final class Dates {
    enum Order {
        DMY,
        MDY,
        YMD
    }

    enum Epoch {
        SECONDS(1_000_000_000),
        MILLIS(1_000_000),
        MICROS(1000),
        /** Days since the end of 1899, on the clock of the file's zone. */
        EXCEL(86_400_000_000_000L);

        private final long nanos;

        Epoch(long nanos) {
            this.nanos = nanos;
        }
    }

    private static final int MAX_CHARS = 100;
    private static final int MONTHS = 12;
    private static final LocalDateTime EXCEL_START = LocalDateTime.of(1899, 12, 30, 0, 0);

    private static final String CLOCK =
            "(?<hour>\\d\\d?):(?<minute>\\d\\d|\\d(?=:))(?::(?<second>\\d\\d?)(?:[.,](?<part>\\d{1,9}))?)?"
                    + "(?:\\h?(?<half>[ap])\\.?m\\.?)?";
    private static final Pattern TIME = Pattern.compile(CLOCK, Pattern.CASE_INSENSITIVE);
    private static final Pattern MOMENT = Pattern.compile(
            "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*+\\.?,?\\h++)?"
                    + "(?<a>[+-]\\d{4,9}+|\\d{1,4}+|[a-z]{3,9}+)(?:st|nd|rd|th)?[-/.,\\h年]++"
                    + "(?<b>\\d\\d?+|[a-z]{3,9}+)(?:st|nd|rd|th)?[-/.,\\h月]++"
                    + "(?<c>\\d{4}|\\d\\d?)[.日]?"
                    + "(?:(?:T|,?\\h++(?:at\\h)?)" + CLOCK + ")?"
                    + "(?:\\h?(?<zone>Z|(?:UTC|GMT)?[+-][\\d:]++|[a-z]{3,5}|[a-z]++/[\\w/+-]++)"
                    + "(?:\\[[\\w/+-]++])?)?",
            Pattern.CASE_INSENSITIVE);
    /** As date(1) and Java's Date print it, with the year last. */
    private static final Pattern YEAR_LAST =
            Pattern.compile("([A-Za-z]{3} [A-Za-z]{3} ++\\d\\d?)( \\d\\d:.*)( \\d{4})");

    private static final Pattern PACKED = Pattern.compile("((?:19|20)\\d{6})(?:T?(\\d{6})(Z)?)?");
    private static final Pattern COUNT = Pattern.compile("-?\\d{1,19}(?:[.,]\\d+)?");
    /** As any other unit, or as digits of a date, these would be no time that people record. */
    private static final Pattern SURELY_MILLIS = Pattern.compile("\\d{13}");

    /** A year before 1000, which cqlsh does not fill up with zeros. */
    private static final Pattern SHORT_YEAR = Pattern.compile("\\d{1,3}-\\d\\d-\\d\\d .*");

    /** Where each digit is in the form that programs write. */
    private static final String USUAL = "0000-00-00 00:00:00.000";

    private static final DateTimeFormatter ZONE_NAME = DateTimeFormatter.ofPattern("z", Locale.US);
    /** The hours of abbreviations that have one meaning. Others, such as BST, CST and IST, have several. */
    private static final Map<String, Integer> ABBREVIATIONS = Map.ofEntries(
            entry("UTC", 0),
            entry("GMT", 0),
            entry("WET", 0),
            entry("WEST", 1),
            entry("CET", 1),
            entry("CEST", 2),
            entry("EET", 2),
            entry("EEST", 3),
            entry("JST", 9),
            entry("EDT", -4),
            entry("EST", -5),
            entry("MDT", -6),
            entry("PDT", -7));

    private final Convention<Order> order;
    private final FileOptions options;

    Dates(FileOptions options) {
        this.options = options;
        order = new Convention<>("--dates", options.dates);
    }

    /** A date alone is the start of its day. */
    Instant instant(String text) {
        Moment moment = moment(text);
        ZoneId zone = Objects.requireNonNullElse(moment.zone, options.zone);
        if (zone instanceof ZoneOffset offset) {
            return moment.local.toInstant(offset);
        } else if (zone.getRules().getValidOffsets(moment.local).size() != 1 && !moment.isMidnight()) {
            throw new Failure(Text.quote(text) + " is skipped or comes twice in " + zone
                    + ", as its clocks change; write its offset, or give --zone one such as +01:00");
        }
        return moment.local.atZone(zone).toInstant();
    }

    /** What Python cannot format, it writes as milliseconds. */
    Instant instantOfCqlsh(String text) {
        if (text.indexOf(':') < 0 && COUNT.matcher(text).matches() && options.epoch == null) {
            Moment moment = counted(text, Epoch.MILLIS);
            return moment.local.atZone(Objects.requireNonNull(moment.zone)).toInstant();
        }
        return instant(SHORT_YEAR.matcher(text).matches() ? "000".substring(text.indexOf('-') - 1) + text : text);
    }

    LocalDate date(String text) {
        Moment moment = moment(text);
        if (!moment.isMidnight()) {
            throw new Failure(Text.quote(text) + " has a time of day, which a date would lose");
        }
        return moment.local.toLocalDate();
    }

    static LocalTime time(String text) {
        return clock(match(TIME, text));
    }

    private Moment moment(String text) {
        Moment usual = usual(text);
        if (usual != null) {
            return usual;
        }
        Matcher packed = PACKED.matcher(text);
        if (options.epoch == null && packed.matches()) {
            String digits = packed.group(1) + Objects.toString(packed.group(2), "000000");
            LocalDate.parse(packed.group(1), DateTimeFormatter.BASIC_ISO_DATE); // Strict, unlike the pattern below.
            return new Moment(
                    LocalDateTime.parse(digits, DateTimeFormatter.ofPattern("uuuuMMddHHmmss", Locale.ROOT)),
                    packed.group(3) == null ? null : ZoneOffset.UTC);
        } else if (text.length() <= MAX_CHARS && COUNT.matcher(text).matches()) {
            return counted(
                    text,
                    options.epoch == null && SURELY_MILLIS.matcher(text).matches() ? Epoch.MILLIS : options.epoch);
        }
        Matcher yearLast = YEAR_LAST.matcher(text);
        Matcher parts = match(MOMENT, yearLast.matches() ? yearLast.replaceFirst("$1$3$2") : text);
        LocalTime time = parts.group("hour") == null ? LocalTime.MIDNIGHT : clock(parts);
        String zone = parts.group("zone");
        if (parts.group("hour") == null && zone != null && zone.startsWith("-")) {
            throw new DateTimeException(text); // In 2024-03-01-10 the last number is as likely an hour.
        }
        LocalDateTime local =
                day(text, parts.group("a"), parts.group("b"), parts.group("c")).atTime(time);
        return new Moment(local, zone == null ? null : zone(text, zone, local));
    }

    /** Reads the form that programs write, several times faster than the patterns do. Null for any other. */
    private static @Nullable Moment usual(String text) {
        int length = text.length() - (text.endsWith("Z") ? 1 : text.endsWith("+0000") ? 5 : 0);
        if (length != 10 && length != 19 && length != USUAL.length()) {
            return null;
        }
        int[] parts = new int[7];
        for (int i = 0, part = 0; i < length; i++) {
            char c = text.charAt(i);
            if (USUAL.charAt(i) == '0' && c >= '0' && c <= '9') {
                parts[part] = 10 * parts[part] + c - '0';
            } else if (c == USUAL.charAt(i) || (c == 'T' && USUAL.charAt(i) == ' ')) {
                part++;
            } else {
                return null;
            }
        }
        return new Moment(
                LocalDateTime.of(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6] * 1_000_000),
                length < text.length() ? ZoneOffset.UTC : null);
    }

    private ZoneId zone(String text, String name, LocalDateTime local) {
        String upper = name.toUpperCase(Locale.ROOT);
        if (name.length() == 1 || !name.chars().allMatch(Character::isLetter)) {
            return ZoneId.of(name.contains("/") ? name : upper);
        }
        for (ZoneOffset offset : options.zone.getRules().getValidOffsets(local)) {
            if (ZONE_NAME
                    .format(ZonedDateTime.ofStrict(local, offset, options.zone))
                    .equals(upper)) {
                return offset;
            }
        }
        Integer hours = ABBREVIATIONS.get(upper);
        if (hours == null) {
            throw new Failure(Text.quote(text) + " has " + name + ", which may be several zones or none: give the"
                    + " --zone that had that name then, such as Europe/London for BST");
        }
        return ZoneOffset.ofHours(hours);
    }

    private Moment counted(String text, @Nullable Epoch unit) {
        if (unit == null) {
            throw new Failure(Text.quote(text)
                    + " is ambiguous as a date: say what it counts with --epoch seconds, millis, micros or excel");
        }
        BigDecimal exact = new BigDecimal(text.replace(',', '.')).multiply(BigDecimal.valueOf(unit.nanos, 6));
        BigDecimal millis = exact.setScale(0, unit == Epoch.EXCEL ? RoundingMode.HALF_UP : RoundingMode.FLOOR);
        if (millis.toBigInteger().bitLength() >= Long.SIZE) {
            throw new Failure(Text.quote(text) + " is outside the range of a timestamp");
        }
        if (unit == Epoch.EXCEL) {
            return new Moment(EXCEL_START.plus(Duration.ofMillis(millis.longValue())), null);
        }
        ZonedDateTime time = Instant.ofEpochMilli(millis.longValue())
                .plusNanos(exact.subtract(millis).movePointRight(6).longValue())
                .atZone(options.zone);
        return new Moment(time.toLocalDateTime(), time.getOffset());
    }

    private LocalDate day(String text, String a, String b, String c) {
        Order used = orderOf(text, a, b, c);
        return switch (used) {
            case YMD -> LocalDate.of(year(text, a), month(b), number(c));
            case DMY -> LocalDate.of(year(text, c), month(b), number(a));
            case MDY -> LocalDate.of(year(text, c), month(a), number(b));
        };
    }

    private Order orderOf(String text, String a, String b, String c) {
        if (isWord(a)) {
            return Order.MDY;
        } else if (a.length() > 2 || (c.length() <= 2 && options.dates == Order.YMD)) {
            return Order.YMD;
        } else if (isWord(b)) {
            return Order.DMY;
        } else if (c.length() <= 2 && options.dates == null) {
            throw new Failure(Text.quote(text) + " is ambiguous: give its order with --dates dmy, mdy or ymd,"
                    + " and its century with --first-year, such as 1950");
        }
        int first = number(a);
        int second = number(b);
        if (first == second || Math.min(first, second) > MONTHS) {
            return Order.DMY;
        } else if (Math.max(first, second) > MONTHS) {
            return order.shownBy(text, first > MONTHS ? Order.DMY : Order.MDY);
        }
        int year = year(text, c);
        return order.settle(
                text, Order.DMY, LocalDate.of(year, second, first), Order.MDY, LocalDate.of(year, first, second));
    }

    private int year(String text, String digits) {
        if (digits.length() >= 4) {
            return number(digits);
        } else if (digits.length() != 2) {
            throw new DateTimeException(text);
        } else if (options.firstYear == null) {
            throw new Failure(Text.quote(text) + " has a year of two digits: give --first-year, such as 1950 for the"
                    + " years from 1950 to 2049");
        }
        return options.firstYear + Math.floorMod(number(digits) - options.firstYear, 100);
    }

    private static int month(String word) {
        if (!isWord(word)) {
            return number(word);
        }
        return Stream.of(Month.values())
                .filter(month -> month.name().regionMatches(true, 0, word, 0, word.length()))
                .findFirst()
                .orElseThrow(() -> new DateTimeException(word))
                .getValue();
    }

    private static LocalTime clock(Matcher parts) {
        int hour = number(parts.group("hour"));
        String half = parts.group("half");
        if (half != null) {
            if (hour > 12) {
                throw new DateTimeException(parts.group());
            }
            hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        }
        return LocalTime.of(
                hour,
                number(parts.group("minute")),
                number(Objects.toString(parts.group("second"), "0")),
                number((Objects.toString(parts.group("part"), "") + "000000000").substring(0, 9)));
    }

    private static boolean isWord(String part) {
        return Character.isLetter(part.charAt(0));
    }

    private static int number(String digits) {
        if (isWord(digits)) {
            throw new DateTimeException(digits);
        }
        return Integer.parseInt(digits);
    }

    private static Matcher match(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        if (text.length() > MAX_CHARS || !matcher.matches()) {
            throw new DateTimeException(text);
        }
        return matcher;
    }

    /** Without a zone if the text names none. */
    private record Moment(LocalDateTime local, @Nullable ZoneId zone) {
        boolean isMidnight() {
            return local.toLocalTime().equals(LocalTime.MIDNIGHT);
        }
    }
}
