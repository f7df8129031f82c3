package io.varve.kafka.internal.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Restored writes that wait on the heap, so that many go in together in the order of their rows. A memtable takes those
 * with no search from its top, which is otherwise half the time of a restore. Not thread-safe.
 */
final class Backlog implements Sink {
    /** A write, its place in the list and the headers of two arrays. */
    private static final int WRITE_OVERHEAD_BYTES = 80;

    private List<Write> writes = new ArrayList<>();
    private long bytes;

    private static final class Write {
        final long segment;
        final byte[] row;
        final byte @Nullable [] value;
        /** The row's first bytes past those that all share. It spares most comparisons a visit to the rows. */
        long lead;

        Write(long segment, byte[] row, byte @Nullable [] value) {
            this.segment = segment;
            this.row = row;
            this.value = value;
        }

        int compareRows(Write other) {
            return lead != other.lead ? Long.compareUnsigned(lead, other.lead) : Arrays.compareUnsigned(row, other.row);
        }
    }

    /** It keeps the value too, which Streams has read from a changelog and never changes. */
    @Override
    public void put(long segment, byte[] row, byte @Nullable [] value) {
        writes.add(new Write(segment, row, value));
        bytes += WRITE_OVERHEAD_BYTES + row.length + (value == null ? 0L : value.length);
    }

    boolean isEmpty() {
        return writes.isEmpty();
    }

    long bytes() {
        return bytes;
    }

    /** Gives each row's last write, and keeps them all in case the sink fails. */
    void writeTo(Sink sink, long firstLiveSegment) {
        int shared = sharedBytes();
        writes.forEach(write -> write.lead = eightBytes(write.row, shared));
        writes.sort(Write::compareRows); // Stable, so a row's last write stays its last.
        for (int i = 0; i < writes.size(); i++) {
            Write write = writes.get(i);
            boolean replaced = i + 1 < writes.size() && write.compareRows(writes.get(i + 1)) == 0;
            if (!replaced && write.segment >= firstLiveSegment) {
                sink.put(write.segment, write.row, write.value);
            }
        }
    }

    void clear() {
        writes = new ArrayList<>();
        bytes = 0;
    }

    private int sharedBytes() {
        byte[] first = isEmpty() ? Range.LEAST_KEY : writes.get(0).row;
        int shared = first.length;
        for (Write write : writes) {
            int mismatch = Arrays.mismatch(first, 0, shared, write.row, 0, Math.min(shared, write.row.length));
            shared = mismatch < 0 ? shared : mismatch;
        }
        return shared;
    }

    private static long eightBytes(byte[] row, int from) {
        long packed = 0;
        for (int i = from; i < from + Long.BYTES; i++) {
            packed = (packed << Byte.SIZE) | (i < row.length ? Byte.toUnsignedInt(row[i]) : 0);
        }
        return packed;
    }
}
