package io.varve.engine.internal.write;

import io.varve.core.internal.batch.BatchWriter;
import io.varve.core.internal.collect.LongList;
import io.varve.core.internal.entry.KeyRange;
import io.varve.engine.internal.env.StoreClock;
import io.varve.engine.internal.version.Catalog;
import io.varve.engine.internal.version.Family;
import io.varve.error.InvalidInputException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToLongFunction;

/**
 * Assigns timestamps that follow program order, and stay near the clock wherever that order allows. All but
 * {@link #highest}, {@link #areAllNear}, {@link #reserve}, {@link #baseAbove}, {@link #baseForPreview} and {@link #pace} is called under the commit lock.
 *
 * <p>Order matters only within a cell, so the last timestamp is kept per stripe of rows: with one counter, a million
 * writes a second would push time into the future. A batch takes the clock, or one more than its stripes' last.
 * A deletion of a range of rows lies in every stripe.
 *
 * <p>A stripe can be far ahead of the clock: the clock has returned from a jump, or a conditional write has passed a
 * cell that a fast client stamped. Following it would stamp unrelated rows ahead too. The batch then looks up what is
 * stored under its own cells, and passes only that. For example, row {@code a} was written when the clock said 2031,
 * and now it says 2030. A put to {@code a} finds its cell and takes 2031; a put to {@code b}, in the same stripe, finds
 * nothing and takes 2030. Stored timestamps above the stripe's were not assigned here, and a plain write ignores them.
 */
public final class Timestamps {
    private static final int STRIPES = 1024;
    /** How far ahead of the clock a write may be stamped for the sake of other rows. */
    private static final long NEAR_MICROS = 10_000;
    /** A row that is written more than once a microsecond runs ahead by itself, and is held back from here on. */
    private static final long PACED_LEAD_MICROS = 250_000;

    private static final long MAX_HOT_ROW_LEAD_MICROS = 1_000_000;
    private static final long MAX_SPIN_NANOS = 100_000;
    private static final long NONE = Long.MIN_VALUE;
    private static final long NO_ROW = 0;

    /** What a batch must pass. Timestamps near the clock are simply passed. Those far ahead only cap a look at the cells. */
    static final class Floor {
        private long near;
        private long last;
        private long farthest;

        private void pass(long timestamp, boolean evenIfFar) {
            if (timestamp <= near || evenIfFar) {
                last = Math.max(last, timestamp);
            } else {
                farthest = Math.max(farthest, timestamp);
            }
        }
    }

    /** Reused, so that a put allocates nothing. */
    private final Floor ofCommit = new Floor();

    private final long[] lastInStripe = new long[STRIPES];
    /** The hash of the row that took each stripe's last timestamp. */
    private final long[] rowInStripe = new long[STRIPES];

    private volatile long highestAssigned;
    /** The highest that was handed out for callers to stamp with. */
    private final AtomicLong reserved = new AtomicLong(NONE);
    /** The last that was handed out near the clock while others were far ahead. */
    private long reservedNear = NONE;

    private final AtomicLong pacedUntilNanos = new AtomicLong(System.nanoTime());

    public Timestamps(long highestStored) {
        highestAssigned = highestStored;
        startAboveHighest();
    }

    /** Of all that were assigned or handed out. */
    public long highest() {
        return Math.max(highestAssigned, reserved.get());
    }

    /** Takes note of a timestamp that is assigned now, or was before a restart. */
    public void observe(long timestamp) {
        if (timestamp > highestAssigned) {
            highestAssigned = timestamp;
        }
    }

    /** After a restart, any row may hold the highest. */
    public void startAboveHighest() {
        Arrays.fill(lastInStripe, highestAssigned);
    }

    /** Whether none so far is ahead of the clock by enough to matter, so that a new one may pass them all. */
    boolean areAllNear(long nowMicros) {
        return highest() <= nowMicros + NEAR_MICROS;
    }

    /** Hands out a timestamp above all so far, in every row. */
    long reserve(long nowMicros) {
        return reserved.accumulateAndGet(
                Math.max(nowMicros, highestAssigned + 1), (last, least) -> Math.max(last + 1, least));
    }

    /**
     * Hands out a timestamp above all that were assigned or handed out in a range.
     *
     * @param winning whether it must also pass those that callers chose
     */
    long reserveIn(Catalog catalog, Family family, KeyRange range, boolean winning, long nowMicros) {
        long near = nowMicros + NEAR_MICROS;
        boolean allNear = areAllNear(nowMicros);
        long floor = Math.max(nowMicros - 1, allNear ? highest() : nearOrNone(reservedNear, near));
        long stored = new StoredTimestamps(catalog, floor, near, winning ? Long.MAX_VALUE : highest())
                .highestIn(family, range);
        if (allNear || stored > Math.max(floor, near)) {
            return reserve(above(stored, 0));
        }
        reservedNear = stored + 1;
        reserved.accumulateAndGet(reservedNear, Math::max);
        return reservedNear;
    }

