package io.varve.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.FamilyOptions;
import io.varve.Options;
import io.varve.Type;
import io.varve.error.ReadOnlyException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.Arguments;

/** Values, prepared statements, batches and pages, as Java code meets them. */
class ApiTest extends WithRig {
    static Stream<Arguments> values() {
        return Stream.of(
                Arguments.of("ascii", "a"),
                Arguments.of("text", "湖😀\0"),
                Arguments.of("blob", new byte[] {0, -1}),
                Arguments.of("boolean", true),
                Arguments.of("tinyint", (byte) -1),
                Arguments.of("smallint", (short) 300),
                Arguments.of("int", Integer.MIN_VALUE),
                Arguments.of("bigint", Long.MAX_VALUE),
                Arguments.of("varint", BigInteger.TEN.pow(400).negate()),
                Arguments.of("decimal", new BigDecimal("-2.500")),
                Arguments.of("float", -0.0f),
                Arguments.of("double", Double.NaN),
                Arguments.of("uuid", new UUID(-1, 2)),
                Arguments.of("timeuuid", UUID.fromString("00000000-a839-11ee-8000-000000000080")),
                Arguments.of("timestamp", Instant.ofEpochMilli(-1)),
                Arguments.of("date", LocalDate.of(1500, 2, 3)),
                Arguments.of("time", LocalTime.MAX),
                Arguments.of("inet", InetAddress.getLoopbackAddress()),
                Arguments.of("frozen<set<decimal>>", Set.of(new BigDecimal("1.10"), BigDecimal.TEN)),
                Arguments.of("frozen<map<text, list<int>>>", Map.of("a", List.of(2, 1))),
                Arguments.of("tuple<int, text>", Arrays.asList(1, null)),
                Arguments.of("frozen<point>", Map.of("x", 1, "y", 2)));
    }

    @Test
    void everyTypeComesBackAsItWasBoundFromAnyPlaceInATable() {
        rig.run("CREATE TYPE point (x int, y int)");
        values().map(Arguments::get).forEach(each -> {
            for (String layout : List.of("", "COMPACT STORAGE AND ")) {
                rig.run("CREATE TABLE t (k %s, c %1$s, v %1$s, PRIMARY KEY (k, c)) WITH %sCLUSTERING ORDER BY (c DESC)"
                        .formatted(each[0], layout));
                rig.session.execute("INSERT INTO t (k, c, v) VALUES (?, ?, ?)", each[1], each[1], each[1]);
                Row row = rig.session.execute("SELECT * FROM t").first().orElseThrow();
                assertThat(new Object[] {row.get("k"), row.get("c"), row.get(2)})
                        .as("%s %s", each[0], layout)
                        .isEqualTo(new Object[] {each[1], each[1], each[1]});
                assertThat(rig.rows("SELECT v FROM t WHERE k = ? AND c = ?", row.serialized(0), row.serialized(1)))
                        .hasSize(1);
                rig.run("DROP TABLE t");
            }
        });
    }

    @Test
    void aValueThatDoesNotFitIsRefusedByTheNameOfItsMarker() {
        rig.run("CREATE TABLE t (k int PRIMARY KEY, n tinyint, t text, s set<int>)");
        Prepared insert = rig.session.prepare("INSERT INTO t (k, n, t, s) VALUES (?, ?, ?, ?)");
        insert.execute(1L, 2.0, "", List.of(3, 1, 3));
        assertThat(rig.rows("SELECT * FROM t")).containsExactly("1 | 2 | {1, 3} | ''");

        assertThatThrownBy(() -> insert.execute(1, 300, "", null)).hasMessageContainingAll("for n", "cannot hold 300");
        assertThatThrownBy(() -> insert.execute("1", 1, "", null)).hasMessageContainingAll("for k", "java.lang.String");
        assertThatThrownBy(() -> insert.execute(1, 1, "\ud800", null)).hasMessageContaining("surrogate");
        assertThatThrownBy(() -> insert.execute(1, 1, ByteBuffer.wrap(new byte[] {-1}), null))
                .hasMessageContaining("0xff");
        assertThatThrownBy(() -> insert.execute(1, 1, "", ByteBuffer.wrap(new byte[] {127, 0, 0, 0})))
                .hasMessageContaining("cut short");
        assertThatThrownBy(() -> insert.execute(1)).hasMessageContaining("4 bind markers, but 1 values");
        assertThatThrownBy(() -> insert.execute(Cql.UNSET, 1, "", null)).hasMessageContaining("k cannot be left unset");
    }

