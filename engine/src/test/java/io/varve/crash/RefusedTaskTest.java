package io.varve.crash;

import static io.varve.crash.Rig.ROW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Durability;
import io.varve.Snapshot;
import io.varve.core.internal.system.Scheduler.Lane;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Background work goes on after the system has once refused to start a thread for it. */
@ExtendWith(Quiet.class)
class RefusedTaskTest {
    private final Error noThread = new OutOfMemoryError("unable to create native thread");

    @AutoClose
    private final Rig rig = new Rig();

    @Test
    void aRefusedFlushIsDoneAfterTheNextTick() {
        rig.put("a", "x", "1");
        rig.scheduler.refuseNext(Lane.FLUSH, noThread);
        assertThatThrownBy(rig.family("a")::flush).isSameAs(noThread);

        tick();
        assertThat(rig.family("a").stats().runs()).hasSize(1);
    }

    @Test
    void aRefusedCompactionCanBeAskedForAgain() {
        for (String value : new String[] {"1", "2"}) {
            rig.put("a", "x", value);
            rig.family("a").flush();
        }
        rig.scheduler.runAll();
        rig.scheduler.refuseNext(Lane.COMPACTION, noThread);
        assertThatThrownBy(rig.family("a")::compact).isSameAs(noThread);

        rig.family("a").compact();
        assertThat(rig.family("a").stats().runs()).hasSize(1);
        assertThat(rig.cells("a")).containsExactly("x=2");
    }

    @Test
    void aRefusedSyncIsDoneAfterTheNextTick() {
        rig.put("a", "x", "1");
        tick();
        rig.scheduler.refuseNext(Lane.LOG, noThread);
        assertThatThrownBy(rig.scheduler::tick).isSameAs(noThread);

        tick();
        rig.afterAnyPowerCut(recovered -> assertThat(recovered.cells("a")).containsExactly("x=1"));
    }

    @Test
    void aFutureCompletesThoughItsCallbackIsRefused() {
        CompletableFuture<Void> first = commitAsync("x");
        CompletableFuture<Void> second = commitAsync("y");
        rig.scheduler.refuseNext(Lane.CALLBACK, noThread);

        assertThatCode(rig.scheduler::runAll).doesNotThrowAnyException();
        assertThat(first).isCompleted();
        assertThat(second).isCompleted();
        assertThat(rig.cells("a")).containsExactly("x=1", "y=1");
    }

    @Test
    void aCommitThatIsInSucceedsThoughItsFlushIsRefused() {
        rig.scheduler.runAll();
        rig.scheduler.refuseNext(Lane.FLUSH, noThread);
        rig.put("a", "x", "a whole memtable".repeat(4096));
        assertThat(rig.family("a").stats().runs()).isEmpty();

        tick();

        assertThat(rig.family("a").stats().runs()).hasSize(1);
    }

    @Test
    void aFutureCompletesThoughItsSyncIsRefusedAtFirst() {
        rig.put("a", "w", "1");
        rig.scheduler.runAll();
        rig.scheduler.refuseNext(Lane.LOG, noThread);
        CompletableFuture<Void> done = commitAsync("x");

        tick();

        assertThat(done).isCompleted();
    }

    @Test
    void aCommitThatIsInSucceedsThoughPreparingTheNextSegmentIsRefused() {
        rig.scheduler.refuseNext(Lane.LOG, noThread);
        for (int i = 0; i < 100; i++) {
            rig.put("a", "x", "value " + i);
        }

        assertThat(rig.files(".log")).hasSizeGreaterThan(1);
        try (Rig restarted = rig.afterKill()) {
            assertThat(restarted.cells("a")).containsExactly("x=value 99");
        }
    }

    @Test
    void theLogIsSyncedOnTimeThoughTheSearchForLeaksIsRefused() {
        rig.put("a", "x", "1");
        tick();
        Snapshot open = rig.db.snapshot();
        rig.scheduler.refuseNext(Lane.FLUSH, noThread);
        assertThatThrownBy(rig.scheduler::tick).isSameAs(noThread);
        open.close();
        rig.scheduler.runAll();

        rig.afterAnyPowerCut(recovered -> assertThat(recovered.cells("a")).containsExactly("x=1"));
    }

    private CompletableFuture<Void> commitAsync(String name) {
        return rig.db
                .batch()
                .durability(Durability.SYNC)
                .put(rig.family("a"), ROW, name, "1")
                .commitAsync();
    }

    private void tick() {
        rig.scheduler.tick();
        rig.scheduler.runAll();
    }
}
