package io.varve.server;

import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.CONFIG_ERROR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.INVALID;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.SERVER_ERROR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.SYNTAX_ERROR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.UNAUTHORIZED;
import static io.varve.server.Wire.NO_TIMESTAMP;
import static io.varve.server.Wire.assertError;
import static io.varve.server.Wire.options;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Options;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Register;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.response.error.AlreadyExists;
import com.datastax.oss.protocol.internal.response.error.FunctionFailure;
import com.datastax.oss.protocol.internal.response.error.Unprepared;
import com.datastax.oss.protocol.internal.response.event.SchemaChangeEvent;
import com.datastax.oss.protocol.internal.response.result.ColumnSpec;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.Rows;
import com.datastax.oss.protocol.internal.response.result.SchemaChange;
import com.datastax.oss.protocol.internal.response.result.SetKeyspace;
import io.varve.Type;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What statements are answered with, frame by frame. */
class StatementsTest {
    private Rig rig;
    private Wire wire;

    @BeforeEach
    void start(@TempDir Path folder) {
        rig = new Rig(folder);
        rig.run(
                "CREATE TABLE t (a int, b int, v text, PRIMARY KEY ((a, b)))",
                "INSERT INTO t (a, b, v) VALUES (1, 1, 'x')",
                "INSERT INTO t (a, b, v) VALUES (2, 2, 'y')");
        wire = rig.wire();
    }

    @AfterEach
    void stop() {
        wire.close();
        rig.close();
    }

    @Test
    void errorsHaveCassandrasCodes() {
        assertError(wire.ask("SELEC"), SYNTAX_ERROR, "SELEC");
        assertError(wire.ask("SELECT * FROM ks.none"), INVALID, "none");
        assertError(wire.ask("CREATE KEYSPACE k WITH replication = {'class': 'Odd'}"), CONFIG_ERROR, "replication");
        var exists = (AlreadyExists) wire.ask("CREATE TABLE ks.t (k int PRIMARY KEY)");
        assertThat(List.of(exists.keyspace, exists.table)).containsExactly("ks", "t");
        var failure = (FunctionFailure) wire.ask("SELECT a / 0 FROM ks.t");
        assertThat(failure.keyspace + "." + failure.function + failure.argTypes).isEqualTo("system._divide[int, int]");
        assertThat(wire.ask("SELECT v FROM ks.t WHERE a = 1 AND b = fromJson('[]')"))
                .isInstanceOf(FunctionFailure.class);
        assertError(wire.ask("DROP TABLE system.local"), UNAUTHORIZED, "cannot be changed");
        assertThat(rig.warnings).isEmpty();
        rig.cql.close();
        assertError(wire.ask("SELECT * FROM ks.t"), SERVER_ERROR, "closed");
        assertThat(rig.warnings).singleElement().asString().contains("closed");
    }

    @Test
    void prepareDescribesMarkersKeysAndColumns() {
        Prepared select = prepare("SELECT v FROM ks.t WHERE b = :second AND a = ?");
        assertThat(names(select.variablesMetadata.columnSpecs)).containsExactly("t.second", "t.a");
        assertThat(select.variablesMetadata.pkIndices).containsExactly(1, 0);
        assertThat(names(select.resultMetadata.columnSpecs)).containsExactly("t.v");
        rig.run("CREATE TABLE u (k int PRIMARY KEY)");
        Prepared batch = prepare(
                "BEGIN BATCH DELETE FROM ks.u WHERE k = ?; DELETE FROM ks.t WHERE a = 1 AND b = ?; APPLY BATCH");
        assertThat(names(batch.variablesMetadata.columnSpecs)).containsExactly("u.k", "t.b");
        assertThat(batch.resultMetadata.columnCount).isZero();
        assertThat(batch.variablesMetadata.pkIndices).isNull();
        assertThat(prepare("SELECT v FROM ks.t WHERE b IN (?) AND a = (int) ?").variablesMetadata.pkIndices)
                .containsExactly(1, 0);
        String onOneTable = "BEGIN BATCH DELETE FROM ks.u WHERE k = ?; DELETE FROM ks.u WHERE k = 1; APPLY BATCH";
        assertThat(prepare(onOneTable).variablesMetadata.pkIndices).containsExactly(0);
    }