    /**
     * The base timestamp that a batch would take. Each operation adds its step: the microseconds that put it after
     * earlier operations of the batch on the same cell.
     *
     * @param steps the batch's highest step
     * @param winning whether it must pass all that is stored under it, as a conditional batch must
     */
    long baseFor(Catalog catalog, BatchWriter batch, int steps, boolean winning, long nowMicros) {
        LongList rows = batch.assignedRowHashes();
        if (rows.isEmpty() && !batch.assignsAcrossRows()) {
            return reserved.get(); // No operation uses it, and so the log carries this over a restart.
        }
        Floor floor = batch.assignsAcrossRows() ? floorForAnyRow(nowMicros) : floorForNoRow(ofCommit, nowMicros);
        for (int i = 0; i < rows.size(); i++) {
            int stripe = stripe(rows.get(i));
            long inStripe = lastInStripe[stripe];
            floor.pass(inStripe, rowInStripe[stripe] == rows.get(i) && inStripe - nowMicros <= MAX_HOT_ROW_LEAD_MICROS);
        }
        return winning || floor.farthest > floor.last
                ? baseAbove(floor, catalog, steps, winning, stored -> stored.highestUnder(batch))
                : floor.last + 1;
    }

    /** For a batch that may write to any row. */
    Floor floorForAnyRow(long nowMicros) {
        Floor floor = floorForNoRow(new Floor(), nowMicros);
        for (long inStripe : lastInStripe) {
            floor.pass(inStripe, false);
        }
        return floor;
    }

    /** The base that passes a floor, and as much as it must of what is stored under a batch. It needs no lock. */
    long baseAbove(Floor floor, Catalog catalog, int steps, boolean winning, ToLongFunction<StoredTimestamps> under) {
        var stored = new StoredTimestamps(catalog, floor.last, floor.near, winning ? Long.MAX_VALUE : floor.farthest);
        if (winning) {
            return above(under.applyAsLong(stored), steps);
        }
        return 1 + (floor.farthest <= floor.last ? floor.last : under.applyAsLong(stored));
    }

    /** The base with which a read shows a batch that is not committed. It passes what the commit would have to. */
    long baseForPreview(long highestStored, boolean winning, long nowMicros) {
        return Math.max(nowMicros, 1 + Math.min(highestStored, winning ? StoreClock.MAX_MICROS : highest()));
    }

    /** Records that a batch which may write to any row takes the timestamps up to this one. */
    void takeInEveryRow(long timestamp) {
        for (int stripe = 0; stripe < STRIPES; stripe++) {
            if (timestamp > lastInStripe[stripe]) {
                lastInStripe[stripe] = timestamp;
                rowInStripe[stripe] = NO_ROW;
            }
        }
        observe(timestamp);
    }

    /** Records that a batch takes {@code base} to {@code base + steps}. */
    void take(BatchWriter batch, long base, int steps) {
        LongList rows = batch.assignedRowHashes();
        if (rows.isEmpty() && !batch.assignsAcrossRows()) {
            return;
        }
        for (int i = 0; i < rows.size(); i++) {
            int stripe = stripe(rows.get(i));
            if (base + steps > lastInStripe[stripe]) {
                lastInStripe[stripe] = base + steps;
                rowInStripe[stripe] = rows.get(i);
            }
        }
        if (batch.assignsAcrossRows()) {
            takeInEveryRow(base + steps);
        }
        observe(base + steps);
    }

    /**
     * Holds a row that has run ahead to one write a microsecond, which stops its lead from growing. Its writers call this
     * after the commit lock, so that no other waits.
     */
    void pace(BatchWriter written, int steps, long nowMicros) {
        if (written.assignedRowHashes().isEmpty() || written.baseTimestamp() - nowMicros <= PACED_LEAD_MICROS) {
            return;
        }
        long start = System.nanoTime();
        long owedNanos = (steps + 1L) * 1_000;
        long end = pacedUntilNanos.updateAndGet(until -> (until - start > 0 ? until : start) + owedNanos);
        // The last microsecond is left to pass while the caller makes its next write.
        for (long left; (left = end - 1_000 - System.nanoTime()) > 0; ) {
            if (left > MAX_SPIN_NANOS) {
                LockSupport.parkNanos(left);
            } else {
                Thread.onSpinWait();
            }
        }
    }

    private Floor floorForNoRow(Floor floor, long nowMicros) {
        long lastReserved = reserved.get();
        floor.near = nowMicros + NEAR_MICROS;
        floor.farthest = lastReserved > floor.near ? lastReserved : NONE;
        floor.last =
                Math.max(nowMicros - 1, floor.farthest == NONE ? lastReserved : nearOrNone(reservedNear, floor.near));
        return floor;
    }

    /** Passing a timestamp that no clock can show would soon leave the store none to assign. */
    private long above(long stored, int steps) {
        if (stored > highest() && stored >= StoreClock.MAX_MICROS - steps) {
            throw new InvalidInputException("the write would be hidden by a cell or deletion with the timestamp "
                    + stored + ", which as microseconds lies after the year 9999");
        }
        return stored + 1;
    }

    private static long nearOrNone(long timestamp, long near) {
        return timestamp <= near ? timestamp : NONE;
    }

    private static int stripe(long rowHash) {
        return (int) rowHash & (STRIPES - 1);
    }
}
