package io.varve.core.internal.collect;

import java.util.Arrays;

/** A hash table with linear probing, from which no single key is removed. */
public final class LongMap {
    private static final int FIRST_SLOTS = 8;

    private final long absent;
    /** A key and then its value for each slot. The slot is empty if its value is {@link #absent}. */
    private long[] slots;

    private int size;

    /** @param absent what {@link #get} returns for an unknown key. It is never stored. */
    public LongMap(long absent) {
        this.absent = absent;
        slots = new long[2 * FIRST_SLOTS];
        Arrays.fill(slots, absent);
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public long get(long key) {
        return slots[find(key) + 1];
    }

    /** Returns what {@link #get} did before. */
    public long put(long key, long value) {
        assert value != absent;
        int at = find(key);
        long previous = slots[at + 1];
        slots[at] = key;
        slots[at + 1] = value;
        if (previous == absent && ++size > slots.length / 3) {
            grow();
        }
        return previous;
    }

    public void clear() {
        if (size > 0) {
            Arrays.fill(slots, absent);
            size = 0;
        }
    }

    /** Where the key is, or else would go. */
    private int find(long key) {
        int mask = slots.length - 2;
        int at = Scramble.toInt(key) & mask;
        while (slots[at + 1] != absent && slots[at] != key) {
            at = (at + 2) & mask;
        }
        return at;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[2 * old.length];
        Arrays.fill(slots, absent);
        for (int from = 0; from < old.length; from += 2) {
            if (old[from + 1] != absent) {
                int at = find(old[from]);
                slots[at] = old[from];
                slots[at + 1] = old[from + 1];
            }
        }
    }
}
