package io.varve;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.testkit.DiskOperation.Verb;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A row that is read whole again and again is served merged from the cache, and stays true. */
class RowCacheTest {
    @AutoClose
    private final SimulatedStore store = new SimulatedStore();

    private final ColumnFamily<String, Integer, String> family = store.family("f");

    RowCacheTest() {
        for (int name = 0; name < 3; name++) {
            family.put("row", name, "old" + name);
            family.flush();
        }
    }

    @Test
    void aRowOfSeveralRunsReadsNoBlockFromItsThirdRead() {
        assertThat(List.of(blocksToRead(), blocksToRead(), blocksToRead())).containsExactly(3L, 3L, 0L);

        long before = store.db.metrics().blocksRead();
        assertThat(values(family.row("row").columns(List.of(2, 0)))).containsExactly("old0", "old2");
        assertThat(values(family.slice("row", Slice.after(0)).limit(1))).containsExactly("old1");
        assertThat(store.db.metrics().blocksRead()).isEqualTo(before);
    }

    @Test
    void writesPatchACachedRowThroughFlushesAndMerges() {
        cache();
        family.put("row", 1, "much longer than before");
        family.putAll("row", Map.of(0, "", 7, "added"));
        family.put("row", 5, "brief", Duration.ofSeconds(1));
        family.compact();

        assertThat(blocksToRead()).isZero();
        assertThat(values(family.row("row"))).containsExactly("", "much longer than before", "old2", "brief", "added");
        store.clock.advance(Duration.ofSeconds(1));
        assertThat(values(family.row("row"))).doesNotContain("brief");
    }

    @Test
    void aWriteThatMayLoseIsNotPatchedIn() {
        family.delete("row", 0);
        cache();
        store.db
                .batch()
                .timestampMicros(1)
                .put(family, "row", 0, "late")
                .put(family, "row", 9, "late")
                .commit();

        assertThat(values(family.row("row"))).containsExactly("old1", "old2", "late");
    }

    @Test
    void deletionsAndTruncationReachACachedRow() {
        cache();
        family.delete("row", 0);
        assertThat(cache()).containsExactly("old1", "old2");
        family.deleteSlice("row", Slice.of(1));
        assertThat(cache()).containsExactly("old2");
        family.truncate();
        family.put("row", 4, "new");
        family.flush();
        assertThat(cache()).containsExactly("new");
    }

    @Test
    void aSnapshotPassesALaterRecordByAndLeavesNoOlderOne() {
        try (Snapshot snapshot = store.db.snapshot()) {
            family.put("row", 0, "new");
            for (int read = 0; read < 3; read++) {
                assertThat(values(family.row("row").at(snapshot))).startsWith("old0");
            }
            assertThat(cache()).startsWith("new");
            assertThat(values(family.row("row").at(snapshot))).startsWith("old0");
        }
    }

    @Test
    void aSnapshotsFillIsDiscardedOnlyIfItsOwnRowWasWrittenSince() {
        family.put("other", 0, "old");
        family.flush();
        cache();
        family.delete("row", 2);
        try (Snapshot snapshot = store.db.snapshot()) {
            family.put("other", 0, "new");
            for (int read = 0; read < 3; read++) {
                assertThat(values(family.row("other").at(snapshot))).containsExactly("old");
                assertThat(values(family.row("row").at(snapshot))).hasSize(2);
            }
        }
        assertThat(values(family.row("other"))).containsExactly("new");
        assertThat(blocksToRead()).isZero();
    }

    @Test
    void aFillCountsTheDeadEntriesThatItPassesAndAHitCountsAsOne() {
        family.put("row", 7, "live");
        family.delete("row", 0);
        family.deleteSlice("row", Slice.of(1));
        blocksToRead();
        long merging = store.db.metrics().tombstonesScanned();
        blocksToRead();
        assertThat(store.db.metrics().tombstonesScanned() - merging)
                .as("two deletions and a covered cell")
                .isEqualTo(3);

        long hits = store.db.metrics().cacheHits();
        assertThat(blocksToRead()).isZero();
        assertThat(store.db.metrics().cacheHits()).isEqualTo(hits + 1);
    }

    @Test
    void aRowOfManyTombstonesIsNotFilledButItsBlocksAreCached() {
        for (int name = 10; name < 600; name++) {
            family.delete("row", name);
        }
        IntStream.range(0, 5).forEach(read -> blocksToRead());
        long hits = store.db.metrics().cacheHits();
        assertThat(values(family.row("row"))).hasSize(3);
        assertThat(store.db.metrics().cacheHits() - hits).isEqualTo(3);
    }

    @Test
    void aPreviewOfABatchNeitherUsesNorFillsTheCache() {
        cache();
        Batch batch = store.db.batch().put(family, "row", 0, "uncommitted");
        for (int read = 0; read < 3; read++) {
            assertThat(values(family.row("row").including(batch))).startsWith("uncommitted");
        }
        assertThat(cache()).startsWith("old0");
    }

    @Test
    void aPatchIsUnseenUntilItsBatchIsDurable() {
        cache();
        List<String> duringSync = new ArrayList<>();
        store.disk.setListener(operation -> {
            if (operation.verb() == Verb.SYNC_MAPPING && duringSync.isEmpty()) {
                duringSync.addAll(values(family.row("row")));
            }
        });
        store.db
                .batch()
                .put(family, "row", 0, "new")
                .durability(Durability.SYNC)
                .commit();

        assertThat(duringSync).startsWith("old0");
        assertThat(values(family.row("row"))).startsWith("new");
    }

    @Test
    void aRowThatOutgrowsTheCacheIsStillReadWhole() {
        cache();
        for (int name = 3; name < 100; name++) {
            family.put("row", name, "v".repeat(100));
            assertThat(values(family.row("row"))).hasSize(name + 1);
        }
        assertThat(blocksToRead()).isPositive();
    }

    private List<String> cache() {
        blocksToRead();
        blocksToRead();
        assertThat(blocksToRead()).isZero();
        return values(family.row("row"));
    }

    private long blocksToRead() {
        long before = store.db.metrics().blocksRead();
        family.row("row").list();
        return store.db.metrics().blocksRead() - before;
    }

    private static List<String> values(Query<String, Integer, String> query) {
        return query.list().stream().map(Column::value).toList();
    }
}