    @Test
    void theKeyspaceBelongsToTheConnectionAndToAnIdOnlyIfItMatters() {
        rig.run(
                "CREATE KEYSPACE other" + Rig.REPLICATION,
                "CREATE TABLE other.t (a int, b int, v text, PRIMARY KEY (a, b))");
        var bound =
                new Query("SELECT v FROM t WHERE a = 1 AND b = ?", options(false, -1, null, NO_TIMESTAMP, number(1)));
        byte[] qualified = prepare("SELECT v FROM ks.t").preparedQueryId;
        assertThat(((SetKeyspace) wire.ask("USE ks")).keyspace).isEqualTo("ks");
        Prepared inKs = prepare("SELECT v FROM t");
        assertThat(((Rows) wire.ask(bound)).getData()).hasSize(1);
        try (Wire second = rig.wire()) {
            assertError(second.ask(bound), INVALID, "no keyspace");
            second.ask(new Execute(prepare("USE other").preparedQueryId, options(false, -1, null, NO_TIMESTAMP)));
            assertThat(((Rows) second.ask(bound)).getData()).isEmpty();
        }
        assertThat(wire.texts("SELECT v FROM t")).hasSize(2);
        wire.ask("USE other");
        assertThat(((Rows) execute(inKs)).getData()).hasSize(2);
        assertThat(prepare("SELECT v FROM t").preparedQueryId).isNotEqualTo(inKs.preparedQueryId);
        assertThat(prepare("SELECT v FROM ks.t").preparedQueryId).isEqualTo(qualified);
    }

    @Test
    void columnsAreLeftOutOnlyWhileTheClientMustKnowThem() {
        Prepared named = prepare("SELECT v FROM ks.t");
        Prepared star = prepare("SELECT * FROM ks.t");
        assertThat(described(execute(named))).isEmpty();
        assertThat(described(execute(star))).hasSize(3);

        rig.run("ALTER TABLE t ADD w int");
        assertThat(described(execute(named))).isEmpty();
        assertThat(((Unprepared) execute(star)).id).isEqualTo(star.preparedQueryId);
        assertThat(prepare("SELECT * FROM ks.t").preparedQueryId).isEqualTo(star.preparedQueryId);
        assertThat(described(execute(star))).hasSize(4);

        rig.run("DROP TABLE t");
        assertError(execute(named), INVALID, "no table");
        rig.run("CREATE TABLE t (v int PRIMARY KEY)");
        assertThat(execute(named)).isInstanceOf(Unprepared.class);
        prepare("SELECT v FROM ks.t");
        prepare("SELECT v FROM ks.t");
        assertThat(described(execute(named))).containsExactly("t.v");
    }

