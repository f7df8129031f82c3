package io.varve;

import static io.varve.SimulatedStore.filled;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.core.internal.system.Scheduler.Lane;
import io.varve.engine.internal.write.Priority;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which commits wait for a family's fence, and which for a transaction's turn. */
class HeldBackTest {
    @AutoClose
    private final SimulatedStore store = new SimulatedStore(Seams.TINY);

    private final ColumnFamily<String, Integer, String> held = store.family("held");
    private final ColumnFamily<String, Integer, String> other = store.family("other");

    HeldBackTest() {
        other.put("starts the log", 0, "");
    }

    @Test
    void aFenceHoldsBackWhatWritesTestsOrChangesItsFamily() {
        List<Runnable> waiting = List.of(
                () -> held.put("r", 1, "v"),
                () -> store.db
                        .batch()
                        .ifAbsent(held, "none", 1)
                        .put(other, "r", 1, "v")
                        .commit(),
                held::truncate);
        assertThat(waiting).allMatch(this::waitsForFence);
        assertThat(waitsForFence(() -> other.putIfAbsent("r", 2, "v"))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 50})
    void aTurnHoldsBackSmallAndLargeBatchesToItsFamiliesAlone(int cells) {
        Priority priority = store.db.store().committer().priority();
        Priority.Turn turn = CompletableFuture.supplyAsync(priority::take).join();
        turn.hold(Set.of(held.family()), 0);

        // The turn is overdue, so whoever waits for it ends it.
        write(other, cells);
        assertThat(priority.isTaken()).isTrue();
        write(held, cells);
        assertThat(priority.isTaken()).isFalse();
    }

    private boolean waitsForFence(Runnable commit) {
        held.family().setFenced(true);
        store.scheduler.execute(Lane.CALLBACK, () -> held.family().setFenced(false));
        commit.run();
        boolean waited = !held.family().isFenced();
        store.scheduler.runAll();
        return waited;
    }

    private void write(ColumnFamily<String, Integer, String> family, int cells) {
        filled(store.db.batch(), family, "r", cells).commit();
    }
}
