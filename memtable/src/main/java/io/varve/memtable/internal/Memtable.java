package io.varve.memtable.internal;

import io.varve.core.internal.batch.BatchReader;
import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.bytes.NotInlined;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.Group;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Kind;
import io.varve.core.internal.entry.Lookup;
import io.varve.core.internal.entry.MergeCursor;
import io.varve.core.internal.entry.NewestVersionsCursor;
import io.varve.core.internal.system.RefCounted;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A family's recent writes, sorted, in native memory.
 *
 * <p>One thread writes at a time, with sequences that never fall. Any number read beside it, without a lock, for as
 * long as they hold a reference. A reader sees exactly the writes up to its sequence, provided that all of those
 * returned before it began.
 */
public final class Memtable extends RefCounted {
    private final Arena arena;
    private final Cells cells;

    /** Made when first needed, since a store may have thousands of idle families. */
    private volatile @Nullable Groups groups;

    private final RangeDeletions deletions;
    // With one writer these need no atomic update, and a release costs no fence.
    private final AtomicLong minTimestamp = new AtomicLong(Long.MAX_VALUE);
    private final AtomicLong maxTimestamp = new AtomicLong(Long.MIN_VALUE);
    private final AtomicLong minDeletionTimeMillis = new AtomicLong(Entry.NEVER);
    private final AtomicLong cellCount = new AtomicLong();
    private final AtomicLong tombstoneCount = new AtomicLong();
    private volatile boolean freed;

    /** Makes a memtable that allocates nothing until written to, and tells {@code allocated} of each allocation. */
    public Memtable(LongConsumer allocated) {
        this(new ChunkPool(0), allocated);
    }

    /** The same, with memory that earlier memtables have left. */
    public Memtable(ChunkPool pool, LongConsumer allocated) {
        this(new Arena(pool, false, allocated));
    }

    private Memtable(Arena arena) {
        this.arena = arena;
        cells = new Cells(arena);
        deletions = new RangeDeletions(arena);
    }

    /** One that sorts a single batch. It starts in a borrowed chunk, so a small one allocates and frees nothing. */
    public static Memtable shortLived(ChunkPool pool, LongConsumer allocated) {
        return new Memtable(new Arena(pool, true, allocated));
    }

    /** Adds a batch's current operation. If that is a group, it adds all of it, and leaves the batch on its last cell. */
    @NotInlined
    public void apply(BatchReader operation, long sequence) {
        if (operation.isRangeDeletion()) {
            ByteWriter end = operation.rangeEnd();
            deleteRange(operation.entry(), end.array(), end.length(), sequence);
        } else if (operation.isGroup()) {
            putGroup(operation, sequence);
        } else {
            put(operation.entry(), sequence);
        }
    }

    /** Adds a copy of a cell or tombstone. */
    public void put(Entry entry, long sequence) {
        requireLive();
        count(entry, 1);
        cells.put(entry, sequence);
    }

    /** Deletes from the key of {@code start}, a tombstone, up to a greater key, which is excluded. That is in the same row, if the start has one. */
    public void deleteRange(Entry start, byte[] end, int endLength, long sequence) {
        requireLive();
        count(start, 1);
        deletions.add(start, end, endLength, sequence);
        cells.cover(start, end, endLength, sequence);
        Groups present = groups;
        if (present != null) {
            present.cover(start, end, endLength, sequence);
        }
    }

    /** Offers the winner at the key, and the deletion in force there. */
    @NotInlined
    public void lookUp(Lookup lookup, long sequence) {
        requireLive();
        cells.lookUp(lookup, sequence);
        Groups present = groups;
        if (present != null) {
            present.lookUp(lookup, sequence);
        }
        deletions.lookUp(lookup, sequence);
    }

    /** A cursor that has yet to seek. It leaps most cells that its own deletions cover; a merge drops the others. */
    public EntryCursor cursor(long sequence) {
        return cursor(sequence, true);
    }

