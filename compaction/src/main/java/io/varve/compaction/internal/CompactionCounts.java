package io.varve.compaction.internal;

import java.util.concurrent.atomic.AtomicLong;

/** The totals of a store's committed compaction steps. Thread-safe. */
public final class CompactionCounts {
    private final AtomicLong steps = new AtomicLong();
    private final AtomicLong bytesWritten = new AtomicLong();
    private final AtomicLong purged = new AtomicLong();
    private final AtomicLong purgesRefused = new AtomicLong();
    private final AtomicLong filesDropped = new AtomicLong();
    private final AtomicLong filesMoved = new AtomicLong();

    public CompactionCounts() {}

    /** Steps of any kind: merges, moves and drops. */
    public long steps() {
        return steps.get();
    }

    public long bytesWritten() {
        return bytesWritten.get();
    }

    /** Tombstones, expired cells and range deletions that merges have dropped after their grace period. */
    public long purged() {
        return purged.get();
    }

    /** Times that one was kept after its grace period, because of older data that it may hide. */
    public long purgesRefused() {
        return purgesRefused.get();
    }

    /** Wholly expired files that were dropped unread. */
    public long filesDropped() {
        return filesDropped.get();
    }

    /** Files that joined an output run without a rewrite. */
    public long filesMoved() {
        return filesMoved.get();
    }

    void addMerge(long bytes, long purges, long refusals) {
        bytesWritten.addAndGet(bytes);
        purged.addAndGet(purges);
        purgesRefused.addAndGet(refusals);
        steps.incrementAndGet();
    }

    void addDrop(int files) {
        filesDropped.addAndGet(files);
        steps.incrementAndGet();
    }

    void addMove(int files) {
        filesMoved.addAndGet(files);
        steps.incrementAndGet();
    }
}
