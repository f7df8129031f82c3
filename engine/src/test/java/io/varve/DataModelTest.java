package io.varve;

import static io.varve.SimulatedStore.keys;
import static io.varve.SimulatedStore.names;
import static io.varve.SimulatedStore.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.error.ConflictException;
import io.varve.error.InvalidInputException;
import io.varve.error.SchemaException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The examples of docs/data-model.md, and a counterpart of each Thrift operation. */
class DataModelTest {
    @AutoClose
    private final SimulatedStore store = new SimulatedStore();

    private final Varve db = store.db;
    private final Keyspace app = db.keyspace("app");
    private final ColumnFamily<String, Integer, String> family = store.family("f");

    @Test
    void oneMutationWritesARowInTwoFamilies() {
        var users = app.family("Users", Type.UTF8, Type.UTF8, Type.UTF8);
        var stats = app.family("Stats", Type.UTF8, Type.UTF8, Type.LONG);
        db.batch()
                .put(users, "mccv", "emailAddress", "mccv@example.com")
                .put(users, "mccv", "webSite", "http://example.com")
                .put(stats, "mccv", "visits", 243L)
                .commit();
        users.put("user2", "emailAddress", "user2@example.com");
        users.put("user2", "twitter", "user2");

        assertThat(names(users.row("mccv"))).containsExactly("emailAddress", "webSite");
        assertThat(names(users.row("user2"))).containsExactly("emailAddress", "twitter");
        assertThat(stats.get("mccv", "visits")).hasValue(243L);
        assertThat(users.row("mccv").list())
                .extracting(Column::timestampMicros)
                .containsOnly(stats.row("mccv").first().orElseThrow().timestampMicros());
    }

    @Test
    void superColumnsAreReadWholeAndDeletedAtEitherLevel() {
        var tags = app.superFamily("Tags", Type.UTF8, Type.UTF8, Type.UTF8, Type.UTF8);
        db.batch()
                .put(tags.subcolumns("cassandra"), "mccv", "incubator", "http://incubator.apache.org/cassandra/")
                .put(tags.subcolumns("cassandra"), "mccv", "jira", "http://issues.apache.org/jira/browse/CASSANDRA")
                .put(tags.subcolumns("thrift"), "mccv", "jira", "http://issues.apache.org/jira/browse/THRIFT")
                .commit();

        assertThat(outline(tags.row("mccv"))).containsExactly("cassandra[incubator, jira]", "thrift[jira]");
        assertThat(outline(tags.row("mccv").reversed())).containsExactly("thrift[jira]", "cassandra[incubator, jira]");
        assertThat(outline(tags.row("mccv").limit(1))).containsExactly("cassandra[incubator, jira]");
        assertThat(tags.row("mccv").count()).isEqualTo(2);
        assertThat(names(tags.subcolumns("cassandra").row("mccv").reversed().limit(1)))
                .containsExactly("jira");

        tags.subcolumns("thrift").delete("mccv", "jira");
        assertThat(outline(tags.row("mccv"))).containsExactly("cassandra[incubator, jira]");
        tags.deleteSlice("mccv", Slice.of("cassandra"));
        assertThat(tags.rows().byRow()).isEmpty();
    }

    @Test
    void namedColumnsAndRowsComeInOrderOnceAndOnlyIfLive() {
        fill("a", "b", "c", "d");
        family.deleteRow("b");
        family.delete("a", 1);

        assertThat(names(family.row("a").columns(List.of(4, 1, 2, 4, 99)))).containsExactly(2, 4);
        assertThat(keys(family.rows(List.of("d", "b", "a", "missing", "a")))).containsExactly("a", "d");
        assertThat(keys(family.rows(Slice.from("a")).limitRows(2))).containsExactly("a", "c");
        assertThat(family.row("a").count()).isEqualTo(4);
        assertThat(family.row("a").limit(3).count()).isEqualTo(3);
        assertThat(family.row("a").limit(0).list()).isEmpty();
        assertThat(values(family.rows(Slice.between("a", "c"))
                        .columns(Slice.upTo(3))
                        .columnsReversed()
                        .limitPerRow(2)))
                .containsExactly("a3", "a2", "c3", "c2");
    }

    @Test
    void aScanResumesFromAPositionAfterARestart() {
        fill("a", "b");
        byte[] position;
        try (var cursor = family.rows().limit(7).cursor()) {
            IntStream.range(0, 7).forEach(i -> assertThat(cursor.next()).isTrue());
            position = cursor.position();
        }
        store.reopen();

        assertThat(values(store.family("f").rows().after(position))).containsExactly("b2", "b3", "b4");
        assertThatThrownBy(() -> store.family("f").row("a").after(position).list())
                .isInstanceOf(InvalidInputException.class);
    }

    @Test
    void aScanSplitsIntoPartsOfAboutEqualSize() {
        for (int row = 0; row < 8000; row++) {
            family.put("row" + row, 0, "value " + row);
            if (row == 5000) {
                family.flush();
            }
        }
        List<Query<String, Integer, String>> parts = family.rows().split(4);

        assertThat(parts).hasSize(4).allSatisfy(part -> assertThat(part.count()).isBetween(1000L, 3000L));
        assertThat(parts.stream().flatMap(part -> keys(part).stream())).containsExactlyElementsOf(keys(family.rows()));
    }

