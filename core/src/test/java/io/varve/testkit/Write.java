package io.varve.testkit;

import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Kind;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * A cell, a tombstone or, if it has an end, a range deletion. Bytes are hex strings, which sort as the bytes do.
 * The generators draw from few rows, names and timestamps, so that writes collide and tie.
 */
public record Write(
        String row, String key, String end, Kind kind, long timestamp, long ttl, long deletionTime, String value) {
    private static final String LONG = "41".repeat(20);
    public static final List<String> ROWS = List.of("0200", "0300", LONG + "00", LONG + "4100", "ff00");
    public static final List<String> NAMES =
            List.of("00", "0200", "020200", "8000", LONG + "00", LONG + "0500", "ff00");

    public static Write cell(String row, String name, long timestamp, String value) {
        return new Write(row, row + "01" + name, null, Kind.CELL, timestamp, 0, Entry.NEVER, value);
    }

    public static Write expiring(String row, String name, long timestamp, long ttl, long expiry, String value) {
        return new Write(row, row + "01" + name, null, Kind.CELL, timestamp, ttl, expiry, value);
    }

    public static Write tombstone(String row, String name, long timestamp, long time) {
        return new Write(row, row + "01" + name, null, Kind.TOMBSTONE, timestamp, 0, time, "");
    }

    /** Deletes the names from {@code from}, included, to {@code to}, excluded; null is the end of the row. */
    public static Write range(String row, String from, String to, long timestamp, long time) {
        String end = to == null ? row + "02" : row + "01" + to;
        return new Write(row, row + "01" + from, end, Kind.TOMBSTONE, timestamp, 0, time, "");
    }

    public boolean isRange() {
        return end != null;
    }

    /** The same write in a family that keeps versions. */
    public Write versioned() {
        String version = isRange() ? "" : HexFormat.of().toHexDigits(timestamp ^ Long.MAX_VALUE);
        return new Write(row, key + version, end, kind, timestamp, ttl, deletionTime, value);
    }

    /** For a range deletion, a tombstone at its start. */
    public Entry entry() {
        byte[] valueBytes = bytes(value);
        return new Entry()
                .setKey(bytes(key), key.length() / 2, row.length() / 2)
                .set(kind, timestamp, ttl, deletionTime)
                .setValue(valueBytes, 0, valueBytes.length);
    }

    public static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex);
    }

    public static Arbitrary<Write> any() {
        var rows = Arbitraries.of(ROWS);
        var names = Arbitraries.of(NAMES);
        var timestamps = Arbitraries.longs().between(-1, 5);
        var times = Arbitraries.of(100L, 200L, 300L);
        var values = Arbitraries.of("", "7f", "80", "ab".repeat(40));
        return Arbitraries.oneOf(
                Combinators.combine(rows, names, timestamps, values).as(Write::cell),
                Combinators.combine(rows, names, timestamps, Arbitraries.of(10L, 20L), times, values)
                        .as(Write::expiring),
                Combinators.combine(rows, names, timestamps, times).as(Write::tombstone),
                Combinators.combine(rows, names, names, timestamps, times).as((row, a, b, timestamp, time) -> {
                    int order = a.compareTo(b);
                    return range(row, order == 0 ? "" : order < 0 ? a : b, order < 0 ? b : null, timestamp, time);
                }));
    }

    /** Ranges within and across rows, empty ones too, with bounds on and between the keys of {@link #any}. */
    public static Arbitrary<KeyRange> anyRange() {
        var rows = Arbitraries.of(ROWS);
        var tails = Arbitraries.oneOf(
                Arbitraries.of("01", "0103", "02"), Arbitraries.of(NAMES).map(name -> "01" + name));
        var bounds = Arbitraries.oneOf(
                Combinators.combine(rows, tails).as(String::concat), rows, Arbitraries.of("", "04", "ffff"));
        return Arbitraries.oneOf(
                Arbitraries.just(KeyRange.ALL),
                bounds.map(from -> KeyRange.of(bytes(from), null)),
                Combinators.combine(bounds, bounds).as((from, to) -> KeyRange.of(bytes(from), bytes(to))),
                Combinators.combine(rows, tails, tails)
                        .as((row, from, to) -> KeyRange.inRow(bytes(row + from), bytes(row + to), row.length() / 2)));
    }
}
