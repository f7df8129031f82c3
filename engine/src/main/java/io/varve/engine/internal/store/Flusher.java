package io.varve.engine.internal.store;

import io.varve.core.internal.bytes.MalformedException;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.MergeCursor;
import io.varve.core.internal.system.Scheduler;
import io.varve.engine.internal.store.Catalog.Flushed;
import io.varve.error.StorageException;
import io.varve.error.VarveException;
import io.varve.memtable.internal.Memtable;
import io.varve.sstable.internal.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Decides when a memtable is frozen, writes frozen ones out in the background, and then frees their log. */
public final class Flusher {
    private static final int RETRY_TICKS = 4;
    /** So that a trickle of deletions with no grace period does not cost a flush each. */
    private static final int PURGE_CHECK_TICKS = 12;

    private record Frozen(Family family, WriteBuffer buffer) {}

    private final Object commitLock;
    private final Context context;
    private final Catalog catalog;
    private final Journal journal;
    private final Compactions compactions;
    private final Worker worker;
    private volatile @Nullable VarveException failure;
    /** Guarded by the commit lock. */
    private long relievedThrough;

    Flusher(Core core, Compactions compactions) {
        commitLock = core.commitLock();
        context = core.context();
        catalog = core.catalog();
        journal = core.journal();
        this.compactions = compactions;
        worker = new Worker(context.scheduler(), Scheduler.Lane.FLUSH, this::step);
    }

    /** Returns once all that the family has been given so far is in SSTables. */
    public void flush(Family family) {
        context.health().checkWritable();
        family.checkUsable();
        long through;
        synchronized (commitLock) {
            through = journal.applied();
            freeze(family);
        }
        await(() -> family.isDropped() || oldestSequence(family) > through);
    }

    /** Returns once every flush that is due has been done, those that let dead data be purged included. */
    public void awaitIdle() {
        context.health().checkWritable();
        families().stream().filter(this::holdsUpPurge).forEach(this::freeze);
        await(() -> !isBusy() && failure == null);
    }

    List<Family> families() {
        return catalog.families();
    }

    boolean isBusy() {
        return worker.isBusy();
    }

    /** Why the last attempt failed, if it did. */
    @Nullable
    VarveException failure() {
        return failure;
    }

    void wake() {
        worker.wake();
    }

    /** Flushes, and returns a test for whether that has ended, well or badly. */
    BooleanSupplier attempt() {
        VarveException earlier = failure;
        wake();
        return () -> !isBusy() || Failures.isNew(failure, earlier);
    }

    /** Flushes, and waits for an outcome or for an attempt to fail. */
    void await(BooleanSupplier outcome) {
        VarveException earlier = failure;
        wake();
        while (!outcome.getAsBoolean()) {
            VarveException latest = failure;
            if (latest != null && Failures.isNew(latest, earlier)) {
                context.health().checkWritable();
                throw new StorageException("cannot flush: " + latest.getMessage(), latest);
            }
            context.health().await("a flush", () -> outcome.getAsBoolean() || Failures.isNew(failure, earlier));
        }
    }

    boolean freeze(Family family) {
        synchronized (commitLock) {
            boolean froze = family.freeze();
            if (froze) {
                wake();
            }
            return froze;
        }
    }

    /** Called under the commit lock, for a batch that is in and so must not fail. */
    void freezeIfFull(Family family) {
        if (family.active().bytes() >= context.sizes().memtableBytes() && family.freeze()) {
            worker.wakeOrDefer();
        }
    }

    /** If the log is too long, flushes whatever keeps its oldest segment alive. Called under the commit lock. */
    void relieveLog() {
        if (journal.sizeBytes() <= context.sizes().logBytes()) {
            return;
        }
        long oldestEnd = journal.log().oldestSegmentEnd();
        if (oldestEnd > relievedThrough) {
            relievedThrough = oldestEnd;
            families().stream()
                    .filter(family -> family.active().firstSequence() <= oldestEnd)
                    .forEach(Family::freeze);
            worker.wakeOrDefer();
        }
    }

    void tick(long tick) {
        for (Family family : families()) {
            int age = family.active().tick();
            if (age > 0 && age % PURGE_CHECK_TICKS == 0 && holdsUpPurge(family)) {
                // The tick must not wait for the commit lock.
                context.scheduler().execute(Scheduler.Lane.FLUSH, () -> freeze(family));
            }
        }
        if (failure != null && !isBusy() && tick % RETRY_TICKS == 0) {
            wake();
        }
        worker.retry();
    }

    /** Flushes everything on the calling thread, and says whether it could. No commit may start any more. */
    boolean close() {
        worker.stop();
        synchronized (commitLock) {
            families().forEach(Family::freeze);
        }
        flushAll();
        return failure == null;
    }