    @Test
    void aKeyValueFamilyIsAPlainSortedMap() {
        KeyValues<Long, String> map = app.keyValues("map", Type.LONG, Type.UTF8);
        map.put(2L, "two");
        map.put(-1L, "gone soon", Duration.ofSeconds(1));
        db.batch().put(map, 1L, "one").put(map, 3L, "three").delete(map, 3L).commit();
        store.clock.advance(Duration.ofSeconds(1));

        assertThat(map.get(1L)).hasValue("one");
        assertThat(keys(map.scan(Slice.all()).reversed())).containsExactly(2L, 1L);
    }

    @Test
    void aBatchCommitsWholeOrReportsItsConflict() {
        var accounts = app.family("Accounts", Type.UTF8, Type.ASCII, Type.LONG);
        assertThat(accounts.putIfAbsent("ann", "balance", 100L)).isTrue();
        assertThat(accounts.putIfAbsent("ann", "balance", 0L)).isFalse();
        assertThat(accounts.compareAndSet("ann", "balance", 99L, 0L)).isFalse();

        try (Snapshot snapshot = db.snapshot()) {
            Batch transfer = db.batch()
                    .ifUnchanged(snapshot, accounts, "ann", Slice.of("balance"))
                    .ifEmpty(accounts, "bob", Slice.all())
                    .put(accounts, "ann", "balance", 70L)
                    .put(accounts, "bob", "balance", 30L);
            accounts.put("ann", "balance", 100L);

            assertThatThrownBy(transfer::commit)
                    .isInstanceOf(ConflictException.class)
                    .hasMessageContainingAll("app.Accounts", "changed");
        }
        assertThat(values(accounts.rows())).containsExactly(100L);
        assertThat(accounts.increment("ann", "balance", -1)).isEqualTo(99);
        assertThat(accounts.increment("bob", "balance", 5)).isEqualTo(5);
        assertThatThrownBy(() -> accounts.increment("bob", "balance", Long.MAX_VALUE))
                .hasMessageContaining("overflow");
        assertThat(accounts.update("bob", "balance", balance -> Optional.empty()))
                .isEmpty();
        assertThat(values(accounts.rows())).containsExactly(99L);
    }

    @Test
    void aSnapshotKeepsItsDataAndItsTime() {
        family.put("a", 1, "old", Duration.ofSeconds(1));
        try (Snapshot snapshot = db.snapshot()) {
            family.put("a", 2, "new");
            store.clock.advance(SimulatedStore.PAST_GRACE);
            family.compact();

            assertThat(values(family.rows().at(snapshot))).containsExactly("old");
            assertThat(values(family.rows())).containsExactly("new");
            assertThatThrownBy(() -> store.family("later").rows().at(snapshot).list())
                    .isInstanceOf(SchemaException.class);
        }
    }

    @Test
    void buffersHoldSerializedFormsAndAreNotMovedOrKept() {
        ByteBuffer row = ByteBuffer.wrap("xrow".getBytes(UTF_8)).position(1);
        ByteBuffer name = ByteBuffer.allocateDirect(4).putInt(0, 7);
        ByteBuffer value = ByteBuffer.wrap("héllo".getBytes(UTF_8));
        family.buffers().put(row, name, value);
        value.put(0, (byte) 'j');
        assertThat(family.get("row", 7)).hasValue("héllo");

        ByteBuffer small = ByteBuffer.allocate(5);
        ByteBuffer target = ByteBuffer.allocateDirect(64);
        assertThat(family.buffers().get(row, name, small)).isEqualTo(6);
        assertThat(small.position()).isZero();
        assertThat(family.buffers().get(row, name, target)).isEqualTo(6);
        assertThat(family.buffers().get(value, name, target)).isEqualTo(Buffers.ABSENT);
        try (var cursor = family.rows().cursor()) {
            assertThat(cursor.next()).isTrue();
            assertThat(List.of(cursor.readRow(target), cursor.readName(target), cursor.readValue(target)))
                    .containsExactly(3, 4, 6);
        }
        assertThat(UTF_8.decode(target.flip()).toString()).isEqualTo("héllorow\0\0\0\7héllo");
    }

    @Test
    void theSchemaChangesWhileTheStoreRunsAndSurvivesAKill() {
        FamilyOptions altered = family.options()
                .gcGrace(Duration.ofHours(1))
                .defaultTtl(Duration.ofMinutes(1))
                .compactionThresholds(2, 8)
                .property("owner", "billing");
        family.put("a", 1, "no TTL");
        family.alter(altered);
        family.put("a", 2, "default TTL");
        family.put("a", 3, "TTL overridden", Duration.ZERO);
        var dropped =
                db.keyspace("other").family("g", Type.INT, Type.tuple(Type.UUID, Type.LONG.descending()), Type.INT);
        assertThat(db.keyspace("other").find("g").orElseThrow().nameType()).hasToString("tuple(uuid, long desc)");
        db.keyspace("other").drop();
        assertThatThrownBy(() -> dropped.deleteRow(1))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("dropped");

        store.kill();
        store.clock.advance(Duration.ofMinutes(1));
        store.open(SimulatedStore.ROOT, Options.defaults());
        assertThat(store.db.keyspaces()).containsExactly("app");
        assertThat(store.db.keyspace("app").families())
                .singleElement()
                .extracting(ColumnFamily::options)
                .isEqualTo(altered);
        assertThat(names(store.family("f").row("a"))).containsExactly(1, 3);
    }

    private void fill(String... rows) {
        for (String row : rows) {
            IntStream.range(0, 5).forEach(name -> family.put(row, name, row + name));
        }
    }

    private static List<String> outline(Query<String, String, List<Column<String, String>>> query) {
        var lines = new ArrayList<String>();
        query.list()
                .forEach(each -> lines.add(
                        each.name() + each.value().stream().map(Column::name).toList()));
        return lines;
    }
}
