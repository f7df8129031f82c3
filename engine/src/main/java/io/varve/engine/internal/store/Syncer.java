package io.varve.engine.internal.store;

import io.varve.core.internal.system.Scheduler;
import io.varve.error.VarveException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Syncs the log in the background: twice a second, and at once for commits that did not wait for it themselves. */
final class Syncer {
    private static final int PERIOD_TICKS = 2;

    private record Pending(long sequence, CompletableFuture<Void> done) {}

    private final Context context;
    private final Journal journal;
    private final Worker worker;
    private final Queue<Pending> pending = new ConcurrentLinkedQueue<>();
    private volatile long periodicTarget;
    private volatile long overdue;

    Syncer(StoreState state) {
        context = state.context();
        journal = state.journal();
        worker = new Worker(context.scheduler(), Scheduler.Lane.LOG, this::step);
    }

    /** Called under the commit lock, so the queue is in order. */
    void publishLater(long sequence, CompletableFuture<Void> done) {
        pending.add(new Pending(sequence, done));
        worker.wakeOrDefer();
    }

    void tick(long tick) {
        worker.retry();
        if (tick % PERIOD_TICKS == 0
                && journal.hasUnsynced()
                && !context.health().isReadOnly()) {
            overdue = periodicTarget;
            periodicTarget = journal.applied();
            worker.wake();
        }
    }

    /** Whether a sync has taken longer than its period, so that writes about a second old are still at risk. */
    boolean isLagging() {
        return overdue > journal.log().syncedSequence();
    }

    void catchUp() {
        journal.sync(overdue);
    }

    /** Syncs and publishes what is left. No commit may start after this is called. */
    void close() {
        worker.stop();
        periodicTarget = journal.applied();
        step();
    }

    private boolean step() {
        for (Pending next = pending.poll(); next != null; next = pending.poll()) {
            CompletableFuture<Void> done = next.done();
            try {
                journal.publish(next.sequence());
                callBack(() -> done.complete(null));
            } catch (VarveException e) {
                callBack(() -> done.completeExceptionally(e));
            }
        }
        try {
            journal.sync(periodicTarget);
        } catch (VarveException e) {
            context.health().report("syncing the log", e, null);
        }
        return false;
    }

    private void callBack(Runnable completion) {
        try {
            context.scheduler().execute(Scheduler.Lane.CALLBACK, completion);
        } catch (OutOfMemoryError e) { // No thread can start, and the caller would wait for ever.
            completion.run();
        }
    }
}