    /** The same for ranges within one row. Null if no write can concern the row. */
    public @Nullable EntryCursor cursorInRow(long sequence, KeyRange row) {
        requireLive();
        Groups present = groups;
        boolean inCells = cells.hasRow(row);
        boolean inGroups = present != null && present.hasRow(row);
        return inCells || inGroups || deletions.origin(row) != Arena.NIL
                ? cursor(sequence, true, inCells, inGroups ? present : null)
                : null;
    }

    /** The same with every covered cell, for tools that show what is stored. */
    public EntryCursor cursorWithCoveredCells(long sequence) {
        return cursor(sequence, false);
    }

    /** What a run must hold in this memtable's place: no covered cell, and no version beyond those a family keeps. */
    public EntryCursor flushCursor(long sequence, int keptVersions) {
        EntryCursor uncovered = deletions.isEmpty() ? cursor(sequence) : new MergeCursor(List.of(cursor(sequence)));
        return keptVersions > 1 ? new NewestVersionsCursor(uncovered, keptVersions) : uncovered;
    }

    /** The sum of all allocations. Freeing does not change it. */
    public long allocatedBytes() {
        return arena.allocatedBytes();
    }

    /** Over all writes, deletions included. {@link Long#MAX_VALUE} if there are none. */
    public long minTimestamp() {
        return minTimestamp.get();
    }

    /** Over all writes, deletions included. {@link Long#MIN_VALUE} if there are none. */
    public long maxTimestamp() {
        return maxTimestamp.get();
    }

    /** The earliest expiry or deletion time, or {@link Entry#NEVER}. */
    public long minDeletionTimeMillis() {
        return minDeletionTimeMillis.get();
    }

    /** Whether it holds the deletion of a range of rows. */
    public boolean deletesRows() {
        return deletions.anySpansRows();
    }

    /** How many cells were written, whether or not they won. */
    public long cellCount() {
        return cellCount.get();
    }

    /** How many tombstones and range deletions were written, whether or not they won. */
    public long tombstoneCount() {
        return tombstoneCount.get();
    }

    @Override
    protected void free() {
        freed = true;
        arena.free();
    }

    private EntryCursor cursor(long sequence, boolean leapsCovered) {
        requireLive();
        return cursor(sequence, leapsCovered, !cells.isEmpty(), groups);
    }

    private EntryCursor cursor(long sequence, boolean leapsCovered, boolean withCells, @Nullable Groups withGroups) {
        EntryCursor all;
        if (withGroups == null) {
            all = cells.cursor(sequence, leapsCovered);
        } else if (!withCells) {
            all = withGroups.cursor(sequence, leapsCovered);
        } else {
            all = new MergeCursor(
                    List.of(cells.cursor(sequence, leapsCovered), withGroups.cursor(sequence, leapsCovered)));
        }
        return new MemtableCursor(all, deletions, sequence, maxTimestamp());
    }

    private void putGroup(BatchReader operation, long sequence) {
        requireLive();
        Group group = operation.group();
        assert group.index() == 0;
        count(operation.entry(), group.count());
        Groups present = groups;
        if (present == null) {
            present = new Groups(arena);
            groups = present;
        }
        if (present.tryPut(operation, sequence)) {
            group.moveTo(group.count() - 1);
            return;
        }
        do {
            cells.put(operation.entry(), sequence);
        } while (group.remaining() > 0 && operation.next());
    }

    private void count(Entry write, int times) {
        minTimestamp.setRelease(Math.min(minTimestamp.getPlain(), write.timestamp()));
        maxTimestamp.setRelease(Math.max(maxTimestamp.getPlain(), write.timestamp()));
        minDeletionTimeMillis.setRelease(Math.min(minDeletionTimeMillis.getPlain(), write.deletionTimeMillis()));
        AtomicLong counter = write.kind() == Kind.TOMBSTONE ? tombstoneCount : cellCount;
        counter.setRelease(counter.getPlain() + times);
    }

    private void requireLive() {
        if (freed) {
            throw new IllegalStateException("the memtable has been freed");
        }
    }
}
