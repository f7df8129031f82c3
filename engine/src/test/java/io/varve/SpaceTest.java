package io.varve;

import static io.varve.SimulatedStore.PAST_GRACE;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What compaction does unasked. */
class SpaceTest {
    private static final int ROWS = 50;
    private static final int COLUMNS = 100;

    @AutoClose
    private final SimulatedStore store = new SimulatedStore();

    private final ColumnFamily<String, Integer, String> family = store.family("f");
    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void twoHundredFlushesLeaveFewerThanFifteenRuns(int cellsPerFlush) {
        for (int flush = 0; flush < 200; flush++) {
            IntStream.range(0, cellsPerFlush).forEach(name -> family.put("row" + random.nextLong(), name, noise()));
            family.flush();
        }
        store.idle(1);

        assertThat(family.stats().runs()).hasSizeBetween(1, 14);
        assertThat(family.rows().count()).isEqualTo(200L * cellsPerFlush);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anIdleStoreGivesBackDeletedRowsAfterTheGracePeriod(boolean deletionsFlushed) {
        load(Duration.ZERO);
        long loadedBytes = store.sstableBytes();
        IntStream.range(0, ROWS).forEach(row -> family.deleteRow("row" + row));
        if (deletionsFlushed) {
            family.flush();
        }
        store.clock.advance(PAST_GRACE);
        store.idle(20);

        assertThat(store.sstableBytes()).isLessThan(loadedBytes / 10);
        assertThat(family.rows().count()).isZero();
    }

    @Test
    void anIdleStoreGivesBackExpiredCells() {
        load(Duration.ofHours(1));
        assertThat(store.sstableBytes()).isPositive();
        store.clock.advance(PAST_GRACE);
        store.idle(8);

        assertThat(store.sstableBytes()).isZero();
    }

    @Test
    void withNoGraceNeitherADeletedRowNorItsTombstoneIsLeft() {
        var eager = store.family("eager", FamilyOptions.defaults().gcGrace(Duration.ZERO));
        eager.put("deleted", 1, "v");
        eager.put("kept", 1, "v");
        eager.flush();
        eager.deleteRow("deleted");
        eager.flush();
        store.clock.advance(Duration.ofMillis(1));
        eager.compact();

        assertThat(eager.stats().runs()).singleElement().satisfies(run -> {
            assertThat(run.cells()).isOne();
            assertThat(run.tombstones()).isZero();
        });
    }

    @Test
    void anExpiredRunOverAnOlderLiveOneIsNotRewrittenInALoop() {
        load(Duration.ZERO);
        family.put("row1", 1, "covers the older cell", Duration.ofSeconds(1));
        family.flush();
        store.clock.advance(PAST_GRACE);
        store.idle(20);
        long settled = store.db.metrics().compactedBytes();
        for (int day = 0; day < 20; day++) {
            store.clock.advance(Duration.ofDays(1));
            store.idle(4);
        }
        assertThat(store.db.metrics().compactedBytes()).isEqualTo(settled);
        assertThat(family.get("row1", 1)).isEmpty();

        IntStream.range(0, ROWS).forEach(row -> family.deleteRow("row" + row));
        store.clock.advance(PAST_GRACE);
        store.idle(20);
        assertThat(store.sstableBytes()).isZero();
    }

    @Test
    void truncatingAndDroppingFreeTheFilesOnceTheLastReaderIsDone() {
        load(Duration.ZERO);
        try (Cursor<String, Integer, String> cursor = family.rows().cursor()) {
            family.truncate();
            assertThat(store.sstableBytes()).isPositive();
            assertThat(cursor.next()).isTrue();
        }
        assertThat(store.sstableBytes()).isZero();

        load(Duration.ZERO);
        family.drop();
        assertThat(store.sstableBytes()).isZero();
        store.close();
        assertThat(store.disk.list(SimulatedStore.ROOT)).noneMatch(name -> name.startsWith("family"));
    }

    private void load(Duration ttl) {
        for (int row = 0; row < ROWS; row++) {
            Batch batch = store.db.batch().ttl(ttl);
            for (int name = 0; name < COLUMNS; name++) {
                batch.put(family, "row" + row, name, noise());
            }
            batch.commit();
            if (row % 25 == 24) {
                family.flush();
            }
        }
    }

    private String noise() {
        return Long.toHexString(random.nextLong()) + Long.toHexString(random.nextLong());
    }
}
