package io.varve;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.engine.internal.write.StoreLog;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** When the commit log is synced, and when its segments go. */
class StoreLogTest {
    @AutoClose
    private final SimulatedStore store = new SimulatedStore();

    private final ColumnFamily<String, Integer, String> family = store.family("f");
    private final StoreLog log = store.db.store().log();

    @Test
    void onlyACommitThatAsksForASyncWaitsForOne() {
        family.put("first", 1, "v");
        assertThat(store.db.batch().put(family, "a", 1, "v").commitAsync()).isCompleted();
        assertThat(log.hasUnsynced()).isTrue();

        var synced = store.db
                .batch()
                .put(family, "b", 1, "v")
                .durability(Durability.SYNC)
                .commitAsync();
        assertThat(synced).isNotDone();
        store.scheduler.runAll();
        assertThat(synced).isCompleted();
        assertThat(log.hasUnsynced()).isFalse();
    }

    @Test
    void aWriterSyncsWhatThePeriodicSyncIsLateWith() {
        family.put("a", 1, "v");
        long overdue = store.db.store().committer().awaitLastCommit();
        log.markOverdue(overdue);
        assertThat(log.durableSequence()).isLessThan(overdue);

        family.put("b", 1, "v");
        family.put("c", 1, "v");

        assertThat(log.durableSequence()).isEqualTo(overdue);
        assertThat(store.db.metrics().syncStalls()).isOne();
    }

    @Test
    void aStoreThatWasClosedHasNoLogToReadAndDeletesItsSegments() {
        family.put("a", 1, "v");
        List<Path> segments = store.files(".log");
        assertThat(segments).isNotEmpty();
        store.db.close();
        store.open(SimulatedStore.ROOT, Options.defaults().readOnly(true));
        assertThat(store.db.store().versions().logExtent().isEmpty()).isTrue();

        store.db.close();
        Path stray = segments.get(0);
        if (!store.files(".log").contains(stray)) {
            store.disk.writeBytes(stray, new byte[10]);
        }
        store.open(SimulatedStore.ROOT, Options.defaults());
        store.family("f").put("b", 1, "v");
        assertThat(store.files(".log")).doesNotContain(stray);
    }
}
