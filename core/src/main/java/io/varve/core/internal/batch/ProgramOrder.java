package io.varve.core.internal.batch;

import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.Keys;
import org.agrona.collections.Long2LongHashMap;

/**
 * Makes the later of two operations in a batch win where they may touch one cell, by giving it a higher step. Cells
 * and rows are known by their hashes: a collision costs a microsecond and never the order.
 */
final class ProgramOrder {
    private static final int UNTOUCHED = -1;

    private ProgramOrder() {}

    /** Writes the steps into the batch, and returns the highest. */
    static int assignSteps(byte[] batch, int length) {
        var cellSteps = new Long2LongHashMap(UNTOUCHED);
        var rowSteps = new Long2LongHashMap(UNTOUCHED);
        var rangeSteps = new Long2LongHashMap(UNTOUCHED);
        long highest = 0;
        for (var reader = new BatchReader().wrap(batch, 0, length); reader.next(); ) {
            if (!reader.hasAssignedTimestamp()) {
                continue;
            }
            Entry entry = reader.entry();
            long row = Keys.rowHash(entry.key(), entry.rowLength()) + reader.family();
            long step;
            if (reader.isRangeDeletion()) {
                step = Math.max(rowSteps.get(row), 0); // A deletion wins a tie, so it need not step up.
                rangeSteps.put(row, step);
            } else {
                long cell =
                        Bytes.hash(entry.key(), 0, Keys.columnLength(entry, reader.isVersioned())) + reader.family();
                step = reader.hasStep() ? Math.max(cellSteps.get(cell), rangeSteps.get(row)) + 1 : 0;
                cellSteps.put(cell, step);
            }
            rowSteps.put(row, Math.max(rowSteps.get(row), step));
            if (reader.hasStep()) {
                Bytes.putInt(batch, reader.stepOffset(), (int) step);
            }
            highest = Math.max(highest, step);
        }
        return (int) highest;
    }
}
