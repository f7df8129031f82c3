package io.varve.compatibility.stores;

import io.varve.ColumnFamily;
import io.varve.Tuple;
import io.varve.Type;
import io.varve.Varve;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** Values of every type, as the store of format 1 holds them. Like that store, they never change. */
final class Format1Types {
    /** Its family has each value as a row key, and in each row as a descending name and as that name's value. */
    record Sample<T>(String name, Type<T> type, List<T> ascending) {
        ColumnFamily<T, T, T> family(Varve db) {
            return db.keyspace("types").family(name, type, type.descending(), type);
        }
    }

    private static final String EARLY = "ffffffff-0000-1000-8000-000000000000";
    private static final String LATE = "00000000-0001-1000-8000-000000000000";
    private static final String LATE_POSITIVE = "00000000-0001-1000-807f-000000000000";
    private static final String LATE_NEGATIVE = "00000000-0001-1000-80ff-000000000000";
    private static final String RANDOM = "00000000-0000-4000-8000-000000000000";

    static final List<Sample<?>> ALL = List.of(
            new Sample<>("bytes", Type.BYTES, List.of(new byte[] {0}, new byte[] {0, 1, 2}, new byte[] {-1})),
            new Sample<>("ascii", Type.ASCII, List.of("\0", "A", "a")),
            new Sample<>("utf8", Type.UTF8, List.of("a", "é", "～", "😀")),
            new Sample<>("boolean", Type.BOOLEAN, List.of(false, true)),
            new Sample<>("int", Type.INT, List.of(Integer.MIN_VALUE, -1, 258)),
            new Sample<>("long", Type.LONG, List.of(-2L, 0L, Long.MAX_VALUE)),
            new Sample<>("double", Type.DOUBLE, List.of(-1.5, -0.0, 0.0, Double.NaN)),
            new Sample<>(
                    "instant",
                    Type.INSTANT,
                    List.of(Instant.parse("1969-07-20T20:17:40.5Z"), Instant.parse("2026-01-01T00:00:00.123456789Z"))),
            new Sample<>("uuid", Type.UUID, uuids(EARLY, LATE_POSITIVE, LATE_NEGATIVE, RANDOM)),
            new Sample<>("time uuid", Type.TIME_UUID, uuids(EARLY, LATE_NEGATIVE, LATE, LATE_POSITIVE)),
            new Sample<>("lexical uuid", Type.LEXICAL_UUID, uuids(EARLY, RANDOM, LATE)),
            new Sample<>(
                    "tuple",
                    Type.tuple(Type.UTF8, Type.LONG.descending()),
                    List.of(Tuple.of("", 0L), Tuple.of("a", 2L), Tuple.of("a", -1L))));

    private Format1Types() {}

    /** Text that does not compress. The algorithm of {@link Random} is specified. */
    static String noise(int seed) {
        return Long.toUnsignedString(new Random(seed).nextLong(), 36);
    }

    private static List<UUID> uuids(String... texts) {
        return Stream.of(texts).map(UUID::fromString).toList();
    }
}