    @Test
    void unsetLeavesAColumnAloneAndNullDeletesIt() {
        rig.run("CREATE TABLE t (k int PRIMARY KEY, a int, l list<int>, d duration) WITH default_time_to_live = 10");
        Prepared update = rig.session.prepare("UPDATE t USING TTL :ttl SET a = :a, l = :l, d = :d WHERE k = :k");
        update.bindByName(Map.of("k", 1, "a", 1, "l", List.of(1), "d", new CqlDuration(1, 2, 3), "ttl", Cql.UNSET))
                .execute();
        update.execute(0, Cql.UNSET, Cql.UNSET, null, 1);
        rig.clock.advance(Duration.ofMillis(3500));

        assertThat(rig.session
                        .execute("SELECT a, l, d, ttl(a) FROM t LIMIT ?", Cql.UNSET)
                        .first()
                        .orElseThrow())
                .hasToString("{a: 1, l: [1], d: null, ttl(a): 7}");
        assertThatThrownBy(() -> update.bindByName(Map.of("tll", 1))).hasMessageContaining("did you mean ttl?");
    }

    @Test
    void theMarkersOfATupleHaveTheNamesOfItsColumns() {
        rig.run(
                "CREATE TABLE pages (k int, c int, d text, PRIMARY KEY (k, c, d))",
                "INSERT INTO pages (k, c, d) VALUES (1, 1, 'b')");
        Prepared next = rig.session.prepare("SELECT d FROM pages WHERE k = ? AND (c, d) > (?, ?)");
        assertThat(next.bindByName(Map.of("k", 1, "c", 1, "d", "a")).execute()).hasSize(1);
        assertThat(rig.session
                        .prepare("SELECT d FROM pages WHERE k = 1 AND (c, d) IN ((?, ?), ?)")
                        .markers())
                .extracting(ColumnSpec::name)
                .containsExactly("c", "d", "(c,d)");
    }

    @Test
    void aMarkerBesideADurationIsATime() {
        rig.run(
                "CREATE TABLE events (k int, t timestamp, PRIMARY KEY (k, t))",
                "INSERT INTO events (k, t) VALUES (1, '2026-1-2 3:4')");
        Prepared recent = rig.session.prepare("SELECT t FROM events WHERE k = 1 AND t > ? - 5m");
        assertThat(recent.execute(Instant.parse("2026-01-02T03:08:00Z"))).hasSize(1);
        assertThat(recent.execute(Instant.parse("2026-01-02T03:09:00Z"))).isEmpty();
    }

    @Test
    void deletingAtAnUnsetIndexLeavesTheListAndSettingThereIsRefused() {
        rig.run("CREATE TABLE lists (k int PRIMARY KEY, l list<int>)", "INSERT INTO lists (k, l) VALUES (1, [7])");
        rig.session.execute("DELETE l[?] FROM lists WHERE k = 1", Cql.UNSET);
        assertThatThrownBy(() -> rig.session.execute("UPDATE lists SET l[?] = 1 WHERE k = 1", Cql.UNSET))
                .hasMessageContaining("unset");
        assertThat(rig.rows("SELECT l FROM lists")).containsExactly("[7]");
    }

    @Test
    void markersHaveCassandrasNamesAndTypes() {
        rig.run(
                "CREATE TABLE t (x int, y text, a int, b text, m map<text, int>, PRIMARY KEY ((x, y), a, b))",
                "INSERT INTO t (x, y, a, b, m) VALUES (1, 'y', 2, 'b', {'k': 3})");
        Prepared select = rig.session.prepare(
                "SELECT b FROM t WHERE y = ? AND x = ? AND (a, b) IN ? AND m[?] = ? LIMIT ? ALLOW FILTERING");

        assertThat(select.markers())
                .hasToString(
                        "[y text, x int, in(a,b) frozen<list<frozen<tuple<int, text>>>>, key(m) text, value(m) int, [limit] int]");
        assertThat(select.partitionKeyMarkers()).containsExactly(1, 0);
        assertThat(select.execute("y", 1, List.of(List.of(2, "b"), List.of(0, "")), "k", 3, 5)
                        .page())
                .hasSize(1);
    }

