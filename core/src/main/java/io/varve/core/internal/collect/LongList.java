package io.varve.core.internal.collect;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.LongStream;

/** A growing array. */
public final class LongList {
    private long[] values = new long[4];
    private int size;

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public long get(int index) {
        return values[Objects.checkIndex(index, size)];
    }

    /** For a list to which only {@code int}s were added. */
    public int getInt(int index) {
        return (int) get(index);
    }

    public boolean contains(long value) {
        for (int i = 0; i < size; i++) {
            if (values[i] == value) {
                return true;
            }
        }
        return false;
    }

    public LongStream stream() {
        return Arrays.stream(values, 0, size);
    }

    public void add(long value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, 2 * size);
        }
        values[size++] = value;
    }

    /** Keeps only so many of the first values. */
    public void truncate(int kept) {
        size = Objects.checkIndex(kept, size + 1);
    }

    public void clear() {
        size = 0;
    }
}
