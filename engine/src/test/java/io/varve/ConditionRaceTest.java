package io.varve;

import static io.varve.SimulatedStore.filled;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.core.internal.batch.BatchWriter;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import io.varve.engine.internal.read.Condition;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A condition is tested again if, and only if, a commit lands in its range while it is being tested. */
class ConditionRaceTest {
    @AutoClose
    private final SimulatedStore store = new SimulatedStore(Seams.TINY);

    private final ColumnFamily<String, Integer, String> family = store.family("f");
    private final ColumnFamily<String, Integer, String> other = store.family("other");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyKindOfWriteInItsRangeHasItTestedAgain(boolean spansRows) {
        List<Runnable> rivals = List.of(
                () -> family.put("b", 5, ""),
                () -> family.putAll("b", Map.of(1, "", 2, "", 5, "")),
                () -> family.putAll("b", Map.of(5, "", 8, "", 9, "")),
                () -> family.delete("b", 5),
                () -> family.deleteSlice("b", Slice.after(3)),
                () -> family.deleteRow("b"),
                () -> family.deleteRows(Slice.from("a")),
                () -> store.db
                        .batch()
                        .put(other, "a", 0, "")
                        .put(family, "b", 5, "")
                        .commit(),
                this::commitLargeBatch,
                family::truncate);
        assertThat(rivals).map(rival -> testsBeside(rival, spansRows)).containsOnly(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noWriteElsewhereDoes(boolean spansRows) {
        List<Runnable> rivals = List.of(
                () -> family.put("a", 5, ""),
                () -> family.put("b", 4, ""),
                () -> family.putAll("b", Map.of(6, "", 7, "", 8, "")),
                () -> family.deleteSlice("b", Slice.after(5)),
                () -> family.deleteRows(Slice.from("c")),
                () -> other.put("b", 5, ""),
                () -> other.deleteRows(Slice.from("a")),
                family::flush,
                other::truncate);
        assertThat(rivals).map(rival -> testsBeside(rival, spansRows)).containsOnly(1);
    }

    @Test
    void aConditionThatEndsLeavesAnothersRangeWatched() {
        KeyRange cell = rangeOfTheCell();
        KeyRange acrossRows = KeyRange.of(cell.from(), cell.to());
        Runnable rival = () -> {
            assertThat(tests(acrossRows, false, test -> {})).isOne();
            family.put("b", 5, "");
        };
        assertThat(testsBeside(rival, true)).isEqualTo(2);
    }

    @Test
    void aQuickOneIsNextTestedUnderTheLockAndASlowOneOnlyAfterFourLosses() {
        KeyRange range = rangeOfTheCell();
        assertThat(tests(range, true, test -> family.put("b", 5, ""))).isEqualTo(2);
        assertThat(tests(range, false, test -> family.put("b", 5, ""))).isEqualTo(5);
    }

    private int testsBeside(Runnable rival, boolean spansRows) {
        KeyRange cell = rangeOfTheCell();
        return tests(spansRows ? KeyRange.of(cell.from(), cell.to()) : cell, false, test -> {
            if (test == 1) {
                rival.run();
            }
        });
    }

    /** How often a condition that always holds is tested, if this happens during each test. */
    private int tests(KeyRange range, boolean isQuick, IntConsumer meanwhile) {
        var tests = new AtomicInteger();
        var condition = new Condition(family.family(), range, isQuick, latest -> {
            meanwhile.accept(tests.incrementAndGet());
            return null;
        });
        var outcome = store.db.store().committer().applyIf(new BatchWriter(), List.of(condition), false, false, false);
        assertThat(outcome.violation()).isNull();
        return tests.get();
    }

    private KeyRange rangeOfTheCell() {
        var alone = store.family("alone");
        alone.put("b", 5, "");
        EntryCursor cursor = alone.family().active().memtable().cursor(Long.MAX_VALUE);
        cursor.seek(KeyRange.ALL, false);
        cursor.next();
        return KeyRange.startingWith(cursor.entry().copyOfKey(), cursor.entry().rowLength());
    }

    private void commitLargeBatch() {
        filled(store.db.batch(), family, "b", 100).commit();
    }
}
