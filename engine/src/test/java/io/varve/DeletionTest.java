package io.varve;

import static io.varve.SimulatedStore.PAST_GRACE;
import static io.varve.SimulatedStore.names;
import static io.varve.SimulatedStore.values;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Short histories in which other engines have lost a cell or brought one back. */
class DeletionTest {
    @AutoClose
    private final SimulatedStore store = new SimulatedStore();

    private final ColumnFamily<String, Integer, String> family = store.family("f");

    @Test
    void aTombstoneOutlivesItsGraceWhileAMemtableHoldsWhatItHides() {
        at(10).delete(family, "k", 1).commit();
        family.flush();
        at(5).put(family, "k", 1, "old").commit();
        store.clock.advance(PAST_GRACE);
        store.idle(8); // Compaction has looked twice, and the memtable is still there.

        assertThat(family.stats().memtableCells()).isOne();
        assertThat(family.get("k", 1)).isEmpty();
        store.idle(8); // It is flushed for holding up the purge.
        assertThat(family.get("k", 1)).isEmpty();
        assertThat(family.stats().runs()).isEmpty();
    }

    @Test
    void aTombstoneOutlivesItsGraceWhileAnotherRunHoldsWhatItHides() {
        Batch large = at(5);
        IntStream.range(0, 5000).forEach(name -> large.put(family, "k", name, "old " + name));
        large.commit();
        family.flush();
        for (int name = 0; name < 4; name++) {
            at(10).delete(family, "k", name).commit();
            family.flush();
            store.clock.advance(PAST_GRACE);
        }
        store.db.awaitCompactions();

        assertThat(family.stats().runs()).hasSize(2);
        assertThat(store.db.metrics().purgesRefused()).isPositive();
        assertThat(names(family.row("k").limit(1))).containsExactly(4);
    }

    @Test
    void aPointReadLooksPastANewerRunThatHoldsAnOlderVersion() {
        at(20).put(family, "k", 1, "wins").commit();
        family.flush();
        at(10).put(family, "k", 1, "loses")
                .timestampMicros(30)
                .put(family, "k", 2, "raises the run")
                .commit();
        family.flush();
        at(15).put(family, "k", 1, "loses too").commit();

        assertThat(family.get("k", 1)).hasValue("wins");
    }

    @Test
    void aPointReadLooksIntoARunThatCanOnlyTie() {
        at(20).deleteRow(family, "k").commit();
        family.flush();
        at(20).put(family, "k", 1, "ties").commit();

        assertThat(family.get("k", 1)).isEmpty();
    }

    @Test
    void anExpiredCellThatWasCompactedAloneStillLosesItsTie() {
        at(5).ttl(Duration.ofSeconds(10)).put(family, "k", 1, "short").commit();
        store.clock.advance(Duration.ofSeconds(100));
        family.compact();
        at(5).ttl(Duration.ofMinutes(15)).put(family, "k", 1, "long").commit();

        assertThat(family.get("k", 1)).hasValue("long");
    }

    @Test
    void aTtlRunsFromTheCommitAndAnExpiredCellStillHidesOlderOnes() {
        at(1).put(family, "k", 1, "older").commit();
        at(2).ttl(Duration.ofSeconds(100)).put(family, "k", 1, "newer").commit();
        store.clock.advance(Duration.ofMillis(99_999));
        assertThat(family.get("k", 1)).hasValue("newer");
        store.clock.advance(Duration.ofMillis(1));
        assertThat(family.get("k", 1)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 14})
    void aTwentyYearTtlLastsItsWholeTime(int startYears) {
        Duration ttl = Duration.ofDays(20 * 365);
        store.clock.advance(Duration.ofDays(365L * startYears));
        family.put("k", 1, "v", ttl);
        family.compact();
        store.reopen();
        store.clock.advance(ttl.minusMillis(1));
        store.family("f").compact();
        assertThat(store.family("f").get("k", 1)).hasValue("v");
        store.clock.advance(Duration.ofMillis(1));
        assertThat(store.family("f").get("k", 1)).isEmpty();
    }

