package io.varve.engine.internal.store;

import io.varve.error.StorageException;
import io.varve.error.VarveException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;

/** Back-pressure. Writers slow gradually as flushing or compaction falls behind, and stop only when memory is gone. */
final class Throttle {
    private static final long MAX_MEMORY_NANOS_PER_BYTE = 40;
    private static final long NANOS_PER_BYTE_PER_EXCESS_RUN = 2;
    private static final long MIN_PAUSE_NANOS = 100_000;
    private static final long MAX_PAUSE_NANOS = 1_000_000_000;
    private static final long POLL_NANOS = 1_000_000;

    private final Context context;
    private final MemtableBudget budget;
    private final Journal journal;
    private final Flusher flusher;
    private final Compactions compactions;
    private final Syncer syncer;
    private final long limitBytes;
    private final long slowBytes;
    /** Delays too short to sleep for are saved up. */
    private final AtomicLong owedNanos = new AtomicLong();

    Throttle(StoreState state, Flusher flusher, Compactions compactions, Syncer syncer) {
        context = state.context();
        budget = context.budget();
        journal = state.journal();
        this.flusher = flusher;
        this.compactions = compactions;
        this.syncer = syncer;
        limitBytes = context.sizes().memtablesBytes();
        slowBytes = limitBytes / 4 * 3;
    }

    /** Returns when a batch may commit. The caller holds no lock. */
    void admit(int batchBytes) {
        if (!journal.isStarted()) {
            flusher.await(journal::isStarted);
        }
        if (budget.activeBytes() > limitBytes / 2) {
            budget.freezeLargestWhileAbove(limitBytes / 2);
        }
        long usedBytes = budget.unflushedBytes();
        if (usedBytes > limitBytes / 2 && flusher.failure() != null && budget.isShared()) {
            // A store that cannot flush leaves the rest of the memory to those that can.
            stall(context.counters().memoryStalls, () -> flusher.await(() -> flusher.failure() == null));
        }
        int excessRuns = compactions.excessRuns();
        if (usedBytes >= limitBytes) {
            stall(context.counters().memoryStalls, this::awaitMemory);
        } else if (usedBytes > slowBytes) {
            double pressure = (double) (usedBytes - slowBytes) / (double) (limitBytes - slowBytes);
            slow(context.counters().memoryStalls, (long)
                    (pressure * pressure * MAX_MEMORY_NANOS_PER_BYTE * batchBytes));
        }
        if (excessRuns > 0) {
            slow(context.counters().compactionStalls, NANOS_PER_BYTE_PER_EXCESS_RUN * excessRuns * batchBytes);
        }
        if (syncer.isLagging()) {
            stall(context.counters().syncStalls, syncer::catchUp);
        }
    }

    /** Ends in memory or in an error: each turn has a flush to wait for, or knows why there can be none. */
    private void awaitMemory() {
        while (true) {
            BooleanSupplier attempted = budget.attemptFlushes();
            context.health().await("memory", () -> hasRoom() || attempted.getAsBoolean());
            context.health().checkWritable();
            if (hasRoom()) {
                return;
            }
            VarveException failure = flusher.failure();
            if (failure == null && !budget.freezeLargestIfAbove(0)) {
                failure = budget.flushFailure();
                context.scheduler().pause(POLL_NANOS); // A store that is opening or closing flushes on its own thread.
            }
            if (failure != null) {
                throw new StorageException("memory is full, and flushing fails: " + failure.getMessage(), failure);
            }
        }
    }

    private boolean hasRoom() {
        return budget.unflushedBytes() < limitBytes;
    }

    private void slow(LongAdder cause, long nanos) {
        if (owedNanos.addAndGet(nanos) >= MIN_PAUSE_NANOS) {
            long pauseNanos = Math.min(owedNanos.getAndSet(0), MAX_PAUSE_NANOS);
            stall(cause, () -> context.scheduler().pause(pauseNanos));
        }
    }

    private void stall(LongAdder cause, Runnable wait) {
        cause.increment();
        long start = System.nanoTime();
        try {
            wait.run();
        } finally {
            context.counters().stallNanos.add(System.nanoTime() - start);
        }
    }
}
