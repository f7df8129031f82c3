package io.varve.server;

import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.INVALID;
import static com.datastax.oss.protocol.internal.request.query.QueryOptions.NO_NOW_IN_SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.error.Unavailable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each pattern has a sign for each level: ANY, ONE, TWO, THREE, QUORUM, ALL, LOCAL_QUORUM, EACH_QUORUM, SERIAL,
 * LOCAL_SERIAL and LOCAL_ONE. A dot is a result, {@code i} an invalid query and {@code u} an unavailable error.
 */
class ConsistencyTest {
    private static final int ONE = 1;
    private static final int SERIAL = 8;
    private static final String INSERT = "INSERT INTO t (k, c) VALUES (1, 1)";
    private static Rig rig;
    private static Wire wire;

    @BeforeAll
    static void start(@TempDir Path folder) {
        rig = new Rig(folder);
        String topology = " WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': %s}";
        rig.run("CREATE KEYSPACE one" + topology.formatted(1), "CREATE KEYSPACE three" + topology.formatted(3));
        for (String keyspace : List.of("ks", "one", "three")) {
            rig.run(
                    "USE " + keyspace,
                    "CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c))",
                    "INSERT INTO t (k, c) VALUES (1, 1)",
                    "CREATE INDEX ON t (v)",
                    "CREATE TABLE s (k int PRIMARY KEY, e vector<float, 2>)",
                    "CREATE INDEX ON s (e) USING 'sai'",
                    "CREATE TABLE n (k int PRIMARY KEY, c counter)");
        }
        wire = rig.wire();
        wire.ask("USE ks");
    }

    @AfterAll
    static void stop() {
        wire.close();
        rig.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            i.uu....... | -1  | SELECT * FROM t WHERE k = 1
            i.uu....... | -1  | SELECT * FROM t
            i.uu....... | -1  | SELECT * FROM t WHERE v = 'a'
            i.uu....ii. | -1  | SELECT * FROM t WHERE k IN (1, 2)
            i.uu....... | 100 | SELECT * FROM t WHERE k IN (1, 2)
            i.uu....ii. | 100 | SELECT * FROM t WHERE k IN (1, 2) LIMIT 100
            i.uu....... | -1  | SELECT * FROM t WHERE k IN (1, 1)
            i.uu....... | -1  | SELECT count(*) FROM t WHERE k IN (1, 2)
            i.......ii. | -1  | SELECT * FROM s ORDER BY e ANN OF [1, 1] LIMIT 1
            i.uu....... | -1  | SELECT * FROM system.local
            ..uu....ii. | -1  | INSERT INTO t (k, c) VALUES (1, 1)
            ..uu...iii. | -1  | UPDATE t SET v = 'a' WHERE k = 1 AND c = 1 IF EXISTS
            ..uu....ii. | -1  | UPDATE one.t SET v = 'a' WHERE k = 1 AND c = 1 IF EXISTS
            i.uu....ii. | -1  | UPDATE n SET c = c + 1 WHERE k = 1
            i.uu....ii. | -1  | DELETE FROM n WHERE k = 1
            ........... | -1  | BEGIN BATCH APPLY BATCH
            ..uu....... | -1  | BEGIN BATCH INSERT INTO t (k, c) VALUES (1, 1) APPLY BATCH
            ..uu...iii. | -1  | BEGIN BATCH UPDATE t SET v = 'a' WHERE k = 1 AND c = 1 IF EXISTS APPLY BATCH
            ..uu....... | -1  | BEGIN COUNTER BATCH UPDATE n SET c = c + 1 WHERE k = 1 APPLY BATCH
            ........... | -1  | USE ks
            ........... | -1  | DESCRIBE KEYSPACES
            ........... | -1  | CREATE TABLE IF NOT EXISTS n (k int PRIMARY KEY, c counter)
            """)
    void eachLevelIsAnsweredAsByCassandraWithOneReplica(String recorded, int pageSize, String statement) {
        assertThat(pattern(level -> query(statement, level, SERIAL, pageSize))).isEqualTo(recorded);
    }

    @Test
    void theNodeStandsForAllReplicasThatAKeyspaceDeclares() {
        assertThat(pattern(level -> query("SELECT * FROM three.t", level, SERIAL, -1)))
                .isEqualTo("i..........");
        assertThat(pattern(level -> query("DELETE FROM three.t WHERE k = 2 AND c = 2 IF EXISTS", level, SERIAL, -1)))
                .isEqualTo("........ii.");
        var unavailable = (Unavailable) wire.ask(query("INSERT INTO t (k, c) VALUES (9, 9)", 3, SERIAL, -1));
        assertThat(List.of(unavailable.consistencyLevel, unavailable.required, unavailable.alive))
                .containsExactly(3, 3, 1);
        assertThat(rig.run().execute("SELECT * FROM t WHERE k = 9")).isEmpty();
    }

    @Test
    void theSerialConsistencyMattersOnlyToAWriteWithIf() {
        assertThat(pattern(serial -> query(INSERT, ONE, serial, -1))).isEqualTo("...........");
        assertThat(pattern(serial -> query(INSERT + " IF NOT EXISTS", ONE, serial, -1)))
                .isEqualTo("iiiiiiii..i");
        assertThat(pattern(serial -> batch(INSERT + " IF NOT EXISTS", ONE, serial)))
                .isEqualTo("iiiiiiii..i");
    }

    @Test
    void aBatchMessageHasTheRulesOfABatchStatement() {
        assertThat(pattern(level -> batch(INSERT, level, SERIAL))).isEqualTo("..uu.......");
    }

    private static String pattern(IntFunction<Message> request) {
        var signs = new StringBuilder();
        for (int level = 0; level <= 10; level++) {
            Message answer = wire.ask(request.apply(level));
            if (answer instanceof Error error) {
                signs.append(error instanceof Unavailable ? "u" : error.code == INVALID ? "i" : error.message);
            } else {
                signs.append('.');
            }
        }
        return signs.toString();
    }

    private static Query query(String statement, int level, int serial, int pageSize) {
        return new Query(
                statement,
                new QueryOptions(
                        level,
                        List.of(),
                        Map.of(),
                        false,
                        pageSize,
                        null,
                        serial,
                        Wire.NO_TIMESTAMP,
                        null,
                        NO_NOW_IN_SECONDS));
    }

    private static Batch batch(String write, int level, int serial) {
        return new Batch(
                (byte) 0,
                List.of(write),
                List.of(List.of()),
                level,
                serial,
                Wire.NO_TIMESTAMP,
                null,
                NO_NOW_IN_SECONDS);
    }
}
