package io.varve.kafka.internal.store;

import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows between two bounds, both included, whose keys pass a filter.
 *
 * @param keyOffset where the key starts in such a row
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Range(byte[] first, byte[] last, int keyOffset, Predicate<byte[]> filter, boolean forward) {
    static final byte[] LEAST_KEY = {};

    /** @param last null for no bound */
    static Range ofKeys(byte[] first, byte @Nullable [] last, Predicate<byte[]> filter, boolean forward) {
        byte[] lastRow = last == null ? new byte[] {Layout.BY_KEY + 1} : Layout.rowOf(last);
        return new Range(Layout.rowOf(first), lastRow, 1, filter, forward);
    }

    /** For a store that keeps its entries by time too. The times are not negative. */
    static Range ofTimes(Layout layout, long from, long to, boolean forward) {
        byte[] past = Layout.startOfTime(to + 1); // It is compared unsigned, so it may overflow.
        return new Range(Layout.startOfTime(from), past, 1 + layout.timeBytes(), key -> true, forward);
    }

    byte[] keyOf(byte[] row) {
        return Arrays.copyOfRange(row, keyOffset, row.length);
    }
}
