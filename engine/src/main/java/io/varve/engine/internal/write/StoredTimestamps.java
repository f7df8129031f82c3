package io.varve.engine.internal.write;

import io.varve.core.internal.batch.BatchReader;
import io.varve.core.internal.batch.BatchWriter;
import io.varve.core.internal.bytes.MalformedException;
import io.varve.core.internal.collect.LongList;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Keys;
import io.varve.engine.internal.batch.SpilledBatch;
import io.varve.engine.internal.read.Conditions;
import io.varve.engine.internal.version.Catalog;
import io.varve.engine.internal.version.Family;
import io.varve.engine.internal.version.FamilyVersion;
import io.varve.engine.internal.version.WriteBuffer;
import io.varve.sstable.internal.Run;
import java.util.Arrays;

/**
 * Looks up the timestamps that a write must pass. Memtables and runs whose timestamps are all too old are not read, so
 * in a family with nothing stamped ahead it costs a comparison for each.
 */
final class StoredTimestamps {
    private final Catalog catalog;
    private final long nearMicros;
    private final long capMicros;
    private long highest;

    /**
     * @param floorMicros what the caller will pass in any case
     * @param nearMicros a source with nothing above this is not read, since passing all of it does no harm
     * @param capMicros higher timestamps are ignored
     */
    StoredTimestamps(Catalog catalog, long floorMicros, long nearMicros, long capMicros) {
        this.catalog = catalog;
        highest = floorMicros;
        this.nearMicros = nearMicros;
        this.capMicros = capMicros;
    }

    /** The keys that an operation writes or deletes. */
    static KeyRange rangeOf(BatchReader operation) {
        Entry entry = operation.entry();
        if (operation.deletesRows()) {
            return KeyRange.of(entry.copyOfKey(), operation.rangeEnd().toArray());
        }
        if (operation.isRangeDeletion()) {
            byte[] start = Arrays.copyOf(entry.key(), Keys.columnLength(entry, operation.isVersioned()));
            return KeyRange.inRow(start, operation.rangeEnd().toArray(), entry.rowLength());
        }
        boolean versioned = operation.isVersioned();
        return Conditions.columnRange(entry.key(), Keys.columnLength(entry, versioned), entry.rowLength(), versioned);
    }

    /** The highest under the batch's operations that take an assigned timestamp, or the floor. */
    long highestUnder(BatchWriter batch) {
        boolean anyAhead = false;
        LongList families = batch.families();
        for (int i = 0; i < families.size(); i++) {
            long newest = catalog.get(families.getInt(i)).unpinned().maxTimestamp();
            anyAhead |= !settles(newest);
        }
        if (anyAhead) {
            for (var operations = new BatchReader().wrap(batch.array(), 0, batch.length()); operations.next(); ) {
                if (operations.hasAssignedTimestamp()) {
                    highestIn(catalog.get(operations.family()), rangeOf(operations));
                }
            }
        }
        return highest;
    }

    /** The same for a large batch. */
    long highestUnder(SpilledBatch batch) {
        for (Family family : batch.families()) {
            if (!settles(family.unpinned().maxTimestamp())) {
                batch.visit(
                        family,
                        /* assigned= */ true,
                        KeyRange.ALL,
                        (keys, timestamp, isPut) ->
                                highestIn(family, keys) < family.unpinned().maxTimestamp());
            }
        }
        return highest;
    }

    /** The highest of the cells, tombstones and deletions in a range, or the floor. */
    long highestIn(Family family, KeyRange range) {
        if (settles(family.unpinned().maxTimestamp()) || range.isEmpty()) {
            return highest;
        }
        FamilyVersion version = family.pin();
        try {
            for (WriteBuffer buffer : version.buffers()) {
                if (!settles(buffer.memtable().maxTimestamp())) {
                    read(buffer.memtable().cursor(Long.MAX_VALUE), range);
                }
            }
            for (Run run : version.runs()) {
                if (!settles(run.maxTimestamp())) {
                    read(run.cursor(), range);
                }
            }
            return highest;
        } catch (MalformedException e) {
            throw family.damage(e);
        } finally {
            version.release();
        }
    }

    /** Takes account of a source by its highest timestamp alone, if that is enough. */
    private boolean settles(long maxTimestamp) {
        if (maxTimestamp <= nearMicros) {
            highest = Math.max(highest, maxTimestamp);
        }
        return maxTimestamp <= highest;
    }

    /**
     * Reads even a wide range to its end. The source's highest timestamp may be another row's, and a deletion that took
     * it would hide what clients write here until that time.
     */
    private void read(EntryCursor source, KeyRange range) {
        long highestPossible = Math.min(source.maxTimestamp(), capMicros);
        source.seek(range, false);
        while (highest < highestPossible && source.next()) {
            Entry entry = source.entry();
            long timestamp = entry.isBoundary() ? entry.above().timestamp() : entry.timestamp();
            if (timestamp <= capMicros) {
                highest = Math.max(highest, timestamp);
            }
        }
    }
}
