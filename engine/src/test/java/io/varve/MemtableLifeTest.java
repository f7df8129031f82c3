package io.varve;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.engine.internal.env.MemtableBudget;
import io.varve.engine.internal.env.Sizes;
import io.varve.engine.internal.version.Family;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** When a memtable is frozen, how it counts in the budget until it is flushed, and when its memory returns. */
class MemtableLifeTest {
    private static final Sizes SHORT_LOG =
            new Sizes(64 << 20, 32 << 20, 1 << 20, 8 << 20, 2048, 1 << 20, 16 << 10, 16 << 10, 64 << 10);

    @AutoClose
    private final SimulatedStore store = new SimulatedStore(Sizes.forBudget(64 << 20));

    private final ColumnFamily<String, Integer, String> family = store.family("f");
    private final MemtableBudget budget = store.db.store().context().budget();

    @Test
    void aFrozenMemtableCountsUntilItsFlushAndAnActiveOneUntilItsDrop() {
        family.put("r", 1, "v");
        long bytes = budget.activeBytes();
        assertThat(budget.freezeLargestIfAbove(0)).isTrue();
        assertThat(budget.freezeLargestIfAbove(-1)).as("the new one is empty").isFalse();
        assertThat(budget.activeBytes()).isZero();
        assertThat(budget.unflushedBytes()).isPositive().isEqualTo(bytes);

        store.scheduler.runAll();
        assertThat(budget.activeBytes()).isZero();
        assertThat(budget.unflushedBytes()).isZero();

        family.put("r", 1, "v");
        family.drop();
        assertThat(budget.activeBytes()).isZero();
        assertThat(budget.unflushedBytes()).isZero();
    }

    @Test
    void theMemoryOfOneThatATruncationStartedReturnsAfterItsFlush() {
        family.truncate();
        IntStream.range(0, 200).forEach(name -> family.put("r", name, "v".repeat(20_000)));
        family.flush();

        assertThat(store.db.metrics().pinnedMemtableBytes()).isZero();
        assertThat(store.db.store().context().shared().chunks().bytes()).isPositive();
    }

    @Test
    void aLongLogFreezesOnlyTheMemtablesThatKeepItsOldestSegment() {
        try (var logged = new SimulatedStore(SHORT_LOG)) {
            var early = logged.family("early");
            var late = logged.family("late");
            for (int name = 0; !early.family().unpinned().hasFrozen(); name++) {
                assertThat(name).isLessThan(70);
                (name < 30 ? early : late).put("r", name, "v".repeat(1000));
            }
            assertThat(late.family().unpinned().hasFrozen()).isFalse();
        }
    }

    @Test
    void onlyAReadThatLooksAtARunCountsAsOne() {
        Family stored = family.family();
        family.put("r", 1, "v");
        family.get("r", 1);
        assertThat(stored.runsWereRead()).isFalse();

        family.flush();
        family.get("r", 1);
        assertThat(stored.runsWereRead()).isTrue();

        stored.forgetReads();
        family.rows().count();
        assertThat(stored.runsWereRead()).isTrue();
    }
}
