package io.varve.cql.internal.read;

import io.varve.cql.internal.storage.StoredRow;
import org.jspecify.annotations.Nullable;

/** The rows of a result, one at a time. */
interface Lines extends AutoCloseable {
    /**
     * One row of a result.
     *
     * @param first the first stored row that it came from; null only for an aggregate of none
     * @param last the last one
     * @param inPartition its number among the lines of its partition, from 1; or the bits of its score, in a vector search
     */
    @SuppressWarnings("ArrayRecordComponent") // Lines are never compared.
    record Line(
            byte[][] values,
            @Nullable StoredRow first,
            @Nullable StoredRow last,
            long inPartition) {}

    @Nullable
    Line next();

    @Override
    void close();
}
