package io.varve.compatibility.stores;

import static io.varve.Type.BYTES;
import static io.varve.Type.INT;
import static io.varve.Type.LONG;
import static io.varve.Type.UTF8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.ColumnFamily;
import io.varve.FamilyOptions;
import io.varve.Keyspace;
import io.varve.Query;
import io.varve.RowSlice;
import io.varve.Tuple;
import io.varve.Type;
import io.varve.Varve;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** What the families of the store of format 1 hold, an hour after it was written. */
final class Format1Contents {
    static final List<String> HISTORIES = List.of("logged", "flushed", "merged");

    private final Varve db;

    Format1Contents(Varve db) {
        this.db = db;
    }

    void check() {
        assertThat(db.keyspaces())
                .containsExactly("empty", "files", "flushed", "logged", "merged", "schema", "shop", "tokens", "types");
        Format1Types.ALL.forEach(this::checkType);
        HISTORIES.forEach(place -> checkHistory(db.keyspace(place)));
        checkTokenOrder();
        checkSchemaChanges();
        checkDeepIndex();
        checkHalfMerged();
        assertThat(values(db.keyspace("files").family("assigned", UTF8, UTF8, UTF8)))
                .containsExactly("last");
    }

    private <T> void checkType(Format1Types.Sample<T> sample) {
        var family = sample.family(db);
        List<T> ascending = sample.ascending();
        List<T> descending = new ArrayList<>(ascending);
        Collections.reverse(descending);

        assertThat(family.rows().byRow().stream().map(RowSlice::key)).containsExactlyElementsOf(ascending);
        for (T row : ascending) {
            assertThat(family.row(row).list().stream().map(Column::name)).containsExactlyElementsOf(descending);
            for (T name : ascending) {
                boolean overwritten = row == ascending.get(0) && name == row;
                assertThat(family.get(row, name).orElseThrow())
                        .as(sample.name())
                        .isEqualTo(overwritten ? ascending.get(1) : name);
            }
        }
    }

    private static void checkHistory(Keyspace keyspace) {
        var cells = keyspace.family("cells", UTF8, INT, UTF8);
        assertThat(lines(cells.rows()))
                .containsExactly(
                        "cell 1=old @10",
                        "cell 3=old @10",
                        "row 3=new @30",
                        "slice 3=old @10",
                        "ttl 2=a day @30 until 2026-01-02T00:00:00Z",
                        "ttl 3=old @10");
        assertThat(values(cells)).hasSize(6);
        assertThat(cells.get("cell", 2)).isEmpty();
        assertThat(cells.get("slice", 1)).isEmpty();
        assertThat(cells.get("row", 2)).isEmpty();
        assertThat(cells.get("ttl", 1)).isEmpty();

        var supers = keyspace.superFamily("supers", UTF8, UTF8, INT, UTF8);
        assertThat(supers.row("row").list().stream().map(Column::name)).containsExactly("a", "c");
        assertThat(lines(supers.subcolumns("a").rows())).containsExactly("row 2=a2 @10", "row 3=a3 @10");
        assertThat(lines(supers.subcolumns("c").rows())).containsExactly("row 1=c1 @10");

        var versions = keyspace.family("versions", UTF8, UTF8, UTF8);
        assertThat(versions.options().versions()).isEqualTo(3);
        assertThat(lines(versions.rows().versions(3)))
                .containsExactly(
                        "row one=v14 @14",
                        "row one=v12 @12",
                        "row surplus=v14 @14",
                        "row surplus=v13 @13",
                        "row surplus=v12 @12");
    }

    private void checkTokenOrder() {
        Keyspace tokens = db.keyspace("tokens");
        assertThat(values(tokens.family("numbers", INT, INT, INT))).containsExactly(5, 1, 0, 2, 4, 3);

        var pairs = tokens.family("pairs", Type.tuple(INT, UTF8), INT, INT);
        assertThat(values(pairs)).containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5);
        assertThat(pairs.rows().byRow().stream().map(row -> pairs.token(row.key())))
                .isSorted();
    }

    private void checkSchemaChanges() {
        Keyspace schema = db.keyspace("schema");
        assertThat(schema.families().stream().map(ColumnFamily::name))
                .containsExactlyInAnyOrder("truncated", "reborn", "größe 名", "short");
        assertThat(values(schema.family("truncated", UTF8, UTF8, UTF8))).containsExactly("kept");
        assertThat(values(schema.family("reborn", UTF8, UTF8, LONG))).containsExactly(7L);
        assertThat(schema.family("short", INT, Type.tuple(INT, UTF8), INT).row(0).list().stream()
                        .map(Column::name))
                .containsExactly(Tuple.of(1), Tuple.of(1, ""));

        var map = schema.keyValues("größe 名", UTF8, UTF8);
        assertThat(map.get("key")).hasValue("value");
        assertThat(map.family().rows().first().orElseThrow().expiresAt())
                .hasValue(Instant.parse("2026-01-08T00:00:00Z"));
        assertThat(map.family().options())
                .isEqualTo(FamilyOptions.defaults()
                        .gcGrace(Duration.ofHours(36))
                        .defaultTtl(Duration.ofDays(7))
                        .compactionThresholds(3, 9)
                        .property("comment", "naïve"));
    }

    private void checkDeepIndex() {
        var deep = db.keyspace("files").family("deep", INT, UTF8, INT);
        assertThat(values(deep)).isEqualTo(IntStream.range(0, 480).boxed().toList());

        byte[] position = db.keyspace("files")
                .keyValues("saved", UTF8, BYTES)
                .get("position")
                .orElseThrow();
        assertThat(deep.row(7).after(position).list().stream().map(Column::value))
                .containsExactly(29, 30, 31);
    }

    /** The deletion of the names from 20 to 379 hides only the oldest run, which has every fourth. */
    private void checkHalfMerged() {
        List<String> expected = new ArrayList<>();
        for (int name = 0; name < 400; name++) {
            if (name % 4 != 0 || name < 20 || name > 379) {
                expected.add(Format1Types.noise(name));
            }
        }
        expected.add("compressible ".repeat(100));
        assertThat(values(db.keyspace("files").family("merging", INT, INT, UTF8)))
                .isEqualTo(expected);
    }

    /** The values in order, which a backward scan and a get of each must agree with. */
    private static <R, N, V> List<V> values(ColumnFamily<R, N, V> family) {
        List<V> values = new ArrayList<>();
        for (var row : family.rows().byRow()) {
            for (var column : row.columns()) {
                assertThat(family.get(row.key(), column.name())).hasValue(column.value());
                values.add(column.value());
            }
        }
        List<V> backward = new ArrayList<>();
        family.rows().reversed().list().forEach(column -> backward.add(0, column.value()));
        assertThat(backward).isEqualTo(values);
        return values;
    }

    private static List<String> lines(Query<?, ?, ?> query) {
        List<String> lines = new ArrayList<>();
        for (var row : query.byRow()) {
            for (var column : row.columns()) {
                String expiry = column.expiresAt().map(time -> " until " + time).orElse("");
                lines.add("%s %s=%s @%s%s"
                        .formatted(row.key(), column.name(), column.value(), column.timestampMicros(), expiry));
            }
        }
        return lines;
    }
}
