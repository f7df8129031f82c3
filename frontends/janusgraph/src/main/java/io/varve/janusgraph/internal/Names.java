package io.varve.janusgraph.internal;

import io.varve.Slice;
import java.util.Arrays;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.jspecify.annotations.Nullable;

/**
 * JanusGraph's keys and columns as Varve's row keys and names. One that Varve refuses to store cannot be there, so
 * looking for it, deleting it or using it as a bound is no error.
 */
final class Names {
    private static final int MAX_BYTES = 65_535;

    private Names() {}

    /** May be the buffer's own array. */
    static byte[] bytes(StaticBuffer buffer) {
        return buffer.as(StaticBuffer.ARRAY_FACTORY);
    }

    static boolean isStorable(StaticBuffer name) {
        return name.length() > 0 && name.length() <= MAX_BYTES;
    }

    /** Null if the query can select nothing. */
    static @Nullable Slice<byte[]> columns(SliceQuery query) {
        return query.getLimit() == 0 ? null : between(query.getSliceStart(), query.getSliceEnd());
    }

    /** From the start up to but without the end, or null if nothing lies there. */
    static @Nullable Slice<byte[]> between(StaticBuffer start, StaticBuffer end) {
        byte[] first = bytes(start);
        byte[] last = bytes(end);
        if (Arrays.compareUnsigned(first, last) >= 0) {
            return null;
        }
        // Nothing storable lies between a bound that is too long and its longest storable prefix.
        Slice<byte[]> open =
                first.length > MAX_BYTES ? Slice.after(Arrays.copyOf(first, MAX_BYTES)) : Slice.from(first);
        return last.length > MAX_BYTES ? open.andUpTo(Arrays.copyOf(last, MAX_BYTES)) : open.andBefore(last);
    }
}
