package io.varve.core.internal.batch;

import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.collect.LongList;
import io.varve.core.internal.collect.LongMap;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.Keys;
import java.util.function.LongPredicate;

/**
 * Makes the later of two operations in a batch win where they may touch one cell, by giving it a higher step. Cells
 * and rows are known by their hashes: a collision costs a microsecond and never the order. A group takes the highest
 * step that any of its cells needs. A deletion of a range of rows counts as touching every cell of its family.
 */
public final class ProgramOrder {
    private static final int UNTOUCHED = -1;

    private final LongMap cellSteps = new LongMap(UNTOUCHED);
    private final LongMap rowSteps = new LongMap(UNTOUCHED);
    private final LongMap rangeSteps = new LongMap(UNTOUCHED);
    private final LongMap familySteps = new LongMap(UNTOUCHED);
    private final LongList cells = new LongList();
    private long highest;

    /** Writes the step of an operation that follows all that this has been given. It moves to the end of a group. */
    public void assignStep(BatchReader operation) {
        assignStep(operation, row -> true);
    }

    /** Writes the steps into a whole batch, and returns the highest. */
    static int assignSteps(byte[] batch, int length, boolean deletesRows) {
        LongMap contested = rowsOfSeveralOperations(batch, length);
        if (contested.isEmpty() && !deletesRows) {
            return 0;
        }
        var order = new ProgramOrder();
        LongPredicate mayBeContested = row -> contested.get(row) != UNTOUCHED;
        for (var reader = new BatchReader().wrap(batch, 0, length); reader.nextOperation(); ) {
            order.assignStep(reader, mayBeContested);
        }
        return (int) order.highest;
    }

    private void assignStep(BatchReader operation, LongPredicate mayBeContested) {
        if (!operation.hasAssignedTimestamp()) {
            return;
        }
        long row = rowOf(operation);
        boolean isContested = mayBeContested.test(row);
        long step = operation.isRangeDeletion() ? 0 : familySteps.get(operation.family()) + 1;
        if (operation.deletesRows()) {
            step = highest; // A deletion wins a tie, so it need not step up.
            familySteps.put(operation.family(), step);
        } else if (isContested && operation.isRangeDeletion()) {
            step = Math.max(rowSteps.get(row), 0);
            rangeSteps.put(row, step);
        } else if (isContested) {
            collectCells(operation, cells);
            for (int i = 0; operation.hasStep() && i < cells.size(); i++) {
                step = Math.max(step, Math.max(cellSteps.get(cells.get(i)), rangeSteps.get(row)) + 1);
            }
            for (int i = 0; i < cells.size(); i++) {
                cellSteps.put(cells.get(i), step);
            }
        }
        if (isContested) {
            rowSteps.put(row, Math.max(rowSteps.get(row), step));
        }
        if (operation.hasStep()) {
            operation.setStep((int) step);
        }
        highest = Math.max(highest, step);
    }

    /** The cells of a group differ, so a row with one operation needs no look at its cells. */
    private static LongMap rowsOfSeveralOperations(byte[] batch, int length) {
        var seen = new LongMap(UNTOUCHED);
        var repeated = new LongMap(UNTOUCHED);
        for (var reader = new BatchReader().wrap(batch, 0, length); reader.nextOperation(); ) {
            long row = rowOf(reader);
            if (reader.hasAssignedTimestamp() && seen.put(row, 0) != UNTOUCHED) {
                repeated.put(row, 0);
            }
        }
        return repeated;
    }

    private static long rowOf(BatchReader operation) {
        return Keys.rowHash(operation.entry().key(), operation.entry().rowLength()) + operation.family();
    }

    private static void collectCells(BatchReader operation, LongList cells) {
        cells.clear();
        Entry entry = operation.entry();
        do {
            cells.add(
                    Bytes.hash(entry.key(), 0, Keys.columnLength(entry, operation.isVersioned())) + operation.family());
        } while (entry.remainingInGroup() > 0 && operation.next());
    }
}
