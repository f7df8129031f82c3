package io.varve.engine.internal.store;

import io.varve.error.VarveException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Counts the memtables of all stores in a pool, and knows whom to ask for memory back. */
public final class MemtableBudget {
    private final AtomicLong activeBytes = new AtomicLong();
    private final AtomicLong unflushedBytes = new AtomicLong();
    private final List<Flusher> flushers = new CopyOnWriteArrayList<>();

    /** In memtables that still take writes. */
    long activeBytes() {
        return activeBytes.get();
    }

    /** In memtables that are active or waiting for their flush. */
    long unflushedBytes() {
        return unflushedBytes.get();
    }

    void add(long active, long unflushed) {
        activeBytes.addAndGet(active);
        unflushedBytes.addAndGet(unflushed);
    }

    void join(Flusher flusher) {
        flushers.add(flusher);
    }

    void leave(Flusher flusher) {
        flushers.remove(flusher);
    }

    /** Freezes the largest memtable of any store while the active ones pass a size. Says whether it froze any. */
    synchronized boolean freezeLargestWhileAbove(long bytes) {
        boolean frozeAny = false;
        while (activeBytes() > bytes && freezeLargest()) {
            frozeAny = true;
        }
        return frozeAny;
    }

    boolean freezeLargest() {
        Flusher owner = null;
        Family largest = null;
        long largestBytes = 0;
        for (Flusher flusher : flushers) {
            for (Family family : flusher.families()) {
                long bytes = family.active().bytes();
                if (bytes > largestBytes) {
                    owner = flusher;
                    largest = family;
                    largestBytes = bytes;
                }
            }
        }
        return owner != null && largest != null && owner.freeze(largest);
    }

    void wakeFlushers() {
        flushers.forEach(Flusher::wake);
    }

    boolean isAnyFlushing() {
        return flushers.stream().anyMatch(Flusher::isBusy);
    }

    /** Why some store cannot flush, if one cannot. */
    @Nullable
    VarveException flushFailure() {
        for (Flusher flusher : flushers) {
            VarveException failure = flusher.failure();
            if (failure != null) {
                return failure;
            }
        }
        return null;
    }
}
