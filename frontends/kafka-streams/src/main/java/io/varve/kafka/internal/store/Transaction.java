package io.varve.kafka.internal.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The writes since the last commit, which wait on the heap so that no crash can leave them behind. Not thread-safe. */
final class Transaction implements Sink {
    /** A tree node, a write and the headers of two arrays. */
    private static final int WRITE_OVERHEAD_BYTES = 96;

    private final NavigableMap<Long, NavigableMap<byte[], Write>> segments = new TreeMap<>();
    private long bytes;

    /** A null value deletes. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Write(byte[] row, byte @Nullable [] value) {
        byte @Nullable [] copyOfValue() {
            return value == null ? null : value.clone();
        }

        private long bytes() {
            return (long) WRITE_OVERHEAD_BYTES + row.length + (value == null ? 0 : value.length);
        }
    }

    @Override
    public void put(long segment, byte[] row, byte @Nullable [] value) {
        var write = new Write(row, value == null ? null : value.clone());
        Write replaced = segments.computeIfAbsent(segment, id -> new TreeMap<>(Arrays::compareUnsigned))
                .put(write.row(), write);
        bytes += write.bytes() - (replaced == null ? 0 : replaced.bytes());
    }

    @Nullable
    Write find(long segment, byte[] row) {
        var writes = segments.get(segment);
        return writes == null ? null : writes.get(row);
    }

    /** A copy, in the range's direction and unfiltered. */
    List<Write> within(long segment, Range range) {
        var writes = segments.get(segment);
        if (writes == null) {
            return List.of();
        }
        writes = writes.subMap(range.first(), true, range.last(), true);
        return new ArrayList<>((range.forward() ? writes : writes.descendingMap()).values());
    }

    NavigableSet<Long> segmentIds() {
        return segments.navigableKeySet();
    }

    long count() {
        return segments.values().stream().mapToLong(NavigableMap::size).sum();
    }

    long bytes() {
        return bytes;
    }

    void writeTo(Sink sink, long firstLiveSegment) {
        segments.tailMap(firstLiveSegment)
                .forEach((id, writes) -> writes.values().forEach(write -> sink.put(id, write.row(), write.value())));
    }

    void clear() {
        segments.clear();
        bytes = 0;
    }
}
