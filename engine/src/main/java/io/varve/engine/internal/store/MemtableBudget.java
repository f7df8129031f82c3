package io.varve.engine.internal.store;

import io.varve.error.VarveException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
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

    boolean isShared() {
        return flushers.size() > 1;
    }

    /** Freezes the largest memtable of any store while the active ones pass a size. */
    synchronized void freezeLargestWhileAbove(long bytes) {
        boolean froze = true;
        while (froze) {
            froze = freezeLargestIfAbove(bytes);
        }
    }

    /** Leaves out a store that is still opening: freezing the memtables of others would not shrink its own. */
    boolean freezeLargestIfAbove(long totalBytes) {
        Flusher owner = null;
        Family largest = null;
        long largestBytes = 0;
        long sum = 0;
        for (Flusher flusher : flushers) {
            for (Family family : flusher.families()) {
                long bytes = family.active().bytes();
                sum += bytes;
                if (bytes > largestBytes) {
                    owner = flusher;
                    largest = family;
                    largestBytes = bytes;
                }
            }
        }
        return sum > totalBytes && owner != null && largest != null && owner.freeze(largest);
    }

    /** Has every store flush, and returns a test for whether each has finished or failed. */
    BooleanSupplier attemptFlushes() {
        List<BooleanSupplier> attempts = flushers.stream().map(Flusher::attempt).toList();
        return () -> attempts.stream().allMatch(BooleanSupplier::getAsBoolean);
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
