package io.varve.engine.internal.store;

import io.varve.core.internal.system.Scheduler;
import java.util.function.BooleanSupplier;

/** A background job that runs one step at a time, never twice at once, and queues again behind others between steps. */
final class Worker {
    private final Scheduler scheduler;
    private final Scheduler.Lane lane;
    private final BooleanSupplier step;
    private volatile boolean busy;
    private boolean wanted;
    private boolean stopped;

    /** The step says whether there may be more to do. */
    Worker(Scheduler scheduler, Scheduler.Lane lane, BooleanSupplier step) {
        this.scheduler = scheduler;
        this.lane = lane;
        this.step = step;
    }

    /** Ensures that a step starts after this call. */
    synchronized void wake() {
        wanted = true;
        retry();
    }

    /** {@link #wake} for a caller that must not fail. If no thread can start, the step waits for a {@link #retry}. */
    void wakeOrDefer() {
        try {
            wake();
        } catch (OutOfMemoryError e) {
            // It is still wanted.
        }
    }

    /** Queues a step that was wanted when the scheduler could not take it. */
    synchronized void retry() {
        if (!busy) {
            queueIfWanted();
        }
    }

    boolean isBusy() {
        return busy;
    }

    /** Waits for the step in progress, and starts no other. */
    void stop() {
        synchronized (this) {
            stopped = true;
        }
        scheduler.awaitUninterruptibly(() -> !busy);
    }

    private void run() {
        boolean more = false;
        try {
            more = begin() && step.getAsBoolean();
        } finally {
            synchronized (this) {
                wanted |= more;
                queueIfWanted();
            }
        }
    }

    private synchronized boolean begin() {
        wanted = false;
        return !stopped;
    }

    private void queueIfWanted() {
        busy = wanted && !stopped;
        if (busy) {
            try {
                scheduler.execute(lane, this::run);
            } catch (RuntimeException | Error e) { // As when no thread can be started.
                busy = false;
                throw e;
            }
        }
    }
}