    @Test
    void aPreparedStatementFollowsTheSchema() {
        rig.run("CREATE TABLE t (k int PRIMARY KEY, v int)");
        Prepared insert = rig.session.prepare("INSERT INTO t (k, v) VALUES (?, ?)");
        Prepared select = rig.session.prepare("SELECT * FROM t");
        rig.run("ALTER TABLE t ADD w text", "CREATE INDEX ON t (v)", "USE system");
        insert.execute(1, 2);

        assertThat(select.execute().page()).hasToString("[{k: 1, v: 2, w: null}]");
        assertThat(rig.rows("SELECT k FROM ks.t WHERE v = 2")).containsExactly("1");
        assertThat(rig.session.execute("DROP TABLE ks.t").schemaChange())
                .hasValue(new SchemaChange(SchemaChange.Action.DROPPED, SchemaChange.Target.TABLE, "ks", "t"));
        assertThatThrownBy(() -> insert.execute(1, 2)).hasMessageContaining("no table ks.t");
    }

    @Test
    void requestsRunAsOneBatch() {
        rig.run("CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c))");
        Prepared insert = rig.session.prepare("INSERT INTO t (k, c, v) VALUES (?, ?, 0)");
        Request guarded = rig.session
                .prepare("UPDATE t SET v = 1 WHERE k = 1 AND c = 1 IF v = ?")
                .bind(5);
        rig.session
                .batch(BatchType.LOGGED, List.of(insert.bind(1, 1), insert.bind(2, 1)))
                .timestampMicros(7)
                .execute();

        assertThat(rig.session
                        .batch(BatchType.LOGGED, List.of(insert.bind(1, 2), guarded))
                        .execute()
                        .wasApplied())
                .isFalse();
        assertThatThrownBy(() -> rig.session
                        .batch(BatchType.UNLOGGED, List.of(insert.bind(3, 1), insert.bind(3, null)))
                        .execute())
                .hasMessageContaining("c cannot be null");
        assertThat(rig.rows("SELECT k, writetime(v) FROM t")).containsExactly("1 | 7", "2 | 7");
    }

    @Test
    void aPagingStateOutlivesARestartAndFitsOnlyItsStatement() {
        rig.run("CREATE TABLE t (k int, c int, PRIMARY KEY (k, c))");
        IntStream.range(0, 5).forEach(c -> rig.session.execute("INSERT INTO t (k, c) VALUES (0, ?)", c));
        String query = "SELECT c FROM t LIMIT 4";
        byte[] state = rig.session
                .prepare(query)
                .bind()
                .pageSize(3)
                .execute()
                .pagingState()
                .orElseThrow();
        rig.restart();

        Result rest = rig.session.prepare(query).bind().after(state).execute();
        assertThat(rest.page()).hasToString("[{c: 3}]");
        assertThat(rest.pagingState()).isEmpty();
        assertThatThrownBy(() -> rig.session
                        .prepare("SELECT k FROM t")
                        .bind()
                        .after(state)
                        .execute())
                .hasMessageContaining("paging state");
        for (int i = 0; i < state.length; i++) {
            byte[] cut = Arrays.copyOf(state, i);
            assertThatThrownBy(
                            () -> rig.session.prepare(query).bind().after(cut).execute())
                    .hasMessageContaining("paging state");
        }
    }

    @Test
    void aPageOfLargeRowsEndsEarly() {
        rig.run("CREATE TABLE t (k int PRIMARY KEY, v blob)");
        IntStream.range(0, 6)
                .forEach(k -> rig.session.execute("INSERT INTO t (k, v) VALUES (?, ?)", k, new byte[1 << 20]));
        Result result = rig.session.execute("SELECT * FROM t");
        assertThat(result.page()).hasSize(4);
        assertThat(result).hasSize(6);
    }

    @Test
    void aLaterWriteWinsThoughTheClockHasSteppedBackAcrossARestart() {
        rig.run("CREATE TABLE t (k int PRIMARY KEY, v int, l list<int>)", "INSERT INTO t (k, v, l) VALUES (1, 2, [1])");
        rig.clock.advance(Duration.ofDays(-1));
        rig.restart();
        rig.run("UPDATE t SET v = 1, l = l + [2] WHERE k = 1");
        assertThat(rig.rows("SELECT v, l FROM t")).containsExactly("1 | [1, 2]");
    }

