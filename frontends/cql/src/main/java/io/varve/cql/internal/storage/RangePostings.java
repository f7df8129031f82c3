package io.varve.cql.internal.storage;

import static java.util.Objects.requireNonNull;

import io.varve.Cursor;
import io.varve.Query;
import io.varve.Slice;
import io.varve.cql.internal.type.Bytes;
import java.util.Arrays;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The postings of a range of terms. The index has them by term, so none is known to be the first until all have been read.
 * They are therefore gathered, a little at a time, and sorted. If they do not fit, the lowest are kept, and the rest are
 * gathered again once the query has passed those.
 */
final class RangePostings implements Postings {
    private static final int MAX_BYTES = 4 << 20;

    private final IndexStorage index;
    /** Null if the range is empty. */
    private final @Nullable Slice<byte[]> terms;

    private final Meter meter;
    private final NavigableSet<byte[]> names = new TreeSet<>(Arrays::compareUnsigned);
    private long heldBytes;
    /** Names below this are left out. */
    private byte[] lowest = Bytes.EMPTY;
    /** Whether names above the last have been left out. */
    private boolean overflowed;
    /** Where the gathering goes on. Null at its start. */
    private byte @Nullable [] position;

    private boolean gathered;

    RangePostings(IndexStorage index, byte @Nullable [] from, byte @Nullable [] to, Meter meter) {
        this.index = index;
        this.meter = meter;
        gathered = from != null && to != null && Arrays.compareUnsigned(from, to) >= 0;
        Slice<byte[]> start = from == null ? Slice.all() : Slice.from(from);
        terms = gathered ? null : to == null ? start : start.andBefore(to);
    }

    @Override
    public IndexStorage index() {
        return index;
    }

    @Override
    public boolean covers(byte[] name) {
        return gathered && Arrays.compareUnsigned(name, lowest) >= 0 && !isCutOff(name);
    }

    @Override
    public byte @Nullable [] atOrAfter(byte[] name, Moment at) {
        return names.ceiling(name);
    }

    @Override
    public void pause() {}

    /** Reads up to so many more entries, for a query that has come as far as this name. Returns whether that ended it. */
    boolean gather(int entries, byte[] reached, Moment at) {
        if (terms == null || (gathered && !isCutOff(reached))) {
            return false;
        } else if (position == null) {
            startAt(reached);
        }
        Query<byte[], byte[], byte[]> all = at.read(index.family().rows(terms));
        Cursor<byte[], byte[], byte[]> cursor = meter.open(position == null ? all : all.after(position));
        try {
            int count = 0;
            for (; count < entries && cursor.next(); count++) {
                add(index.listedBy(cursor.name()));
            }
            gathered = count < entries;
            position = gathered ? null : cursor.position();
        } finally {
            meter.close(cursor);
        }
        return gathered;
    }

    private void startAt(byte[] name) {
        meter.release(heldBytes);
        heldBytes = 0;
        names.clear();
        lowest = name;
        overflowed = false;
    }

    private void add(byte[] name) {
        if (Arrays.compareUnsigned(name, lowest) < 0 || isCutOff(name) || !names.add(name)) {
            return;
        }
        heldBytes += size(name);
        meter.hold(size(name));
        while (heldBytes > MAX_BYTES) {
            long freed = size(requireNonNull(names.pollLast()));
            heldBytes -= freed;
            meter.release(freed);
            overflowed = true;
        }
    }

    private boolean isCutOff(byte[] name) {
        return overflowed && Arrays.compareUnsigned(name, names.last()) > 0;
    }

    private static long size(byte[] name) {
        return (long) Meter.OVERHEAD_BYTES + name.length;
    }
}
