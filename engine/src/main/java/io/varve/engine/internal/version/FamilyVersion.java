package io.varve.engine.internal.version;

import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Lookup;
import io.varve.core.internal.entry.MergeCursor;
import io.varve.core.internal.system.RefCounted;
import io.varve.sstable.internal.ReadScratch;
import io.varve.sstable.internal.Run;
import io.varve.sstable.internal.SSTable;
import io.varve.sstable.internal.ScratchPool;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A family's memtables and runs at one moment, like RocksDB's SuperVersion. It keeps them all from being freed while
 * anyone pins it.
 */
public final class FamilyVersion extends RefCounted {
    private static final Comparator<Run> NEWEST_FIRST = Comparator.comparingLong(Run::maxTimestamp)
            .thenComparingLong(Run::id)
            .reversed();

    private final List<WriteBuffer> buffers;
    private final List<Run> runs;
    private final FamilyFolder folder;
    private final long generation;

    // Both are null, but in a version that one reader has to itself.
    private final @Nullable FamilyVersion committed;
    private final @Nullable Overlay overlay;

    FamilyVersion(List<WriteBuffer> buffers, List<Run> runs, FamilyFolder folder, long generation) {
        this.generation = generation;
        this.buffers = List.copyOf(buffers);
        this.runs = runs.stream().sorted(NEWEST_FIRST).toList();
        this.folder = folder;
        buffers.forEach(WriteBuffer::retain);
        tables().forEach(SSTable::retain);
        folder.retain();
        committed = null;
        overlay = null;
    }

    private FamilyVersion(FamilyVersion committed, Overlay overlay) {
        buffers = committed.buffers;
        runs = committed.runs;
        folder = committed.folder;
        generation = RowCache.BYPASSED;
        this.committed = committed;
        this.overlay = overlay;
        committed.retain();
        overlay.retain();
    }

    /** Which records of the {@link RowCache} hold for it. */
    long generation() {
        return generation;
    }

    /** Oldest first. The last is active, and the others are frozen. */
    public List<WriteBuffer> buffers() {
        return buffers;
    }

    /** A version for one reader, with writes that only it sees. */
    FamilyVersion with(Overlay uncommitted) {
        return new FamilyVersion(this, uncommitted);
    }

    public @Nullable Overlay overlay() {
        return overlay;
    }

    FamilyVersion next(List<WriteBuffer> newBuffers, List<Run> newRuns, long newGeneration) {
        return new FamilyVersion(newBuffers, newRuns, folder, newGeneration);
    }

    public boolean hasFrozen() {
        return buffers.size() > 1;
    }

    /** The first batch that is in a memtable and in no run, or {@link Long#MAX_VALUE}. */
    public long firstUnflushedSequence() {
        return buffers.get(0).firstSequence();
    }

    public List<WriteBuffer> frozen() {
        return buffers.subList(0, buffers.size() - 1);
    }

    /** By falling maximum timestamp. */
    public List<Run> runs() {
        return runs;
    }

    public Stream<SSTable> tables() {
        return runs.stream().flatMap(Run::tables);
    }

    public long memtableBytes() {
        return buffers.stream().mapToLong(WriteBuffer::bytes).sum();
    }

    /** The highest timestamp of any cell, tombstone or deletion. */
    public long maxTimestamp() {
        long highest = runs.isEmpty() ? Long.MIN_VALUE : runs.get(0).maxTimestamp();
        for (int i = 0; i < buffers.size(); i++) {
            highest = Math.max(highest, buffers.get(i).memtable().maxTimestamp());
        }
        return highest;
    }

    public long memtableMinTimestamp() {
        return buffers.stream()
                .mapToLong(buffer -> buffer.memtable().minTimestamp())
                .min()
                .orElse(Long.MAX_VALUE);
    }

    /** A cursor on all that each memtable holds, visible or not. */
    public List<EntryCursor> memtableCursors() {
        return buffers.stream()
                .<EntryCursor>map(buffer -> buffer.memtable().cursor(Long.MAX_VALUE))
                .toList();
    }

    /** The search of a get: the memtables, newest first and as of the sequence number, and then the runs. */
    public void lookUp(Lookup lookup, long sequence, ReadScratch scratch) {
        if (overlay != null) {
            overlay.lookUp(lookup);
        }
        for (int i = buffers.size() - 1; i >= 0; i--) {
            if (!lookup.canSkipUpTo(buffers.get(i).memtable().maxTimestamp())) {
                buffers.get(i).memtable().lookUp(lookup, sequence);
            }
        }
        // Where a write sits says nothing of its timestamp, so a hit ends the search only if all the rest is older.
        for (int i = 0; i < runs.size() && !lookup.canSkipUpTo(runs.get(i).maxTimestamp()); i++) {
            runs.get(i).lookUp(lookup, scratch);
        }
    }

    /** Newest first, so that a deletion is met before the sources that it may spare. */
    public MergeCursor cursor(long sequence, ScratchPool pool) {
        return cursor(sequence, null, pool);
    }

    /** The same, for ranges within one row if that is given. Memtables that lack the row then cost no cursor. */
    public MergeCursor cursor(long sequence, @Nullable KeyRange row, ScratchPool pool) {
        List<EntryCursor> sources = new ArrayList<>(buffers.size() + runs.size());
        if (overlay != null) {
            overlay.addCursors(sources, pool);
        }
        for (int i = buffers.size() - 1; i >= 0; i--) {
            WriteBuffer buffer = buffers.get(i);
            if (buffer.firstSequence() <= sequence && !buffer.isEmpty()) {
                EntryCursor cursor = row == null
                        ? buffer.memtable().cursor(sequence)
                        : buffer.memtable().cursorInRow(sequence, row);
                if (cursor != null) {
                    sources.add(cursor);
                }
            }
        }
        for (int i = 0; i < runs.size(); i++) {
            sources.add(runs.get(i).cursor(pool));
        }
        return new MergeCursor(sources);
    }

    @Override
    protected void free() {
        if (committed != null && overlay != null) {
            overlay.release();
            committed.release();
            return;
        }
        buffers.forEach(WriteBuffer::release);
        tables().forEach(SSTable::release);
        folder.release();
    }
}
