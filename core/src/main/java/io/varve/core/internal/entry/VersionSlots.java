package io.varve.core.internal.entry;

import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.bytes.Bytes;

/**
 * Numbers the versions of each column in a merged, ascending stream. A family that keeps N versions keeps slots 0 to
 * N - 1. Dead versions hold their slots too, so that deleting or expiring one never uncovers an older one.
 */
public final class VersionSlots {
    private final ByteWriter column = new ByteWriter();
    private int slot;

    /** Forgets the current column, as is needed after a seek. */
    public void reset() {
        column.clear();
    }

    /** The slot of the stream's next cell or tombstone: 0 for the newest version of a column. */
    public int next(Entry version) {
        int length = Keys.columnLength(version, true);
        if (Bytes.equal(column.array(), column.length(), version.key(), length)) {
            return ++slot;
        }
        column.clear().put(version.key(), 0, length);
        slot = 0;
        return slot;
    }
}