    @Test
    void aViewLeavesOutAStaticColumnThatItsTableGains() {
        rig.run(
                "CREATE TABLE t (k int, c int, PRIMARY KEY (k, c))",
                        "CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k)",
                "ALTER TABLE t ADD s int STATIC", "INSERT INTO t (k, c, s) VALUES (1, 2, 3)");
        String definition =
                rig.session.execute("DESCRIBE v").first().orElseThrow().get("create_statement", String.class);
        assertThat(rig.rows("SELECT * FROM v")).containsExactly("2 | 1");
        rig.run("DROP MATERIALIZED VIEW v", definition);
        assertThat(rig.rows("SELECT * FROM v")).containsExactly("2 | 1");
    }

    @Test
    void aReadOnlyStoreAnswersQueries() {
        rig.run(
                "CREATE TABLE t (k int PRIMARY KEY, v int)",
                "CREATE INDEX ON t (v)",
                "INSERT INTO t (k, v) VALUES (1, 2)");
        rig.cql.store().checkpoint(folder.resolve("copy"));
        try (Cql copy = Cql.open(folder.resolve("copy"), Options.defaults().readOnly(true))) {
            assertThat(copy.session().execute("SELECT k FROM ks.t WHERE v = 2").page())
                    .hasToString("[{k: 1}]");
            assertThatThrownBy(() -> copy.session().execute("TRUNCATE ks.t")).isInstanceOf(ReadOnlyException.class);
        }
    }

    @Test
    void oddlySpelledSchemasLoadAgain() {
        rig.run(
                "CREATE TYPE frozen (a int)",
                "CREATE TABLE t (k int, c int, v \"frozen\", PRIMARY KEY (k, c))",
                "CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE k IS NOT NULL AND c = - -1 PRIMARY KEY (c, k)");
        rig.cql
                .store()
                .keyspace("ks")
                .family(
                        "mine",
                        Type.INT,
                        Type.INT,
                        Type.INT,
                        FamilyOptions.defaults().property("cql", "yes"));
        rig.restart();
        rig.run("INSERT INTO t (k, c, v) VALUES (2, 1, {a: 3})");
        assertThat(rig.rows("SELECT * FROM v")).containsExactly("1 | 2 | {a: 3}");
        assertRefused("SELECT * FROM mine", "CQL cannot show");
    }

    @Test
    void aColumnThatComesBackBringsNoRowThatAnIndexLacks() {
        rig.run(
                "CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c))",
                "UPDATE t SET v = 1 WHERE k = 1 AND c = 1",
                "ALTER TABLE t DROP v USING TIMESTAMP 1",
                "CREATE INDEX ON t (c)",
                "ALTER TABLE t ADD (w int, v int)",
                "UPDATE t SET v = 2, w = 3 WHERE k = 2 AND c = 1");
        rig.restart();
        assertThat(rig.rows("SELECT * FROM t"))
                .isEqualTo(rig.rows("SELECT * FROM t WHERE c = 1"))
                .containsExactly("2 | 1 | 2 | 3");
    }

    @Test
    void pagesOfMergedPartitionsEqualTheWhole() {
        rig.run(
                "CREATE TABLE t (k int, a int, b int, s int STATIC, PRIMARY KEY (k, a, b))",
                "UPDATE t SET s = 1 WHERE k IN (0, 1, 3, 4)");
        var random = new Random(1);
        IntStream.range(0, 20)
                .forEach(i -> rig.session.execute(
                        "INSERT INTO t (k, a, b) VALUES (?, ?, ?)",
                        1 + random.nextInt(3),
                        random.nextInt(4),
                        random.nextInt(3)));
        for (String groups : List.of("", "GROUP BY k", "GROUP BY k, a", "GROUP BY k, a, b")) {
            for (String order : List.of("a", "a DESC", "a, b", "a DESC, b DESC", "a DESC PER PARTITION LIMIT 2")) {
                Request query = rig.session
                        .prepare("SELECT * FROM t WHERE k IN (0, 1, 2, 3, 4) " + groups + " ORDER BY " + order)
                        .bind();
                assertThat(Rendering.lines(query.pageSize(1).execute()))
                        .as("%s, %s", groups, order)
                        .hasSizeGreaterThan(6)
                        .isEqualTo(Rendering.lines(query.execute()));
            }
        }
    }
}
