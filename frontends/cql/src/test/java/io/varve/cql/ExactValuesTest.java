package io.varve.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A value is kept as it was given, or refused. */
class ExactValuesTest extends WithRig {
    @Test
    void floatingPointColumnsTakeOnlyWhatTheyHold() {
        rig.run("CREATE TABLE t (k int PRIMARY KEY, f float, d double)");
        Prepared floats = rig.session.prepare("UPDATE t SET f = ? WHERE k = 1");
        for (Number held :
                List.<Number>of(0.1, 0.5, 7, 1L << 60, new BigDecimal("2.50"), Double.NaN, Double.NEGATIVE_INFINITY)) {
            floats.execute(held);
            assertThat(rig.session.execute("SELECT f FROM t").page().get(0).get(0, float.class))
                    .isEqualByComparingTo(held.floatValue());
        }
        for (Number lost : List.<Number>of(1e300, 1e-300, Math.PI, (1 << 24) + 1)) {
            assertThatThrownBy(() -> floats.execute(lost)).hasMessageContaining("float cannot hold " + lost);
        }
        assertThatThrownBy(() -> rig.session.execute("UPDATE t SET d = ? WHERE k = 1", Long.MAX_VALUE - 1))
                .hasMessageContaining("double cannot hold");
    }

    @Test
    void aShortTupleIsOnePartitionKeyHoweverItIsGiven() {
        rig.run("CREATE TABLE t (k tuple<int, int> PRIMARY KEY, v int)", "INSERT INTO t (k, v) VALUES ((1), 5)");
        for (Object key : List.of(List.of(1), ByteBuffer.wrap(HexFormat.of().parseHex("0000000400000001")))) {
            assertThat(rig.rows("SELECT v FROM t WHERE k = ?", key)).containsExactly("5");
        }
    }

    @Test
    void theKeyThatStandsForAViewsEmptyOneIsOrdinaryInATable() {
        String key = "0xf2ee751874780505dcbe9413b6d6fa8b";
        rig.run(
                "CREATE TABLE t (k blob PRIMARY KEY, v blob)",
                "CREATE MATERIALIZED VIEW w AS SELECT * FROM t WHERE k IS NOT NULL AND v IS NOT NULL PRIMARY KEY (v, k)",
                "INSERT INTO t (k, v) VALUES (" + key + ", 0x)");
        assertThat(rig.rows("SELECT * FROM t")).containsExactly(key + " | 0x");
        assertThat(rig.rows("SELECT * FROM w")).containsExactly("0x | " + key);
        assertRefused("INSERT INTO t (k, v) VALUES (0x01, " + key + ")", "reserved");
    }

    @Test
    void aLiteralStopsGrowingAtTheLimit() {
        rig.run("CREATE TABLE t (k int PRIMARY KEY, v blob)");
        rig.session.execute("INSERT INTO t (k, v) VALUES (1, ?)", (Object) new byte[4 << 20]);
        assertRefused(
                "SELECT [" + String.join(",", Collections.nCopies(5000, "to_json(v)")) + "] FROM t",
                "limit of 16777216 bytes");
    }

    @Test
    void aColumnOfAResultHasItsDeclaredType() {
        rig.run("CREATE TABLE t (k int PRIMARY KEY, a list<int>, b frozen<list<int>>)");
        assertThat(rig.session.execute("SELECT a, b FROM t").columns())
                .extracting(column -> column.type().toString())
                .containsExactly("list<int>", "frozen<list<int>>");
    }
}
