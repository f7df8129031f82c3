package io.varve.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Type;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What CQL offers so that a server can answer as Cassandra does. */
class ServerSupportTest extends WithRig {
    private static final String TABLE = "CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c))";

    @Test
    void aStatementMayHaveAKeyspaceOfItsOwn() {
        rig.cql.store().keyspace("Other").family("t", Type.UTF8, Type.UTF8, Type.UTF8);
        assertThat(rig.session.prepareIn("Other", "SELECT * FROM t").columns())
                .allMatch(column -> column.keyspace().equals("Other"));
        assertThat(rig.session.keyspace()).contains("ks");
        assertThatThrownBy(() -> rig.session.prepareIn("none", "SELECT * FROM system.local"))
                .hasMessageContaining("no keyspace none");
    }

    /** The sizes are those that Cassandra 5.0.9 reports for the same batches. */
    @ParameterizedTest
    @CsvSource({"2, 2600, 2, 5348", "2, 25000, 2, 50148", "200, 10, 2, 11058", "200, 1, 200, 15000"})
    void aLargeBatchIsWarnedOfWithAboutCassandrasSize(int rows, int chars, int partitions, int bytes) {
        rig.run(TABLE);
        List<String> warnings = batch(BatchType.LOGGED, rows, chars, partitions);
        assertThat(warnings).singleElement().asString().endsWith("Cassandra warns of one of over 5120");
        var size = Pattern.compile("about (\\d+)").matcher(warnings.get(0)).results();
        assertThat(Integer.parseInt(size.findFirst().orElseThrow().group(1)))
                .isCloseTo(bytes, Percentage.withPercentage(10));
    }

    @Test
    void onlyABatchOverSeveralPartitionsIsWarnedOfAndItIsStillWritten() {
        rig.run(TABLE);
        assertThat(batch(BatchType.LOGGED, 2, 40_000, 1)).isEmpty();
        assertThat(batch(BatchType.LOGGED, 2, 2400, 2)).isEmpty();
        assertThat(batch(BatchType.LOGGED, 11, 1, 11)).isEmpty();
        assertThat(batch(BatchType.UNLOGGED, 10, 1, 10)).isEmpty();
        assertThat(batch(BatchType.UNLOGGED, 11, 1, 11))
                .singleElement()
                .asString()
                .contains("covering 11");
        assertThat(batch(BatchType.LOGGED, 2, 26_000, 2))
                .singleElement()
                .asString()
                .contains("refuses");
        assertThat(rig.session
                        .execute("SELECT v FROM t WHERE k = 1 AND c = 1")
                        .first()
                        .orElseThrow()
                        .get(0))
                .isEqualTo("x".repeat(26_000));
    }

