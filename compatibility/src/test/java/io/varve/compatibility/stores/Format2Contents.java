package io.varve.compatibility.stores;

import static io.varve.Type.BYTES;
import static io.varve.Type.DOUBLE;
import static io.varve.Type.INT;
import static io.varve.Type.LONG;
import static io.varve.Type.UTF8;
import static java.time.temporal.ChronoUnit.MICROS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Change;
import io.varve.Changes;
import io.varve.Column;
import io.varve.ColumnFamily;
import io.varve.Compression;
import io.varve.Keyspace;
import io.varve.Slice;
import io.varve.Varve;
import io.varve.cql.Cql;
import io.varve.cql.Result;
import io.varve.cql.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the store {@code format-2/features} and its backups hold, an hour after it was begun. */
final class Format2Contents {
    static final int ROWS = 40;
    static final int BULK_CELLS = 1500;
    static final String LONG_KEY = "key ".repeat(250);
    /** Too long for one cell of a change feed. */
    static final String LONG_VALUE = "long ".repeat(60_000);

    static final List<String> PAGED = List.of(
            "SELECT c FROM docs.texts WHERE score >= 1", "SELECT c FROM docs.texts ORDER BY e ANN OF [1, 0] LIMIT 3");

    private final Varve db;
    private final Session session;
    private final Keyspace files;

    Format2Contents(Cql cql) {
        db = cql.store();
        session = cql.session();
        files = db.keyspace("files");
    }

    static Map<String, Long> longs(int row) {
        return Map.of(
                "constant",
                7L,
                "rising",
                1000L * row,
                "tens",
                10L * (row * row % 7),
                "wide",
                new Random(row).nextLong());
    }

    static Map<String, Double> doubles(int row) {
        return Map.of("hundredths", (row * row % 500) / 100.0, "inexact", Math.PI * row);
    }

    void check(String stage) {
        assertThat(db.keyspaces()).containsExactly("docs", "files", "flushed", "logged");
        assertThat(files.keyValues("stage", UTF8, UTF8).get("stage")).hasValue(stage);
        checkRecords(db.keyspace("logged"));
        checkRecords(db.keyspace("flushed"));
        checkPackedBlocks();
        checkLargeBatch();
        checkFeed();
        checkTables();
        var salvaged = files.family("salvaged", INT, INT, UTF8);
        assertThat(salvaged.rows().list()).extracting(Column::value).containsExactly("saved");
        assertThat(salvaged.epoch()).isNotZero();
        assertThat(files.family("reclaimed", INT, INT, UTF8).rows().list())
                .extracting(Column::value)
                .containsExactly("kept");
    }

    /** The late cells are older than a stored deletion, which must go on hiding them. Indexes must follow a change. */
    void change() {
        for (String place : List.of("logged", "flushed")) {
            var records = db.keyspace(place).family("records", UTF8, UTF8, UTF8);
            List.of("0", "cc", "z")
                    .forEach(row -> db.batch()
                            .timestampMicros(15)
                            .put(records, row, "name", "late")
                            .commit());
        }
        session.execute("UPDATE docs.texts SET title = 'Other', tags = {} WHERE k = 1 AND c = 1");
        assertThat(rows("SELECT c FROM docs.texts WHERE title = 'cafe'")).containsExactly("3");
        assertThat(rows("SELECT c FROM docs.texts WHERE title = 'OTHER'")).containsExactly("1");
        assertThat(rows("SELECT c FROM docs.texts WHERE tags CONTAINS 'tea'")).isEmpty();
        session.execute("UPDATE docs.texts SET title = 'Café', tags = {'tea'} WHERE k = 1 AND c = 1");
    }

    private static void checkRecords(Keyspace keyspace) {
        var records = keyspace.family("records", UTF8, UTF8, UTF8);
        assertThat(records.rows().list())
                .extracting(column -> column.value() + " @" + column.timestampMicros())
                .containsExactly("city b @10", "name b @10", "back @30", "city e @10", "name e @10");
        assertThat(records.rows().reversed().count()).isEqualTo(5);
        assertThat(Stream.of("a", "c", "d", "f").map(row -> records.get(row, "city")))
                .containsOnly(Optional.empty());
        assertThat(records.row("c").first().orElseThrow().expiresAt()).hasValue(Instant.parse("2026-03-01T00:00:00Z"));
    }

    private void checkPackedBlocks() {
        var longs = files.family("longs", INT, UTF8, LONG);
        var doubles = files.family("doubles", INT, UTF8, DOUBLE);
        var zstd = files.family("zstd", INT, INT, UTF8);
        for (int i = 0; i < ROWS; i++) {
            assertThat(row(longs, i)).isEqualTo(longs(i));
            assertThat(row(doubles, i)).isEqualTo(doubles(i));
            assertThat(files.family("long key", UTF8, INT, INT).get(LONG_KEY, i))
                    .hasValue(i);
            assertThat(zstd.get(0, i)).hasValue("compressible " + i);
        }
        assertThat(longs.rows().list())
                .extracting(column -> column.expiresAt().orElseThrow())
                .containsOnly(Instant.parse("2026-01-02T00:00:00Z"));
        assertThat(longs.options().compactionWindow()).isEqualTo(Duration.ofHours(3));
        assertThat(zstd.options().compression()).isEqualTo(Compression.ZSTD);
    }

