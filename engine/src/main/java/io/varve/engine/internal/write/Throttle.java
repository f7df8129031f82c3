package io.varve.engine.internal.write;

import io.varve.core.internal.batch.BatchWriter;
import io.varve.core.internal.bytes.NotInlined;
import io.varve.core.internal.collect.LongList;
import io.varve.engine.internal.env.Context;
import io.varve.engine.internal.env.MemtableBudget;
import io.varve.engine.internal.version.Catalog;
import io.varve.engine.internal.version.Family;
import io.varve.engine.internal.version.VersionSet;
import io.varve.error.StorageException;
import io.varve.error.VarveException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;

/**
 * Back-pressure. A family's writers slow gradually as its own flushing or compaction falls behind. Memory is shared, so
 * when it is gone everyone stops; but the families that wait for a flush stop first, which leaves room for the others.
 */
final class Throttle {
    private static final long MAX_MEMORY_NANOS_PER_BYTE = 40;
    private static final long NANOS_PER_BYTE_PER_EXCESS_RUN = 2;
    private static final long MIN_PAUSE_NANOS = 100_000;
    private static final long MAX_PAUSE_NANOS = 1_000_000_000;
    private static final long POLL_NANOS = 1_000_000;

    private final Context context;
    private final Catalog catalog;
    private final MemtableBudget budget;
    private final StoreLog log;
    private final FlushQueue flushes;
    private final long limitBytes;
    /** Where the writers of a family with a frozen memtable start to slow, and where they stop. */
    private final long slowBytes;

    private final long stopBytes;
    /** Delays too short to sleep for are saved up. */
    private final AtomicLong owedNanos = new AtomicLong();

    Throttle(VersionSet versions, StoreLog log, FlushQueue flushes) {
        context = versions.context();
        catalog = versions.catalog();
        budget = context.budget();
        this.log = log;
        this.flushes = flushes;
        limitBytes = context.sizes().memtableBudgetBytes();
        slowBytes = limitBytes / 4 * 3;
        stopBytes = limitBytes - limitBytes / 32;
    }

    /** Returns when a batch may commit. The caller holds no lock. */
    void admit(BatchWriter batch) {
        if (!log.isStarted()) {
            flushes.await(log::isStarted);
        }
        if (budget.unflushedBytes() > limitBytes / 2) {
            admitToMemory(batch);
        }
        int excessRuns = 0;
        LongList families = batch.families();
        for (int i = 0; i < families.size(); i++) {
            Family family = catalog.get(families.getInt(i));
            Family feed = family.feedFamily();
            excessRuns = Math.max(excessRuns, Math.max(family.excessRuns(), feed == null ? 0 : feed.excessRuns()));
        }
        if (excessRuns > 0) {
            slow(context.counters().compactionStalls, NANOS_PER_BYTE_PER_EXCESS_RUN * excessRuns * batch.length());
        }
        if (log.isLagging()) {
            stall(context.counters().syncStalls, log::catchUp);
        }
    }

    @NotInlined
    private void admitToMemory(BatchWriter batch) {
        if (budget.activeBytes() > limitBytes / 2) {
            budget.freezeLargestWhileAbove(limitBytes / 2);
        }
        LongAdder stalls = context.counters().memoryStalls;
        if (flushes.failure() != null && budget.isShared()) {
            // A store that cannot flush leaves the rest of the memory to those that can.
            stall(stalls, () -> flushes.await(() -> flushes.failure() == null));
        }
        long usedBytes = budget.unflushedBytes();
        if (!hasRoomFor(batch)) {
            stall(stalls, () -> awaitMemory(batch));
        } else if (usedBytes > slowBytes && hasFrozenMemtable(batch)) {
            double pressure = (double) (usedBytes - slowBytes) / (double) (limitBytes - slowBytes);
            slow(stalls, (long) (pressure * pressure * MAX_MEMORY_NANOS_PER_BYTE * batch.length()));
        }
    }

    /** Ends in memory or in an error: each turn has a flush to wait for, or knows why there can be none. */
    private void awaitMemory(BatchWriter batch) {
        while (true) {
            BooleanSupplier attempted = budget.attemptFlushes();
            context.health().await("memory", () -> hasRoomFor(batch) || attempted.getAsBoolean());
            context.health().checkWritable();
            if (hasRoomFor(batch)) {
                return;
            }
            VarveException failure = flushes.failure();
            if (failure == null && !budget.freezeLargestIfAbove(0)) {
                failure = budget.flushFailure();
                context.scheduler().pause(POLL_NANOS); // A store that is opening or closing flushes on its own thread.
            }
            if (failure != null) {
                throw new StorageException("memory is full, and flushing fails: " + failure.getMessage(), failure);
            }
        }
    }

    private boolean hasRoomFor(BatchWriter batch) {
        long usedBytes = budget.unflushedBytes();
        return usedBytes < stopBytes || (usedBytes < limitBytes && !hasFrozenMemtable(batch));
    }

    /** Whether any family that the batch writes to, or its feed, is waiting for a flush. */
    private boolean hasFrozenMemtable(BatchWriter batch) {
        LongList families = batch.families();
        for (int i = 0; i < families.size(); i++) {
            Family family = catalog.get(families.getInt(i));
            Family feed = family.feedFamily();
            if (family.unpinned().hasFrozen()
                    || (feed != null && feed.unpinned().hasFrozen())) {
                return true;
            }
        }
        return false;
    }

    private void slow(LongAdder cause, long nanos) {
        if (owedNanos.addAndGet(nanos) >= MIN_PAUSE_NANOS) {
            long pauseNanos = Math.min(owedNanos.getAndSet(0), MAX_PAUSE_NANOS);
            stall(cause, () -> context.scheduler().pause(pauseNanos));
        }
    }

    private void stall(LongAdder cause, Runnable wait) {
        cause.increment();
        context.counters().stalledWriters.incrementAndGet();
        long start = System.nanoTime();
        try {
            wait.run();
        } finally {
            context.counters().stalledWriters.decrementAndGet();
            context.counters().stallNanos.add(System.nanoTime() - start);
        }
    }
}
