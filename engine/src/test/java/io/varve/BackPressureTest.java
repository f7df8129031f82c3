package io.varve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.varve.engine.internal.env.MemtableBudget;
import io.varve.engine.internal.env.Sizes;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who is slowed or stopped, and by how much. Pauses are those that the scheduler is asked for, and take no time. */
class BackPressureTest {
    private static final long LIMIT = 64 << 20;
    private static final int BYTES = 100_000;

    @AutoClose
    private final SimulatedStore store = new SimulatedStore(Sizes.forBudget(2 * LIMIT));

    private final ColumnFamily<String, Integer, String> family =
            store.family("f", FamilyOptions.defaults().keepChanges(Duration.ofDays(1)));
    private final ColumnFamily<String, Integer, String> other = store.family("other");
    private final MemtableBudget budget = store.db.store().context().budget();

    BackPressureTest() {
        store.db.batch().put(family, "first", 0, "").put(other, "first", 0, "").commit();
        store.scheduler.runAll();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWriterPausesInProportionToItsBytesAndTheRunsThatWait(boolean inFeed) {
        (inFeed ? family.family().feedFamily() : family.family()).setExcessRuns(3);

        assertThat(pauseOf(other, BYTES)).isZero();
        assertThat(pauseOf(family, BYTES)).isCloseTo(2L * 3 * BYTES, withinPercentage(1));
        assertThat(store.db.metrics().compactionStalls()).isOne();
        assertThat(store.db.metrics().stallNanos())
                .isBetween(1L, Duration.ofMinutes(1).toNanos());
        assertThat(store.db.store().context().counters().stalledWriters).hasValue(0);
    }

    @Test
    void truncatingEndsThePauses() {
        other.family().setExcessRuns(3);
        other.truncate();
        assertThat(pauseOf(other, BYTES)).isZero();
    }

    @Test
    void shortPausesAreSavedUpAndNoneIsLongerThanASecond() {
        other.family().setExcessRuns(1);
        assertThat(List.of(pauseOf(other, 20_000), pauseOf(other, 20_000))).containsOnly(0L);
        assertThat(pauseOf(other, 20_000)).isCloseTo(2L * 60_000, withinPercentage(1));

        other.family().setExcessRuns(100_000);
        assertThat(pauseOf(other, BYTES)).isEqualTo(1_000_000_000);
    }

    @ParameterizedTest
    @CsvSource({"0.74, 0, false", "0.8125, 2.5, false", "0.875, 10, false", "0.875, 10, true", "0.9375, 22.5, false"})
    void theLastQuarterOfMemorySlowsAFamilyThatAwaitsAFlush(double share, double nanosPerByte, boolean inFeed) {
        assertThat((inFeed ? family.family().feedFamily() : family.family()).freeze())
                .isTrue();

        assertThat(withMemoryUsed(share, () -> pauseOf(other, BYTES))).isZero();
        assertThat(withMemoryUsed(share, () -> pauseOf(family, BYTES)))
                .isCloseTo((long) (nanosPerByte * BYTES), withinPercentage(1));
        assertThat(store.db.metrics().memoryStalls()).isEqualTo(nanosPerByte == 0 ? 0 : 1);
    }

    @Test
    void theLastOfTheMemoryIsKeptForFamiliesThatAwaitNoFlush() {
        for (int row = 0; row < 30; row++) {
            pauseOf(family, BYTES);
        }
        assertThat(family.family().freeze()).isTrue();

        withMemoryUsed(0.98, () -> pauseOf(other, 1));
        assertThat(store.db.metrics().memoryStalls()).isZero();
        assertThat(store.db.metrics().flushes()).isZero();

        withMemoryUsed(0.98, () -> pauseOf(family, 1));
        assertThat(store.db.metrics().memoryStalls()).isOne();
        assertThat(store.db.metrics().flushes()).isPositive();
    }

    @Test
    void withNoMemoryLeftAnyWriterWaitsForTheLargestMemtablesFlush() {
        pauseOf(other, BYTES);
        withMemoryUsed(1, () -> pauseOf(family, 1));
        assertThat(store.db.metrics().memoryStalls()).isOne();
        assertThat(other.stats().runs()).hasSize(1);
        assertThat(family.stats().runs()).isEmpty();
    }

    @Test
    void theLargestMemtableIsFrozenOnceTheActiveOnesHaveHalfTheMemory() {
        List<ColumnFamily<String, Integer, String>> families = List.of(other, store.family("a"), store.family("b"));
        for (int write = 0; budget.activeBytes() <= LIMIT / 2; write++) {
            assertThat(other.family().unpinned().hasFrozen()).isFalse();
            families.get(write % 5 % 3).put("row" + write, 0, "v".repeat(write % 5 % 3 == 0 ? BYTES + 9_000 : BYTES));
        }
        pauseOf(family, 1);
        assertThat(families).map(each -> each.family().unpinned().hasFrozen()).containsExactly(true, false, false);
    }

    /** As if another store had the rest in frozen memtables. */
    private long withMemoryUsed(double share, LongSupplier write) {
        long others = (long) (share * LIMIT) - budget.unflushedBytes();
        budget.add(0, others);
        try {
            return write.getAsLong();
        } finally {
            budget.add(0, -others);
        }
    }

    private long pauseOf(ColumnFamily<String, Integer, String> written, int bytes) {
        long before = store.scheduler.pausedNanos();
        written.put("row", 0, "v".repeat(bytes));
        return store.scheduler.pausedNanos() - before;
    }
}
