package io.varve.cql.internal.storage;

import io.varve.Slice;
import org.jspecify.annotations.Nullable;

/** Translates between a table's keys and {@link CellFormat cells} and what its family takes and gives. */
interface Mapping {
    Object toRowKey(byte[] key);

    byte[] fromRowKey(Object rowKey);

    Object toName(byte[] name);

    /** Null if the table has no column for it. */
    byte @Nullable [] fromName(Object name);

    Object toValue(byte[] name, byte[] value);

    byte[] fromValue(byte[] name, Object value);

    /** It may take in more than the range, but only if {@link #isExact} is false. */
    Slice<Object> toSlice(Range range);

    boolean isExact();
}
