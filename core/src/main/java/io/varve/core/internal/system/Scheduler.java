package io.varve.core.internal.system;

import java.util.function.BooleanSupplier;

/**
 * The seam for background work. Callers wait for that work through it too, so that a simulation can run everything on
 * one thread, in an order of its choosing. Tasks do not throw, and never wait for other tasks.
 */
public interface Scheduler extends AutoCloseable {
    long TICK_MILLIS = 250;

    /** Work in one lane never queues behind work in another. */
    enum Lane {
        LOG,
        FLUSH,
        COMPACTION,
        /** Users' code: listeners, and whatever they chained to a future. */
        CALLBACK
    }

    void execute(Lane lane, Runnable task);

    /** Calls {@code tick}, which must not block, every {@link #TICK_MILLIS} until the handle is closed. */
    Handle onTick(Runnable tick);

    /**
     * Waits until a condition holds, testing it after each task and each {@link #signal}. The condition takes no lock.
     *
     * @return false, with the interrupt flag still set, if the thread was interrupted first
     */
    boolean await(BooleanSupplier condition);

    /** Like {@link #await}, but an interrupt is only passed on. */
    default void awaitUninterruptibly(BooleanSupplier condition) {
        boolean interrupted = false;
        while (!await(condition)) {
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Has waiters test their conditions, after a change made outside any task. */
    void signal();

    /** Holds the caller back so that background work can gain on it. */
    void pause(long nanos);

    /** Finishes the tasks that it was given, and ends its threads. */
    @Override
    void close();
}
