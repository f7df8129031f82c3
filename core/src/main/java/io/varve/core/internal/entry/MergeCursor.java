package io.varve.core.internal.entry;

import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.bytes.Bytes;
import java.util.Arrays;
import java.util.List;

/**
 * Several streams as one. Of each key it gives the winner, unless a range deletion covers it, and it gives a boundary
 * only where the winning deletion changes. Tombstones and expired cells stay: the clock plays no part here.
 *
 * <p>The sources wait in a sorted array rather than a heap. They are few and, under size-tiered compaction, one of
 * them supplies most entries, so a step usually costs one comparison, which also reveals a tie.
 */
public final class MergeCursor implements EntryCursor {
    private static final int COVERED_BEFORE_LEAP = 16;

    private static final class Source {
        final EntryCursor cursor;
        final Deletion inForce = new Deletion();
        Entry entry = new Entry();
        boolean tiedWithPrevious;

        Source(EntryCursor cursor) {
            this.cursor = cursor;
        }
    }

    private final Source[] sources;
    private final Source[] queue;
    private int queued;
    /** How many sources at the head of the queue are on an entry that has been used. */
    private int used;

    private KeyRange range = KeyRange.ALL;
    private boolean reversed;
    private final Deletion inForce = new Deletion();
    private final Deletion nextInForce = new Deletion();
    private final ByteWriter boundaryKey = new ByteWriter();
    private final Entry boundary = new Entry();
    private Entry current = boundary;
    private long coveredCells;

    public MergeCursor(List<? extends EntryCursor> cursors) {
        sources = new Source[cursors.size()];
        queue = new Source[sources.length];
        for (int i = 0; i < sources.length; i++) {
            sources[i] = new Source(cursors.get(i));
        }
    }

    @Override
    public void seek(KeyRange newRange, boolean newReversed) {
        range = newRange;
        reversed = newReversed;
        inForce.clear();
        for (int i = 0; i < sources.length; i++) {
            sources[i].cursor.seek(range, reversed);
            sources[i].inForce.clear();
            queue[i] = sources[i];
        }
        queued = sources.length;
        used = queued;
    }

    @Override
    public boolean next() {
        while (advanceUsed()) {
            if (queue[0].entry.isBoundary() ? takeBoundaries() : takeCells()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public Entry entry() {
        return current;
    }

    /** How many keys have been passed over because a range deletion covers them. */
    public long coveredCells() {
        return coveredCells;
    }

    private boolean takeCells() {
        current = queue[0].entry;
        for (used = 1; used < queued && queue[used].tiedWithPrevious; used++) {
            if (Reconciliation.compare(queue[used].entry, current) > 0) {
                current = queue[used].entry;
            }
        }
        if (inForce.covers(current.timestamp())) {
            if (++coveredCells % COVERED_BEFORE_LEAP == 0) {
                leap(queue[0]);
            }
            return false;
        }
        return true;
    }

    /**
     * Moves a source that is wholly older than the deletion in force up to the next entry of the deletion's own source.
     * The deletion lasts at least that far, so a large deleted range costs a seek and not a scan.
     */
    private void leap(Source covered) {
        if (covered.cursor.maxTimestamp() >= inForce.timestamp()) {
            return;
        }
        for (int i = queued - 1; i >= used; i--) {
            if (queue[i].inForce.sameAs(inForce)) {
                byte[] key = Arrays.copyOf(queue[i].entry.key(), queue[i].entry.keyLength());
                covered.cursor.seek(
                        range.intersect(reversed ? KeyRange.of(Bytes.EMPTY, key) : KeyRange.of(key, null)), reversed);
                covered.inForce.clear();
                return;
            }
        }
    }

    private boolean takeBoundaries() {
        Entry first = queue[0].entry;
        boundaryKey.clear().put(first.key(), 0, first.keyLength());
        current = boundary.setKey(boundaryKey.array(), boundaryKey.length(), first.rowLength())
                .setBoundary(inForce, inForce);
        do {
            Source source = queue[0];
            source.inForce.set(reversed ? source.entry.below() : source.entry.above());
            used = 1;
        } while (advanceUsed() && Entry.comparePositions(queue[0].entry, boundary) == 0);

        nextInForce.clear();
        for (int i = 0; i < queued; i++) {
            nextInForce.raise(queue[i].inForce);
        }
        if (nextInForce.sameAs(inForce)) {
            return false;
        }
        inForce.set(nextInForce);
        (reversed ? boundary.below() : boundary.above()).set(inForce);
        return true;
    }

    /** Moves each used source on and back into order, and says whether any source is left. */
    private boolean advanceUsed() {
        for (; used > 0; used--) {
            Source source = queue[used - 1];
            if (source.cursor.next()) {
                source.entry = source.cursor.entry();
                sink(source, used - 1);
            } else {
                System.arraycopy(queue, used, queue, used - 1, queued - used);
                queued--;
            }
        }
        return queued > 0;
    }

    private void sink(Source source, int from) {
        int at = from;
        source.tiedWithPrevious = false;
        for (; at + 1 < queued; at++) {
            int order = Entry.comparePositions(source.entry, queue[at + 1].entry);
            if (reversed ? order > 0 : order < 0) {
                break;
            }
            source.tiedWithPrevious = order == 0;
            queue[at] = queue[at + 1];
        }
        queue[at] = source;
    }
}
