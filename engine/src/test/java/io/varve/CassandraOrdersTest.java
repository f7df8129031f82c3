package io.varve;

import static io.varve.SimulatedStore.keys;
import static io.varve.SimulatedStore.names;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.engine.internal.type.Tokens;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected orders and tokens are what Cassandra 5.0.9's own classes give. */
class CassandraOrdersTest {
    private static final UUID A = UUID.fromString("00000001-0000-1000-8000-000000000000");
    private static final UUID B = UUID.fromString("00000001-0000-1000-8080-000000000000");
    private static final UUID C = UUID.fromString("ffffffff-0000-1000-8000-000000000000");
    private static final UUID D = UUID.fromString("00000000-0001-1000-8000-000000000000");

    @AutoClose
    private final SimulatedStore store = new SimulatedStore();

    @Test
    void uuidsSortDifferentlyUnderEachType() {
        Type<UUID> asBytes = Type.BYTES.map(
                bytes -> new UUID(
                        ByteBuffer.wrap(bytes).getLong(0),
                        ByteBuffer.wrap(bytes).getLong(8)),
                uuid -> ByteBuffer.allocate(16)
                        .putLong(uuid.getMostSignificantBits())
                        .putLong(uuid.getLeastSignificantBits())
                        .array());

        assertThat(sorted(asBytes, List.of(A, B, C, D))).containsExactly(D, A, B, C);
        assertThat(sorted(Type.LEXICAL_UUID, List.of(A, B, C, D))).containsExactly(C, D, A, B);
        assertThat(sorted(Type.TIME_UUID, List.of(A, B, C, D))).containsExactly(B, A, C, D);
        assertThat(sorted(Type.UUID, List.of(D, C, B, A))).containsExactly(A, B, C, D);
    }

    @Test
    void textSortsByCodePointAndLongsBySign() {
        assertThat(sorted(Type.UTF8, List.of("😀", "\uffee", "ab", "a", "B")))
                .containsExactly("B", "a", "ab", "\uffee", "😀");
        assertThat(sorted(Type.ASCII, List.of("ab", "a", "B"))).containsExactly("B", "a", "ab");
        assertThat(sorted(Type.LONG, List.of(1L, -1L, Long.MIN_VALUE))).containsExactly(Long.MIN_VALUE, -1L, 1L);
    }

    @Test
    void theEmptyValueSortsFirstInATuple() {
        List<Tuple> tuples = List.of(Tuple.of("\0", 1), Tuple.of("", 1), Tuple.of("", 2));
        assertThat(sorted(Type.tuple(Type.UTF8, Type.INT.descending()), tuples))
                .containsExactly(Tuple.of("", 2), Tuple.of("", 1), Tuple.of("\0", 1));
    }

    @ParameterizedTest
    @CsvSource({
        "'', -9223372036854775808",
        "68656c6c6f, -3758069500696749310",
        "00000001, -4069959284402364209",
        "000102030405060708090a0b0c0d0e0f, 4920504430128807728",
        "80, -5284281814142962636",
        "ffffffffffffffffffffffffffffff, -2195530867418009455",
        "ffffffffffffffffffffffffffffffff, -2824192546314762522",
        "ffffffffffffffffffffffffffffffffff, -4128212798341382003",
        "653cbefb85ec3111b4e38fa9bc7cbcae, 9223372036854775807"
    })
    void tokensAreCassandras(String hex, long token) {
        assertThat(token(Type.BYTES, HexFormat.of().parseHex(hex))).isEqualTo(token);
    }

    @Test
    void aKeyIsHashedAsCassandraSerializesIt() {
        assertThat(token(Type.UTF8, "hello")).isEqualTo(-3758069500696749310L);
        assertThat(token(Type.INT, 1)).isEqualTo(-4069959284402364209L);
        assertThat(token(Type.INSTANT, Instant.ofEpochMilli(-5))).isEqualTo(token(Type.LONG, -5L));
        byte[] composite = HexFormat.of().parseHex("0004" + "00000001" + "00" + "0002" + "6869" + "00");
        assertThat(token(Type.tuple(Type.INT, Type.UTF8), Tuple.of(1, "hi")))
                .isEqualTo(Tokens.of(composite, composite.length));
    }

    @Test
    void tokenRangesExcludeTheirStartIncludeTheirEndAndWrap() {
        var family = store.family("ring", FamilyOptions.defaults().rowOrder(RowOrder.TOKEN));
        List<String> ring = IntStream.range(0, 9)
                .mapToObj(i -> "k" + i)
                .sorted(Comparator.comparingLong(family::token))
                .toList();
        ring.forEach(row -> family.put(row, 0, "v"));
        long second = family.token(ring.get(1));
        long eighth = family.token(ring.get(7));

        assertThat(keys(family.rows())).isEqualTo(ring);
        assertThat(keys(family.tokenRange(second, eighth))).isEqualTo(ring.subList(2, 8));
        assertThat(keys(family.tokenRange(eighth, second))).containsExactly(ring.get(8), ring.get(0), ring.get(1));
        assertThat(keys(family.tokenRange(second, second)))
                .hasSize(9)
                .startsWith(ring.get(2))
                .endsWith(ring.get(1));
        assertThat(keys(family.tokenRange(Long.MIN_VALUE, Long.MAX_VALUE))).isEqualTo(ring);
        assertThat(keys(family.rows(Slice.between(ring.get(1), ring.get(3))))).isEqualTo(ring.subList(1, 4));
    }

    private <T> List<T> sorted(Type<T> type, List<T> values) {
        var family = store.db.keyspace("names").family(type.toString(), Type.INT, type, Type.INT);
        values.forEach(value -> family.put(1, value, 0));
        return names(family.row(1));
    }

    private <T> long token(Type<T> type, T key) {
        return store.db
                .keyspace("rows")
                .family(type.toString(), type, Type.INT, Type.INT)
                .token(key);
    }
}
