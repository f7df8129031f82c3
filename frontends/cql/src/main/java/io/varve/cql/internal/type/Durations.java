package io.varve.cql.internal.type;

import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.CqlDuration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text and the serialized form of a duration. The latter is its three parts as zigzag variable-length integers. */
public final class Durations {
    private static final Pattern QUANTITY = Pattern.compile("(?iu)\\G(\\d++)(mo|ms|us|µs|ns|[ywdhms])");
    private static final Pattern ISO =
            Pattern.compile("P(?:(\\d++)Y)?(?:(\\d++)M)?(?:(\\d++)D)?(?:T(?:(\\d++)H)?(?:(\\d++)M)?(?:(\\d++)S)?)?");
    private static final Pattern ISO_AS_TIME =
            Pattern.compile("P(\\d{4})-(\\d\\d)-(\\d\\d)T(\\d\\d):(\\d\\d):(\\d\\d)");
    private static final Pattern ISO_WEEKS = Pattern.compile("P(\\d++)W");
    private static final List<Unit> ISO_UNITS = List.of(Unit.Y, Unit.MO, Unit.D, Unit.H, Unit.M, Unit.S);

    /** Each is a multiple of one of the three parts: months, days or nanoseconds. */
    private enum Unit {
        Y(0, 12),
        MO(0, 1),
        W(1, 7),
        D(1, 1),
        H(2, 3_600_000_000_000L),
        M(2, 60_000_000_000L),
        S(2, 1_000_000_000),
        MS(2, 1_000_000),
        US(2, 1_000),
        NS(2, 1);

        final int part;
        final long size;

        Unit(int part, long size) {
            this.part = part;
            this.size = size;
        }
    }

    private Durations() {}

    /** Throws an {@link IllegalArgumentException} or {@link ArithmeticException} if the text is not a duration. */
    static CqlDuration parse(String text) {
        int sign = text.startsWith("-") ? -1 : 1;
        long[] parts = new long[3];
        quantities(text.substring(sign < 0 ? 1 : 0))
                .forEach((unit, digits) -> parts[unit.part] =
                        Math.addExact(parts[unit.part], Math.multiplyExact(Long.parseLong(digits), unit.size)));
        return new CqlDuration(sign * Math.toIntExact(parts[0]), sign * Math.toIntExact(parts[1]), sign * parts[2]);
    }

    public static String format(CqlDuration duration) {
        long[] parts = {duration.months(), duration.days(), duration.nanos()};
        var text = new StringBuilder(Arrays.stream(parts).anyMatch(part -> part < 0) ? "-" : "");
        for (Unit unit : Unit.values()) {
            long count = parts[unit.part] / unit.size;
            if (unit != Unit.W && count != 0) {
                text.append(Math.abs(count)).append(unit.name().toLowerCase(Locale.ROOT));
                parts[unit.part] %= unit.size;
            }
        }
        return text.isEmpty() ? "0s" : text.toString();
    }

    static byte[] write(CqlDuration duration) {
        var out = new Out();
        for (long part : new long[] {duration.months(), duration.days(), duration.nanos()}) {
            out.putVariable(part << 1 ^ part >> 63);
        }
        return out.toArray();
    }

    public static CqlDuration read(byte[] value) {
        var in = new In(value, 0);
        long months = readPart(in);
        long days = readPart(in);
        long nanos = readPart(in);
        require(months == (int) months && days == (int) days && in.remaining() == 0, "these bytes are not a duration");
        return new CqlDuration((int) months, (int) days, nanos);
    }

    private static long readPart(In in) {
        long zigzag = in.getVariable();
        return zigzag >>> 1 ^ -(zigzag & 1);
    }

    private static Map<Unit, String> quantities(String text) {
        Matcher weeks = ISO_WEEKS.matcher(text);
        if (weeks.matches()) {
            return Map.of(Unit.W, weeks.group(1));
        }
        TreeMap<Unit, String> quantities = new TreeMap<>();
        Matcher iso = (text.contains(":") ? ISO_AS_TIME : ISO).matcher(text);
        if (iso.matches()) {
            for (int i = 0; i < ISO_UNITS.size(); i++) {
                quantities.put(ISO_UNITS.get(i), Objects.requireNonNullElse(iso.group(i + 1), "0"));
            }
            return quantities;
        }
        int end = 0;
        for (Matcher next = QUANTITY.matcher(text); next.find(); end = next.end()) {
            Unit unit = Unit.valueOf(next.group(2).toUpperCase(Locale.ROOT).replace('\u039c', 'U'));
            require(
                    quantities.ceilingKey(unit) == null,
                    "the units of the duration %s must fall, each given once",
                    text);
            quantities.put(unit, next.group(1));
        }
        if (end < text.length()) {
            throw new IllegalArgumentException(text);
        }
        return quantities;
    }
}
