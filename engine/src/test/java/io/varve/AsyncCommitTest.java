package io.varve;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Who completes the future of a commit, when no background work runs unless the test lets it. */
class AsyncCommitTest {
    @AutoClose
    private final SimulatedStore store = new SimulatedStore();

    private final ColumnFamily<String, Integer, String> family = store.family("f");

    @Test
    void joiningOneSyncsAndCompletesThoseBeforeItButNoneAfter() throws InterruptedException {
        List<CompletableFuture<Void>> commits = List.of(commit(1), commit(2), commit(3));

        assertThat(returnsByItself(commits.get(1))).isTrue();

        assertThat(commits).map(CompletableFuture::isDone).containsExactly(true, true, false);
        assertThat(SimulatedStore.names(family.row("r"))).startsWith(1, 2);
    }

    @Test
    void joiningOneNeverRunsTheCodeThatIsChainedToAnEarlierOne() throws InterruptedException {
        List<Thread> callers = new ArrayList<>();
        var chained = commit(1).thenRun(() -> callers.add(Thread.currentThread()));

        assertThat(returnsByItself(commit(2))).isFalse();

        store.scheduler.runAll();
        assertThat(chained).isCompleted();
        assertThat(callers).containsExactly(Thread.currentThread());
    }

    @Test
    void oneThatNeedsNoSyncStillCompletesAfterAnEarlierOne() {
        var earlier = commit(1);
        store.db.sync();

        var later = store.db.batch().put(family, "r", 2, "v").commitAsync();

        assertThat(List.of(earlier, later)).noneMatch(CompletableFuture::isDone);
        store.scheduler.runAll();
        assertThat(List.of(earlier, later)).allMatch(CompletableFuture::isDone);
    }

    private CompletableFuture<Void> commit(int name) {
        return store.db
                .batch()
                .put(family, "r", name, "v")
                .durability(Durability.SYNC)
                .commitAsync();
    }

    /** Whether another thread's join ends, rather than waits. */
    private static boolean returnsByItself(CompletableFuture<Void> commit) throws InterruptedException {
        var joiner = new Thread(commit::join);
        joiner.setDaemon(true);
        joiner.start();
        while (joiner.isAlive() && commit.getNumberOfDependents() == 0) {
            joiner.join(1);
        }
        return !joiner.isAlive();
    }
}
