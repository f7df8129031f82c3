package io.varve.memtable.internal;

import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import org.jspecify.annotations.Nullable;

/** Interleaves cells and boundaries. Cells that a deletion covers stay in the stream, for the merge to drop. */
final class MemtableCursor implements EntryCursor {
    private final CellCursor cells;
    private final RangeDeletions deletions;
    private final long sequence;
    private final long maxTimestamp;
    /** Made when first needed: most memtables hold no range deletion. */
    private @Nullable BoundaryCursor boundaries;

    private boolean reversed;
    private boolean hasCell;
    private boolean hasBoundary;
    private boolean cellUsed;
    private boolean boundaryUsed;

    MemtableCursor(CellCursor cells, RangeDeletions deletions, long sequence, long maxTimestamp) {
        this.maxTimestamp = maxTimestamp;
        this.cells = cells;
        this.deletions = deletions;
        this.sequence = sequence;
    }

    @Override
    public void seek(KeyRange range, boolean newReversed) {
        reversed = newReversed;
        cells.seek(range, reversed);
        if (boundaries == null && !deletions.isEmpty()) {
            boundaries = deletions.cursor(sequence);
        }
        if (boundaries != null) {
            boundaries.seek(range, reversed);
        }
        cellUsed = true;
        boundaryUsed = true;
    }

    @Override
    public long maxTimestamp() {
        return maxTimestamp;
    }

    @Override
    public boolean next() {
        if (boundaries == null) {
            return cells.next();
        }
        if (cellUsed) {
            hasCell = cells.next();
        }
        if (boundaryUsed) {
            hasBoundary = boundaries.next();
        }
        boundaryUsed = hasBoundary
                && (!hasCell || (Entry.comparePositions(boundaries.entry(), cells.entry()) < 0) != reversed);
        cellUsed = hasCell && !boundaryUsed;
        return hasCell || hasBoundary;
    }

    @Override
    public Entry entry() {
        return boundaries != null && boundaryUsed ? boundaries.entry() : cells.entry();
    }
}
