package io.varve.server;

import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.CONNECTION_POOL_LOCAL_SIZE;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.PROTOCOL_COMPRESSION;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.PROTOCOL_VERSION;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.REPREPARE_ENABLED;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DefaultProtocolVersion;
import com.datastax.oss.driver.api.core.config.ProgrammaticDriverConfigLoaderBuilder;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.QueryTrace;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.TraceEvent;
import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import com.datastax.oss.driver.api.core.metadata.schema.ClusteringOrder;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.SchemaChangeListenerBase;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class JavaDriverTest {
    private Rig rig;

    @BeforeEach
    void start(@TempDir Path folder) {
        rig = new Rig(folder);
        rig.run("CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC)");
    }

    @AfterEach
    void stop() {
        rig.close();
        assertThat(rig.warnings).isEmpty();
    }

    @Test
    void theDriverConnectsWithItsDefaultsAndReadsTheMetadata() {
        rig.run(
                "CREATE TYPE point (x int, y int)",
                "CREATE TABLE u (a int, b text, c int, p frozen<point>, s set<text> static, PRIMARY KEY ((a, b), c))"
                        + " WITH default_time_to_live = 60",
                "CREATE INDEX by_v ON t (v)",
                "CREATE MATERIALIZED VIEW w AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k)");
        try (CqlSession session = CqlSession.builder()
                .addContactPoint(rig.server.address())
                .withLocalDatacenter(Server.DATACENTER)
                .build()) {
            assertThat(session.getContext().getProtocolVersion()).isEqualTo(DefaultProtocolVersion.V5);
            assertThat(session.getMetadata().getNodes()).hasSize(1);
            assertThat(session.checkSchemaAgreement()).isTrue();
            KeyspaceMetadata keyspace = session.getMetadata().getKeyspace("ks").orElseThrow();
            TableMetadata table = keyspace.getTable("t").orElseThrow();
            assertThat(table.getClusteringColumns().values()).containsExactly(ClusteringOrder.DESC);
            assertThat(table.getIndex("by_v").orElseThrow().getTarget()).isEqualTo("v");
            assertThat(keyspace.getView("w").orElseThrow().getBaseTable()).isEqualTo(table.getName());
            TableMetadata other = keyspace.getTable("u").orElseThrow();
            assertThat(other.getPartitionKey())
                    .map(column -> column.getName().asInternal())
                    .containsExactly("a", "b");
            assertThat(other.getColumn("s").orElseThrow().isStatic()).isTrue();
            assertThat(other.getColumn("p").orElseThrow().getType())
                    .isEqualTo(keyspace.getUserDefinedType("point").orElseThrow());
            assertThat(other.getOptions()).containsEntry(CqlIdentifier.fromCql("default_time_to_live"), 60);

            TokenMap tokens = session.getMetadata().getTokenMap().orElseThrow();
            ByteBuffer key = session.prepare("SELECT * FROM ks.u WHERE b = ? AND a = ?")
                    .bind("x", 1)
                    .getRoutingKey();
            session.execute("INSERT INTO ks.u (a, b, c) VALUES (1, 'x', 1)");
            assertThat(session.execute("SELECT token(a, b) FROM ks.u").one().getToken(0))
                    .isEqualTo(tokens.newToken(key));
            assertThat(tokens.getReplicas("ks", key)).hasSize(1);
        }
    }

    @Test
    void theDriverBindsNamedNullAndUnsetValues() {
        try (CqlSession session = rig.connect()) {
            String insert = "INSERT INTO t (k, c, v) VALUES (:k, :k, :v)";
            session.execute(insert, Map.of("v", "named", "k", 1, "spare", 0));
            PreparedStatement prepared = session.prepare(insert);
            session.execute(prepared.bind().setInt("k", 1));
            assertThat(values(session)).containsExactly("named");
            session.execute(prepared.bind().setInt("k", 1).setToNull("v"));
            assertThat(values(session)).containsExactly((String) null);

            CqlDuration span = CqlDuration.from("1mo2d3s");
            assertThat(session.execute(session.prepare("SELECT (duration) ? FROM t")
                                    .bind(span))
                            .one()
                            .getCqlDuration(0))
                    .isEqualTo(span);
        }
    }

    @Test
    void theDriverFetchesATrace() {
        rig.run("INSERT INTO t (k, c) VALUES (1, 1)");
        try (CqlSession session = rig.connect()) {
            QueryTrace trace = session.execute(
                            session.prepare("SELECT * FROM t").bind().setTracing(true))
                    .getExecutionInfo()
                    .getQueryTrace();
            assertThat(trace.getRequestType()).isEqualTo("Execute CQL3 prepared query");
            assertThat(trace.getCoordinatorAddress()).isEqualTo(rig.server.address());
            assertThat(trace.getParameters())
                    .containsEntry("query", "SELECT * FROM t")
                    .containsEntry("consistency_level", "LOCAL_ONE");
            assertThat(trace.getEvents())
                    .map(TraceEvent::getActivity)
                    .last()
                    .asString()
                    .startsWith("Read 1 rows");
            assertThat(trace.getEvents())
                    .map(TraceEvent::getSourceElapsedMicros)
                    .isSorted()
                    .allMatch(micros -> micros <= trace.getDurationMicros());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"V4", "V5"})
    void twoDriversThatShareAStatementBothSeeANewColumn(String version) {
        rig.run("INSERT INTO t (k, c, v) VALUES (1, 1, 'x')");
        UnaryOperator<ProgrammaticDriverConfigLoaderBuilder> pooled =
                settings -> settings.withString(PROTOCOL_VERSION, version).withInt(CONNECTION_POOL_LOCAL_SIZE, 3);
        try (CqlSession first = rig.driver(pooled).build();
                CqlSession second = rig.driver(pooled).build()) {
            Map<CqlSession, PreparedStatement> selects =
                    Map.of(first, first.prepare("SELECT * FROM ks.t"), second, second.prepare("SELECT * FROM ks.t"));
            rig.run("ALTER TABLE t ADD a int");
            selects.forEach((session, select) -> assertThat(Stream.generate(
                                    () -> session.executeAsync(select.bind()).toCompletableFuture())
                            .limit(20)
                            .toList())
                    .map(answer -> answer.join().one().getFormattedContents())
                    .containsOnly("[k:1, c:1, a:NULL, v:'x']"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"V4", "V5"})
    void theDriverRunsBatchesAndPagesWithLz4(String version) {
        try (CqlSession session = rig.driver(settings ->
                        settings.withString(PROTOCOL_COMPRESSION, "lz4").withString(PROTOCOL_VERSION, version))
                .withKeyspace("ks")
                .build()) {
            PreparedStatement insert = session.prepare("INSERT INTO t (k, c, v) VALUES (1, ?, ?)");
            var batch = BatchStatement.builder(BatchType.LOGGED).setQueryTimestamp(42);
            for (int c = 0; c < 25; c++) {
                batch.addStatement(insert.bind(c, "v".repeat(200) + c));
            }
            session.execute(
                    batch.addStatement(SimpleStatement.newInstance("UPDATE t SET v = ? WHERE k = 1 AND c = 25", "x"))
                            .build());
            ResultSet rows = session.execute(
                    session.prepare("SELECT c, v, writetime(v) FROM t").bind().setPageSize(10));
            assertThat(rows.getAvailableWithoutFetching()).isEqualTo(10);
            List<Row> all = rows.all();
            assertThat(all).hasSize(26).allMatch(row -> row.getLong(2) == 42);
            assertThat(all.get(25).getString(1)).isEqualTo("v".repeat(200) + 0);

            var guarded = session.prepare("INSERT INTO t (k, c) VALUES (1, ?) IF NOT EXISTS");
            assertThat(session.execute(guarded.bind(26)).wasApplied()).isTrue();
            assertThat(session.execute(guarded.bind(25)).one().getString("v")).isEqualTo("x");
            assertThat(session.execute(BatchStatement.newInstance(BatchType.UNLOGGED, guarded.bind(26)))
                            .wasApplied())
                    .isFalse();

            session.execute("CREATE TABLE n (k int PRIMARY KEY, c counter)");
            var add = session.prepare("UPDATE n SET c = c + ? WHERE k = 1");
            session.execute(BatchStatement.newInstance(BatchType.COUNTER, add.bind(2L), add.bind(3L)));
            assertThat(session.execute("SELECT c FROM n").one().getLong(0)).isEqualTo(5);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"V4", "V5"})
    void aPreparedStatementOutlivesAChangeOfSchemaAndARestart(String version) throws InterruptedException {
        rig.run("INSERT INTO t (k, c, v) VALUES (1, 1, 'x')", "INSERT INTO t (k, c, v) VALUES (1, 2, 'y')");
        try (CqlSession session = rig.driver(settings ->
                        settings.withBoolean(REPREPARE_ENABLED, false).withString(PROTOCOL_VERSION, version))
                .build()) {
            PreparedStatement select = session.prepare("SELECT * FROM ks.t WHERE k = ?");
            session.execute("USE ks");
            session.execute("ALTER TABLE t ADD a int");
            ResultSet first = session.execute(select.bind(1).setPageSize(1));
            assertThat(first.one().getFormattedContents()).isEqualTo("[k:1, c:2, a:NULL, v:'y']");

            rig.run("ALTER TABLE t ADD b int");
            rig.restart();
            var next = select.bind(1).setPagingState(first.getExecutionInfo().getPagingState());
            long deadline = System.nanoTime() + Rig.PATIENCE.toNanos();
            while (session.executeAsync("SELECT * FROM t")
                            .handle((rows, failure) -> rows == null)
                            .toCompletableFuture()
                            .join()
                    && System.nanoTime() < deadline) {
                Thread.sleep(20);
            }
            assertThat(session.execute(next).all())
                    .map(Row::getFormattedContents)
                    .containsExactly("[k:1, c:1, a:NULL, b:NULL, v:'x']");
        }
    }

    @Test
    @SuppressWarnings("try") // About the close method of the driver's listener.
    void theDriverLearnsOfAnotherClientsTable() throws Exception {
        var created = new CompletableFuture<String>();
        try (CqlSession watcher = rig.driver(settings -> settings)
                        .withSchemaChangeListener(new SchemaChangeListenerBase() {
                            @Override
                            public void onTableCreated(TableMetadata table) {
                                created.complete(table.getName().asInternal());
                            }
                        })
                        .build();
                Wire other = rig.wire()) {
            other.ask("CREATE TABLE ks.fresh (k int PRIMARY KEY)");
            assertThat(created.get(Rig.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isEqualTo("fresh");
            assertThat(watcher.checkSchemaAgreement()).isTrue();
        }
    }

    private static List<String> values(CqlSession session) {
        return session.execute("SELECT v FROM t").map(row -> row.getString(0)).all();
    }
}