    private void checkLargeBatch() {
        Instant committed = Instant.parse("2026-01-01T00:05:00Z");
        long micros = MICROS.between(Instant.EPOCH, committed);
        var cells = files.family("bulk", INT, INT, UTF8).rows().list();
        assertThat(cells)
                .extracting(Column::value)
                .isEqualTo(IntStream.range(0, BULK_CELLS)
                        .mapToObj(Format1Types::noise)
                        .toList());
        assertThat(cells).allSatisfy(cell -> {
            assertThat(cell.timestampMicros()).isBetween(micros, micros + 10_000);
            assertThat(cell.expiresAt()).hasValue(committed.plus(Duration.ofDays(1)));
        });
    }

    private void checkFeed() {
        var followed = files.family("followed", INT, INT, UTF8);
        assertThat(followed.options().keepChanges()).isEqualTo(Duration.ofDays(7));
        assertThat(followed.rows().list()).extracting(Column::value).containsExactly("next", LONG_VALUE);
        assertThat(drain(followed.changes()).subList(0, 3))
                .extracting(change -> change.kind() + " " + change.value())
                .containsExactly("PUT first", "TRUNCATE null", "PUT read");

        var rest = drain(followed.changes(saved("feed")));
        assertThat(rest)
                .extracting(change -> change.kind() + " " + change.row() + " " + change.name())
                .containsExactly(
                        "PUT 1 2",
                        "PUT 2 0",
                        "DELETE 3 1",
                        "DELETE_VERSION 1 1",
                        "DELETE_SLICE 3 null",
                        "DELETE_ROW 4 null",
                        "DELETE_ROWS null null");
        assertThat(rest.get(0).expiresAt()).hasValue(Instant.parse("2026-01-02T00:00:00Z"));
        assertThat(rest.get(1).value()).isEqualTo(LONG_VALUE);
        assertThat(rest.get(4).names()).hasToString(Slice.between(2, 4).toString());
        assertThat(rest.get(6).rows()).hasToString(Slice.from(5).toString());
    }

    private void checkTables() {
        assertThat(rows("SELECT c, title, tags, to_json(e), to_json(words), gone FROM docs.texts"))
                .containsExactly(
                        "1|Café|[tea]|[1.0, 0.0]|[\"a\", \"bc\"]|null",
                        "2|new|null|[10.0, 1.0]|null|null",
                        "3|CAFE|null|[0.0, 2.0]|null|null");
        Map.of(
                        "title = 'cafe'", List.of("1", "3"),
                        "title = 'old'", List.<String>of(),
                        "score > 1.5 AND owner = 'ann'", List.of("2", "3"),
                        "tags CONTAINS 'TEA'", List.of("1"),
                        "c < 3 AND score >= 2", List.of("2"))
                .forEach((where, found) -> assertThat(rows("SELECT c FROM docs.texts WHERE " + where))
                        .as(where)
                        .isEqualTo(found));
        assertThat(nextPages(PAGED.get(0))).containsExactly("2", "3");
        // By cosine, which is the default, row 2 would be the nearer.
        assertThat(nextPages(PAGED.get(1))).containsExactly("3", "2");

        assertThat(rows("SELECT to_json(q) FROM docs.points WHERE p = [1, -2]"))
                .containsExactly("[-0.5, 2.0]", "[0.5, 1.0]");
        assertThat(rows("SELECT level, ttl(level) FROM docs.readings"))
                .isEqualTo(
                        IntStream.range(0, ROWS).mapToObj(i -> i + ".5|82800").toList());
        assertThat(session.execute("DESCRIBE KEYSPACE docs WITH INTERNALS").stream()
                        .map(row -> String.valueOf(row.get("create_statement")))
                        .collect(joining("\n")))
                .contains(
                        "'datacenter1': '3'",
                        "00000000-0000-4000-8000-000000000007",
                        "ZstdCompressor",
                        "'compaction_window_unit': 'HOURS'");
    }

    private List<String> nextPages(String query) {
        return rows(session.prepare(query).bind().after(saved(query)).execute());
    }

    private byte[] saved(String name) {
        return files.keyValues("saved", UTF8, BYTES).get(name).orElseThrow();
    }

    private static <V> Map<String, V> row(ColumnFamily<Integer, String, V> family, int key) {
        Map<String, V> cells = new HashMap<>();
        family.row(key).list().forEach(column -> cells.put(column.name(), column.value()));
        return cells;
    }

    private static List<Change<Integer, Integer, String>> drain(Changes<Integer, Integer, String> changes) {
        try (changes) {
            return Stream.generate(() -> changes.poll(Duration.ZERO))
                    .takeWhile(Optional::isPresent)
                    .map(Optional::orElseThrow)
                    .toList();
        }
    }

    private List<String> rows(String query) {
        return rows(session.execute(query));
    }

    private static List<String> rows(Result result) {
        return result.stream()
                .map(row -> IntStream.range(0, result.columns().size())
                        .mapToObj(column -> String.valueOf(row.get(column)))
                        .collect(joining("|")))
                .toList();
    }
}
