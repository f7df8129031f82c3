package io.varve.kafka.internal.store;

import org.jspecify.annotations.Nullable;

/** Where a write goes: to disk, into a batch or into the open transaction. */
interface Sink {
    /** A null value deletes. The sink may keep the row key. */
    void put(long segment, byte[] row, byte @Nullable [] value);
}
