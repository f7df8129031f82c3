package io.varve.engine.internal.store;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.collections.LongArrayList;

/**
 * Assigns timestamps that follow program order. Order matters only within a row, so the last timestamp is kept per
 * stripe of rows: with one counter, a million writes a second would push time into the future. Under the commit lock.
 */
final class Timestamps {
    private static final int STRIPES = 1024;
    private static final long MAX_LEAD_MICROS = 250_000;

    private final long[] lastInStripe = new long[STRIPES];
    private volatile long highest;
    /** The last that was handed out for callers to stamp with. It needs no lock. */
    private final AtomicLong reserved = new AtomicLong(Long.MIN_VALUE);

    private long pacedUntilNanos = System.nanoTime();

    Timestamps(long highestStored) {
        highest = highestStored;
        startAboveHighest();
    }

    long highest() {
        return Math.max(highest, reserved.get());
    }

    /** Hands out a timestamp above all so far, in every row. */
    long reserve(long nowMicros) {
        return reserved.accumulateAndGet(Math.max(nowMicros, highest + 1), (last, least) -> Math.max(last + 1, least));
    }

    /** Takes note of a timestamp that is assigned now, or was before a restart. */
    void observe(long timestamp) {
        if (timestamp > highest) {
            highest = timestamp;
        }
    }

    /** Puts every later timestamp above all that have been observed. */
    void startAboveHighest() {
        Arrays.fill(lastInStripe, highest);
    }

    /** Reserves {@code base} to {@code base + steps} for a batch on these rows, and returns the base. */
    long assign(LongArrayList rowHashes, int steps, long nowMicros) {
        if (rowHashes.isEmpty()) {
            return reserved.get(); // No operation uses it, and so the log carries this over a restart.
        }
        long base = Math.max(nowMicros, reserved.get() + 1);
        for (int i = 0; i < rowHashes.size(); i++) {
            base = Math.max(base, lastInStripe[stripe(rowHashes.getLong(i))] + 1);
        }
        for (int i = 0; i < rowHashes.size(); i++) {
            lastInStripe[stripe(rowHashes.getLong(i))] = base + steps;
        }
        observe(base + steps);
        if (base - nowMicros > MAX_LEAD_MICROS) {
            pace(steps + 1L);
        }
        return base;
    }

    /** One hot row can still outrun the clock. Holding it to a write a microsecond stops its lead from growing. */
    private void pace(long micros) {
        long now = System.nanoTime();
        for (; now - pacedUntilNanos < 0; now = System.nanoTime()) {
            Thread.onSpinWait();
        }
        pacedUntilNanos = now + micros * 1_000;
    }

    private static int stripe(long rowHash) {
        return (int) rowHash & (STRIPES - 1);
    }
}
