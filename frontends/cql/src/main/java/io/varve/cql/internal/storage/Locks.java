package io.varve.cql.internal.storage;

import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Locks on stripes of partitions. A write that reads first takes its stripes alone, and any other shares them. A change
 * of schema takes them all, so that no write is under way that was planned without it. Reads take none.
 */
public final class Locks {
    private static final int STRIPES = 256;

    /** Locks that are held. */
    public interface Held extends AutoCloseable {
        @Override
        void close();
    }

    private final ReadWriteLock[] stripes = new ReadWriteLock[STRIPES];

    public Locks() {
        // Fair, or an index that is being filled would take them back before any waiting write wakes.
        Arrays.setAll(stripes, unused -> new ReentrantReadWriteLock(true));
    }

    public static int stripeOf(byte[] key) {
        return (Arrays.hashCode(key) * 0x9e3779b9) >>> Integer.numberOfLeadingZeros(STRIPES - 1);
    }

    /** Takes them in ascending order, as everyone does. */
    public Held lock(BitSet chosen, boolean alone) {
        for (int i = chosen.nextSetBit(0); i >= 0; i = chosen.nextSetBit(i + 1)) {
            lockOf(i, alone).lock();
        }
        return () -> {
            for (int i = chosen.nextSetBit(0); i >= 0; i = chosen.nextSetBit(i + 1)) {
                lockOf(i, alone).unlock();
            }
        };
    }

    public void withAll(Runnable work) {
        var all = new BitSet();
        all.set(0, STRIPES);
        Held held = lock(all, true);
        try {
            work.run();
        } finally {
            held.close();
        }
    }

    private Lock lockOf(int stripe, boolean alone) {
        return alone ? stripes[stripe].writeLock() : stripes[stripe].readLock();
    }
}
