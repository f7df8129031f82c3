package io.varve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.error.SchemaException;
import io.varve.error.StorageException;
import io.varve.testkit.DiskOperation.Verb;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Work on one family costs nothing in proportion to the others, and does not suffer with them. */
class FamilyIsolationTest {
    @AutoClose
    private final SimulatedStore store = new SimulatedStore();

    private final ColumnFamily<String, Integer, String> family = store.family("f");

    @Test
    void aFlushOrANewFamilyWritesLittleBesideManyOthers() {
        FamilyOptions described = FamilyOptions.defaults().property("schema", "x".repeat(200));
        IntStream.range(0, 1500).forEach(other -> store.family("other" + other, described));
        family.put("first", 1, "v");
        long before = manifestBytes();

        for (int i = 0; i < 20; i++) {
            family.put("row" + i, 1, "v");
            family.flush();
            store.family("new" + i, described);
        }

        assertThat((manifestBytes() - before) / 40).isBetween(50L, 500L);
    }

    @Test
    void theManifestsRewritesCostAFewTimesItsEdits() {
        FamilyOptions described = FamilyOptions.defaults().property("schema", "x".repeat(200));
        family.put("first", 1, "v");

        IntStream.range(0, 1500).forEach(other -> store.family("other" + other, described));

        assertThat(manifestBytes() / 1500).isLessThan(3000);
    }

    @Test
    void aSnapshotKeepsOnlyWhatChangesUnderItAndOneOfSomeFamiliesNothingElse() {
        var other = store.family("other");
        family.put("row", 1, "old");
        other.put("row", 1, "old");

        try (Snapshot some = store.db.snapshot(List.of(family))) {
            other.flush();
            assertThat(store.db.metrics().pinnedMemtableBytes()).isZero();
            assertThatThrownBy(() -> other.rows().at(some).count()).isInstanceOf(SchemaException.class);
            try (Snapshot all = store.db.snapshot()) {
                store.db
                        .batch()
                        .put(family, "row", 1, "new")
                        .put(other, "row", 1, "new")
                        .commit();
                family.compact();
                other.drop();

                assertThat(List.of(
                                family.rows().at(some),
                                family.rows().at(all),
                                other.rows().at(all)))
                        .allSatisfy(query ->
                                assertThat(SimulatedStore.values(query)).containsExactly("old"));
            }
        }
        assertThat(store.db.metrics().pinnedMemtableBytes()).isZero();
    }

    @Test
    void aDroppedFamilysFolderGoesWithItsLastReader() {
        for (int i = 0; i < 100; i++) {
            var dropped = store.family("dropped" + i);
            dropped.put("row", 1, "v");
            dropped.flush();
            dropped.drop();
        }
        assertThat(folders()).hasSize(1);

        family.put("row", 1, "v");
        family.flush();
        try (var cursor = family.rows().cursor()) {
            family.drop();
            assertThat(cursor.next()).isTrue();
        }

        assertThat(folders()).isEmpty();
    }

    @Test
    void anAlterRewritesOnlyItsOwnFamilysSpareSchema() {
        store.family("other");
        List<Path> spares = store.files("SCHEMA");
        List<byte[]> before = spares.stream().map(store.disk::readBytes).toList();

        family.alter(family.options().property("note", "new"));

        assertThat(store.disk.readBytes(spares.get(0))).isNotEqualTo(before.get(0));
        assertThat(store.disk.readBytes(spares.get(1))).isEqualTo(before.get(1));
    }

    @Test
    void aFamilyThatCannotFlushStopsNoOther() {
        var other = store.family("other");
        store.disk.setListener(operation -> {
            if (operation.verb() == Verb.CREATE
                    && operation.path().startsWith(SimulatedStore.ROOT.resolve("family-1"))) {
                throw new StorageException("Input/output error", null);
            }
        });
        family.put("row", 1, "v");
        other.put("row", 1, "v");
        assertThatThrownBy(family::flush).isInstanceOf(StorageException.class);

        other.flush();

        assertThat(other.stats().runs()).hasSize(1);
    }

    @Test
    void aBacklogOfRunsSlowsOnlyItsOwnWriters() {
        var other = store.family("other");
        family.alter(family.options().compactionThresholds(64, 64));
        for (int run = 0; run < 40; run++) {
            family.put("row" + run, 1, "v");
            family.flush();
        }
        family.alter(FamilyOptions.defaults());
        IntStream.range(0, 4).forEach(unused -> store.scheduler.tick());
        long before = store.db.metrics().compactionStalls();

        other.put("row", 1, "v".repeat(100_000));
        assertThat(store.db.metrics().compactionStalls()).isEqualTo(before);

        family.put("row", 1, "v".repeat(100_000));
        assertThat(store.db.metrics().compactionStalls()).isGreaterThan(before);
    }

    @Test
    void steadyDeletionsWithoutGraceCauseNoFlushUntilTheyPause() {
        var index = store.family("index", FamilyOptions.defaults().gcGrace(Duration.ZERO));
        for (int update = 0; update < 240; update++) {
            store.db
                    .batch()
                    .delete(index, "value" + update, 1)
                    .put(index, "value" + (update + 1), 1, "")
                    .commit();
            store.pass(Duration.ofMillis(250));
        }
        assertThat(store.db.metrics().flushes()).isZero();

        store.pass(Duration.ofSeconds(5));

        assertThat(store.db.metrics().flushes()).isOne();
    }

    @Test
    void occasionalDeletionsWithoutGraceCauseFewFlushes() {
        var index = store.family("index", FamilyOptions.defaults().gcGrace(Duration.ZERO));
        for (int update = 0; update < 50; update++) {
            index.delete("value" + update, 1);
            store.pass(Duration.ofSeconds(10));
        }

        assertThat(store.db.metrics().flushes()).isBetween(1L, 3L);
    }

    private long manifestBytes() {
        Metrics metrics = store.db.metrics();
        long all = Math.round(metrics.writeAmplification() * metrics.committedBytes());
        return all - metrics.committedBytes() - metrics.flushedBytes() - metrics.compactedBytes();
    }

    private List<String> folders() {
        return store.disk.list(SimulatedStore.ROOT).stream()
                .filter(name -> name.startsWith("family-"))
                .toList();
    }
}