    /** The names are those that Cassandra 5.0.9 gives. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT floor(at, ?), [k, ?], m[?] FROM t | [selection] [selection] key(m)
            DELETE s[?] FROM t WHERE k = 1 IF s CONTAINS ? AND m CONTAINS KEY ? | value(s) value(s) key(m)
            """)
    void markersHaveCassandrasNames(String statement, String names) {
        rig.run("CREATE TABLE t (k int PRIMARY KEY, at timestamp, s set<int>, m map<int, int>)");
        assertThat(rig.session.prepare(statement).markers())
                .extracting(ColumnSpec::name)
                .containsExactly(names.split(" "));
    }

    @Test
    void theChoicesOfAConditionOrAFilterMayBeNullOrUnset() {
        rig.run(TABLE, "INSERT INTO t (k, c) VALUES (1, 1)");
        String update = "UPDATE t SET v = 'a' WHERE k = 1 AND c = 1 IF v IN ";
        assertThat(rig.session.execute(update + "(?, ?)", Cql.UNSET, "").wasApplied())
                .isFalse();
        ByteBuffer listOfNull = ByteBuffer.allocate(8).putInt(0, 1).putInt(4, -1);
        assertThat(rig.session.execute(update + "?", listOfNull).wasApplied()).isTrue();
        assertThat(rig.session.execute(update + "(?, ?)", Cql.UNSET, "a").wasApplied())
                .isTrue();
        assertThat(rig.rows("SELECT c FROM t WHERE v IN ? ALLOW FILTERING", Arrays.asList(null, "a")))
                .containsExactly("1");
        assertThatThrownBy(() -> rig.rows("SELECT c FROM t WHERE k IN ?", Arrays.asList(null, 1)))
                .hasMessageContaining("k cannot be null");
        assertThatThrownBy(() -> rig.rows("SELECT c FROM t WHERE k IN (1, ?)", Cql.UNSET))
                .hasMessageContaining("k cannot be left unset");
    }

    @Test
    void aBoundMayBeLongerThanAnyClusteringValue() {
        rig.run("CREATE TABLE t (k int, c text, v int, PRIMARY KEY (k, c))");
        Prepared insert = rig.session.prepare("INSERT INTO t (k, c, v) VALUES (1, ?, ?)");
        insert.execute("x".repeat(65_000), 1);
        insert.execute("y", 2);
        String tooLong = "x".repeat(66_000);
        assertThat(rig.rows("SELECT v FROM t WHERE k = 1 AND c = ?", tooLong)).isEmpty();
        assertThat(rig.rows("SELECT v FROM t WHERE k = 1 AND c < ?", tooLong)).containsExactly("1");
        rig.session.execute("DELETE FROM t WHERE k = 1 AND c >= ?", tooLong);
        assertThat(rig.rows("SELECT v FROM t")).containsExactly("1");
        assertThatThrownBy(() -> rig.session.execute("DELETE FROM t WHERE k = 1 AND c = ?", tooLong))
                .hasMessageContaining("65535");
    }

    @Test
    void aTableIsDescribedWithTheColumnsThatAreNotFrozenLast() {
        rig.run(
                "CREATE TABLE t (k int, c int, a list<int> static, b int static, d set<int>, e int, PRIMARY KEY (k, c))");
        assertThat(rig.rows("DESCRIBE TABLE t").get(0)).containsSubsequence("b int", "a list", "e int", "d set");
    }

    @Test
    void theClusterIsDescribedWithItsRingOnceAKeyspaceIsChosen() {
        assertThat(rig.cql.session().execute("DESCRIBE CLUSTER").columns()).hasSize(3);
        assertThat(rig.session
                        .execute("DESCRIBE CLUSTER")
                        .first()
                        .orElseThrow()
                        .getValues()
                        .get("range_ownership"))
                .asString()
                .startsWith("{0=[/127.0.0.1:");
    }

    @Test
    void onlyTheLatestTracesAndAFewShortEventsOfEachAreKept() {
        Trace last = null;
        for (int i = 0; i < 1005; i++) {
            last = rig.session.trace("request " + i, InetAddress.getLoopbackAddress());
            last.finish();
        }
        for (int i = 0; i < 20; i++) {
            last.event("step " + i);
        }
        last.parameter("query", "x".repeat(5000));
        last.finish();
        assertThat(rig.rows("SELECT request FROM system_traces.sessions"))
                .hasSize(1000)
                .contains("'request 5'")
                .doesNotContain("'request 4'");
        assertThat(rig.rows("SELECT activity FROM system_traces.events WHERE session_id = ?", last.id()))
                .hasSize(16)
                .startsWith("'step 0'", "'step 1'")
                .endsWith("'step 14'", "'step 19'");
        assertThat(rig.rows("SELECT parameters FROM system_traces.sessions WHERE session_id = ?", last.id()))
                .containsExactly("{'query': '" + "x".repeat(1000) + "...'}");
    }

    @Test
    void aStoredKeyspaceCalledSystemTracesStaysUsable() {
        rig.cql.store().keyspace("system_traces").family("mine", Type.UTF8, Type.UTF8, Type.UTF8);
        rig.restart();
        rig.run("CREATE TABLE system_traces.sessions (k int PRIMARY KEY)");
        rig.run("INSERT INTO system_traces.sessions (k) VALUES (1)");
        assertThat(rig.rows("SELECT * FROM system_traces.sessions")).containsExactly("1");
        rig.run("DROP KEYSPACE system_traces");
        assertThat(rig.rows("SELECT duration FROM system_traces.sessions")).isEmpty();
        assertThatThrownBy(() -> rig.run("DROP KEYSPACE system_traces")).isInstanceOf(UnauthorizedException.class);
    }

    private List<String> batch(BatchType type, int rows, int chars, int partitions) {
        Prepared insert = rig.session.prepare("INSERT INTO t (k, c, v) VALUES (?, ?, ?)");
        List<Request> writes = IntStream.range(0, rows)
                .mapToObj(i -> insert.bind(i % partitions, i, "x".repeat(chars)))
                .toList();
        return rig.session.batch(type, writes).execute().warnings();
    }
}