    @Test
    void whatExpiredUnderAClockFarAheadStaysGoneAndNeverReturnsEmpty() {
        family.put("k", 1, "expires", Duration.ofDays(364));
        family.put("k", 2, "stays");
        store.clock.advance(Duration.ofDays(365));
        family.compact();
        store.clock.advance(Duration.ofDays(-365));
        assertThat(values(family.row("k"))).containsExactly("stays");
        store.reopen();
        assertThat(values(store.family("f").row("k"))).containsExactly("stays");
    }

    @Test
    void touchingRangeDeletionsReadAlikeBothWaysWhereverAFlushFalls() {
        List<Slice<Integer>> deleted = List.of(
                Slice.between(2, 4), Slice.after(6).andUpTo(9), Slice.after(1).andUpTo(2));
        for (int flushes = 0; flushes < 16; flushes++) {
            String row = "row" + flushes;
            IntStream.rangeClosed(1, 9).forEach(name -> family.put(row, name, "v"));
            for (int step = 0; step < 4; step++) {
                if (step > 0) {
                    family.deleteSlice(row, deleted.get(step - 1));
                }
                if ((flushes & (1 << step)) != 0) {
                    family.flush();
                }
            }
            assertThat(names(family.row(row))).containsExactly(1, 5, 6);
            assertThat(names(family.row(row).reversed())).containsExactly(6, 5, 1);
        }
    }

    @Test
    void aRunOfOnlyRangeDeletionsCoversAllOfThem() {
        family.put("k", 2, "v");
        family.flush();
        family.deleteSlice("k", Slice.between(13, 16));
        family.deleteSlice("k", Slice.between(1, 3));
        family.flush();

        assertThat(family.get("k", 2)).isEmpty();
        assertThat(family.slice("k", Slice.of(2)).list()).isEmpty();
    }

    @Test
    void aBackwardReadStartsAtTheLastColumnWithinItsBound() {
        List.of(10, 20, 30).forEach(name -> family.put("k", name, "v"));
        for (int flushed = 0; flushed < 2; flushed++) {
            assertThat(names(family.slice("k", Slice.upTo(25)).reversed())).containsExactly(20, 10);
            assertThat(names(family.slice("k", Slice.upTo(99)).reversed())).containsExactly(30, 20, 10);
            assertThat(names(family.slice("k", Slice.upTo(5)).reversed())).isEmpty();
            family.flush();
        }
    }

    @Test
    void aQueuesTombstonesBurdenOnlyReadsThatCrossThemAndOnlyUntilThePurge() {
        family.put("queue", -5, "before");
        for (int start = 0; start < 100_000; start += 1000) {
            Batch batch = store.db.batch();
            IntStream.range(start, start + 1000)
                    .forEach(name -> batch.put(family, "queue", name, "job").delete(family, "queue", name));
            batch.commit();
        }
        family.put("queue", 100_000, "head");

        assertThat(tombstonesMetBy(family.slice("queue", Slice.between(-3, -1))))
                .isZero();
        assertThat(tombstonesMetBy(family.row("queue").limit(1))).isZero();
        assertThat(tombstonesMetBy(family.slice("queue", Slice.from(0)).limit(1)))
                .isEqualTo(100_000);
        store.clock.advance(PAST_GRACE);
        family.compact();
        assertThat(tombstonesMetBy(family.slice("queue", Slice.from(0)).limit(1)))
                .isZero();
        assertThat(values(family.row("queue"))).containsExactly("before", "head");
    }

    private long tombstonesMetBy(Query<?, ?, ?> query) {
        long before = store.db.metrics().tombstonesScanned();
        query.list();
        return store.db.metrics().tombstonesScanned() - before;
    }

    private Batch at(long timestamp) {
        return store.db.batch().timestampMicros(timestamp);
    }
}
