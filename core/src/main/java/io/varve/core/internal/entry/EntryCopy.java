package io.varve.core.internal.entry;

import io.varve.core.internal.bytes.ByteWriter;

/** Reusable storage for an entry that must outlive the cursor position it came from. */
public final class EntryCopy {
    private final ByteWriter key = new ByteWriter();
    private final ByteWriter value = new ByteWriter();
    private final Entry entry = new Entry();

    /** Replaces what is held with a copy of {@code source}, and returns the copy. */
    public Entry copy(Entry source) {
        key.clear().put(source.key(), 0, source.keyLength());
        entry.setKey(key.array(), key.length(), source.rowLength());
        if (source.isBoundary()) {
            return entry.setBoundary(source.below(), source.above());
        }
        value.clear().put(source.value(), source.valueOffset(), source.valueLength());
        return entry.set(source.kind(), source.timestamp(), source.ttlMillis(), source.deletionTimeMillis())
                .setValue(value.array(), 0, value.length());
    }

    public Entry entry() {
        return entry;
    }
}