    /** Flushes every frozen memtable on the calling thread, while the worker is not running. */
    void flushAll() {
        boolean more = true;
        while (more) {
            more = step();
        }
    }

    void stop() {
        worker.stop();
    }

    /**
     * Whether the active memtable holds a deletion that is past its grace period, or may be older than one in a run.
     */
    private boolean holdsUpPurge(Family family) {
        Memtable memtable = family.active().memtable();
        long deadBefore =
                context.clock().nowMillis() - family.schema().settings().graceMillis();
        return memtable.minDeletionTimeMillis() < deadBefore
                || family.unpinnedView()
                        .tables()
                        .map(Table::stats)
                        .anyMatch(file -> file.minDeletionTimeMillis() < deadBefore
                                && file.maxTimestamp() >= memtable.minTimestamp());
    }

    private boolean step() {
        try {
            context.health().checkNotReadOnly();
            boolean restarting = journal.awaitsRestart();
            List<Frozen> round = retainRound(restarting);
            if (restarting || !round.isEmpty()) {
                flushRound(round, restarting);
            }
            releaseLog();
            failure = null;
            return !round.isEmpty();
        } catch (RuntimeException | Error e) {
            failure = context.health().report("a flush", e, failure);
            return false;
        }
    }

    /**
     * The oldest frozen memtables: two, or several small ones, share a manifest update. So must all that end an old
     * log.
     */
    private List<Frozen> retainRound(boolean all) {
        List<Frozen> frozen = new ArrayList<>();
        for (Family family : families()) {
            family.unpinnedView().frozen().forEach(buffer -> frozen.add(new Frozen(family, buffer)));
        }
        frozen.sort(Comparator.comparingLong(each -> each.buffer().firstSequence()));
        List<Frozen> round = new ArrayList<>();
        long bytes = 0;
        for (Frozen each : frozen) {
            if ((all || round.size() < 2 || bytes < context.sizes().memtableBytes() / 2)
                    && each.buffer().tryRetain()) {
                round.add(each);
                bytes += each.buffer().bytes();
            }
        }
        return round;
    }

    private void flushRound(List<Frozen> round, boolean restarting) {
        List<Flushed> written = new ArrayList<>();
        List<Errand<List<Table>>> writes =
                round.stream().map(each -> new Errand<>(() -> write(each))).toList();
        try {
            if (round.size() == 2
                    && round.get(1).buffer().bytes() >= context.sizes().memtableBytes() / 2) {
                // Flushing lags, and spends much of its time waiting for the disk.
                writes.get(1).offerTo(context.scheduler(), Scheduler.Lane.COMPACTION);
            }
            for (int i = 0; i < round.size(); i++) {
                written.add(new Flushed(
                        round.get(i).family(),
                        round.get(i).buffer(),
                        writes.get(i).finish()));
            }
            // Else a power cut could keep one family's part of a batch and lose another's.
            round.forEach(each -> journal.syncAndPublish(each.buffer().lastSequence()));
        } catch (RuntimeException | Error e) {
            writes.forEach(write -> write.cancel(tables -> tables.forEach(Table::discard)));
            throw e;
        } finally {
            round.forEach(each -> each.buffer().release());
        }
        catalog.commitFlushes(written, restarting ? journal::dropOldLog : manifest -> {});
        for (Flushed flushed : written) {
            context.counters().flushes.increment();
            flushed.tables().forEach(table -> context.counters().flushedBytes.add(table.sizeBytes()));
            // The rest of the log may hold an older write that a purge would fail to see.
            if (journal.isReplayed()) {
                compactions.afterFlush(flushed.family(), flushed.buffer().bytes());
            }
        }
        if (restarting) {
            journal.start();
        }
    }

    private List<Table> write(Frozen frozen) {
        Memtable memtable = frozen.buffer().memtable();
        EntryCursor all = memtable.cursor(Long.MAX_VALUE);
        // The merge only drops what range deletions cover.
        EntryCursor entries = memtable.tombstoneCount() == 0 ? all : new MergeCursor(List.of(all));
        Family family = frozen.family();
        try {
            return family.folder()
                    .writeAll(
                            entries,
                            family.schema().isVersioned(),
                            context.sizes().fileBytes());
        } catch (MalformedException e) {
            throw family.damage(e);
        }
    }

    private void releaseLog() {
        // Read first: a batch up to here is already in its memtables, so the loop cannot miss it.
        long through = journal.applied();
        for (Family family : families()) {
            through = Math.min(through, oldestSequence(family) - 1);
        }
        journal.release(through);
    }

    private static long oldestSequence(Family family) {
        return family.unpinnedView().buffers().get(0).firstSequence();
    }
}