    @Test
    void eachConnectionThatSkipsMetadataMustPrepareChangedColumnsItself() {
        var select = new Prepare("SELECT * FROM ks.t");
        var star = (Prepared) wire.ask(select);
        try (Wire other = rig.wire()) {
            rig.run("ALTER TABLE t ADD w int");
            other.ask(select);
            assertThat(execute(star)).isInstanceOf(Unprepared.class);
            var described = new Execute(star.preparedQueryId, options(false, -1, null, NO_TIMESTAMP));
            assertThat(described(wire.ask(described))).hasSize(4);
            wire.ask(select);
            assertThat(described(execute(star))).hasSize(4);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void gocqlsIdFromBeforeAnAlterStaysUnpreparedAlsoAfterARestart(boolean named) {
        connectAsGocql(named);
        Prepared old = prepare("SELECT * FROM ks.t");
        assertThat(described(execute(old))).isEmpty();
        rig.run("ALTER TABLE t ADD w int");
        Prepared fresh = prepare("SELECT * FROM ks.t");
        assertThat(execute(old)).isInstanceOf(Unprepared.class);

        rig.restart();
        connectAsGocql(named);
        assertThat(prepare("SELECT * FROM ks.t").preparedQueryId).isEqualTo(fresh.preparedQueryId);
        assertThat(execute(old)).isInstanceOf(Unprepared.class);
        assertThat(execute(fresh)).isInstanceOf(Rows.class);
    }

    @Test
    void aLargeBatchIsAnsweredWithAWarningAndATraceId() {
        String insert = "INSERT INTO ks.t (a, b, v) VALUES (%s, 0, '" + "x".repeat(3000) + "');";
        var batch = new Query("BEGIN BATCH " + insert.formatted(1) + insert.formatted(2) + " APPLY BATCH");
        Frame answer = wire.send(Wire.encode(Frame.forRequest(4, 1, true, Map.of(), batch)))
                .receive();
        assertThat(answer.warnings).singleElement().asString().contains("Cassandra warns");
        assertThat(wire.texts("SELECT request FROM system_traces.sessions WHERE session_id = " + answer.tracingId))
                .containsExactly("Execute CQL3 query");
    }

    @Test
    void anAggregateIsWarnedOfOnlyOverSeveralPartitions() {
        assertThat(List.of("", " WHERE a IN (1, 2) AND b = 1", " WHERE a = 1 AND b = 1"))
                .map(where -> wire.send(Wire.encode(1, new Query("SELECT count(*) FROM ks.t" + where)))
                        .receive()
                        .warnings
                        .size())
                .containsExactly(1, 1, 0);
    }

    @Test
    void theTraceOfARefusedRequestSaysWhy() {
        Frame answer = wire.send(Wire.encode(Frame.forRequest(4, 1, true, Map.of(), new Prepare("SELEC"))))
                .receive();
        assertError(answer.message, SYNTAX_ERROR, "SELEC");
        assertThat(wire.texts("SELECT activity FROM system_traces.events WHERE session_id = " + answer.tracingId))
                .last()
                .asString()
                .startsWith("Refused: ");
    }

    @Test
    void aChangedMarkerUnpreparesAWriteInABatchToo() {
        byte[] id = prepare("DELETE FROM ks.t WHERE a = ? AND b = 1").preparedQueryId;
        rig.run("DROP TABLE t", "CREATE TABLE t (a float, b int, PRIMARY KEY (a, b))");
        var batch = new Batch((byte) 0, List.of(id), List.of(List.of(number(1))), 1, 8, 1, null, Integer.MIN_VALUE);
        assertThat(((Unprepared) wire.ask(batch)).id).isEqualTo(id);
    }

    @Test
    void aSmallBatchCannotRepeatALargeLiteralWithoutLimit() {
        rig.run("CREATE TABLE large (k int PRIMARY KEY, v text)");
        Object id = prepare("UPDATE ks.large SET v = '" + "x".repeat(1_000_000) + "' WHERE k = ?").preparedQueryId;
        var batch = new Batch(
                (byte) 0,
                Collections.nCopies(70, id),
                Collections.nCopies(70, List.of(number(1))),
                1,
                8,
                1,
                null,
                Integer.MIN_VALUE);
        assertError(wire.ask(batch), INVALID, "the server's limit");
    }

    @Test
    void theCacheForgetsWhatWasUsedLongestAgo() {
        Prepared first = prepare("SELECT a FROM ks.t");
        Prepared second = prepare("SELECT b FROM ks.t");
        for (int mebi = 0; mebi < 8; mebi++) {
            execute(first);
            String text = "SELECT v FROM ks.t LIMIT " + (mebi + 1);
            prepare(text + " ".repeat((1 << 20) - text.length()));
        }
        assertThat(execute(first)).isInstanceOf(Rows.class);
        assertThat(execute(second)).isInstanceOf(Unprepared.class);
        assertError(wire.ask(new Prepare("SELECT a FROM ks.t" + " ".repeat(1 << 20))), INVALID, "at most 1048576");
    }

    @Test
    void aForgedPagingStateIsRefused() {
        String query = "SELECT v FROM ks.t";
        ByteBuffer state = ((Rows) page(query, null)).getMetadata().pagingState;
        for (int i = 0; i < state.remaining(); i++) {
            ByteBuffer forged = ByteBuffer.allocate(state.remaining()).put(state.duplicate());
            assertError(page(query, forged.put(i, (byte) ~forged.get(i)).flip()), INVALID, "paging state");
            assertError(page(query, state.slice(state.position(), i)), INVALID, "paging state");
        }
        assertError(page("SELECT a FROM ks.t", state), INVALID, "paging state");
        assertThat(((Rows) page(query, state)).getData()).hasSize(1);
    }

    @Test
    void changesOfSchemaGoToThoseWhoRegistered() {
        try (Wire listening = rig.wire();
                Wire deaf = rig.wire()) {
            listening.ask(new Register(List.of("SCHEMA_CHANGE", "STATUS_CHANGE")));
            deaf.ask(new Register(List.of("TOPOLOGY_CHANGE")));
            wire.ask("CREATE TABLE IF NOT EXISTS ks.t (k int PRIMARY KEY)");
            for (List<String> step : List.of(
                    List.of("CREATE TYPE ks.p (x int)", "CREATED TYPE ks p"),
                    List.of("CREATE INDEX ON ks.t (v)", "UPDATED TABLE ks t"),
                    List.of("DROP KEYSPACE ks", "DROPPED KEYSPACE ks null"))) {
                var result = (SchemaChange) wire.ask(step.get(0));
                Frame pushed = listening.receive();
                var event = (SchemaChangeEvent) pushed.message;
                assertThat(pushed.streamId).isEqualTo(-1);
                assertThat(String.join(" ", result.changeType, result.target, result.keyspace, result.object))
                        .isEqualTo(String.join(" ", event.changeType, event.target, event.keyspace, event.object))
                        .isEqualTo(step.get(1));
            }
            deaf.assertWorks();
        }
    }

    @Test
    void changesMadeInProcessAreEventsToo() {
        wire.ask(new Register(List.of("SCHEMA_CHANGE")));
        rig.run("CREATE TYPE \"Odd\" (x int)");
        assertThat(nextEvent()).isEqualTo("CREATED TYPE ks Odd");
        rig.run("ALTER TABLE t ADD w int");
        assertThat(nextEvent()).isEqualTo("UPDATED TABLE ks t");
        rig.cql.store().keyspace("ks").family("Users", Type.UTF8, Type.UTF8, Type.UTF8);
        assertThat(nextEvent()).isEqualTo("CREATED TABLE ks Users");
        rig.run("CREATE MATERIALIZED VIEW by_v AS SELECT * FROM t"
                + " WHERE v IS NOT NULL AND a IS NOT NULL AND b IS NOT NULL PRIMARY KEY (v, a, b)");
        assertThat(nextEvent()).isEqualTo("CREATED TABLE ks by_v");
        rig.run("ALTER TABLE t ADD x int");
        assertThat(List.of(nextEvent(), nextEvent())).containsExactly("UPDATED TABLE ks t", "UPDATED TABLE ks by_v");
        rig.run("DROP MATERIALIZED VIEW by_v");
        assertThat(nextEvent()).isEqualTo("DROPPED TABLE ks by_v");
    }

    private void connectAsGocql(boolean named) {
        wire.close();
        wire = new Wire(rig.server.address());
        if (named) {
            wire.ask(new Startup(Map.of("DRIVER_NAME", "Apache Cassandra GoCQL Driver")));
        } else {
            wire.ask(Options.INSTANCE);
            wire.start();
        }
    }

    private String nextEvent() {
        var event = (SchemaChangeEvent) wire.receive().message;
        return String.join(" ", event.changeType, event.target, event.keyspace, event.object);
    }

    private Prepared prepare(String statement) {
        return (Prepared) wire.ask(new Prepare(statement));
    }

    private Message execute(Prepared statement) {
        return wire.ask(new Execute(statement.preparedQueryId, options(true, -1, null, NO_TIMESTAMP)));
    }

    private Message page(String query, ByteBuffer state) {
        return wire.ask(new Query(query, options(false, 1, state, NO_TIMESTAMP)));
    }

    private static List<String> described(Message rows) {
        return names(((Rows) rows).getMetadata().columnSpecs);
    }

    private static List<String> names(List<ColumnSpec> columns) {
        return columns.stream().map(each -> each.tableName + "." + each.name).toList();
    }

    private static ByteBuffer number(int value) {
        return ByteBuffer.allocate(4).putInt(0, value);
    }
}
