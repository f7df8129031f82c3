package io.varve.sstable.internal;

import io.varve.core.internal.bytes.ByteReader;
import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.bytes.MalformedException;
import java.util.Arrays;

/**
 * What is known of a table without reading its blocks. All bounds include deletions. Nobody changes the arrays.
 *
 * <pre>
 * firstKey, lastKey, minName, maxName                       a varint length and the bytes; a name is a key less its row
 * endsWithCell                                              one byte
 * minTimestamp, maxTimestamp, minDeletionTime, maxDeletionTime, minValueExpiry     8 bytes each
 * rows, cells, expiringCells, tombstones, rangeDeletions    varints
 * </pre>
 */
public final class TableStats {
    private final byte[] firstKey;
    private final byte[] lastKey;
    private final byte[] minName;
    private final byte[] maxName;
    private final boolean endsWithCell;
    private final long minTimestamp;
    private final long maxTimestamp;
    private final long minDeletionTimeMillis;
    private final long maxDeletionTimeMillis;
    private final long minValueExpiryMillis;
    private final long rows;
    private final long cells;
    private final long expiringCells;
    private final long tombstones;
    private final long rangeDeletions;

    TableStats(ByteReader input) {
        firstKey = input.getSized();
        lastKey = input.getSized();
        minName = input.getSized();
        maxName = input.getSized();
        endsWithCell = input.getByte() != 0;
        minTimestamp = input.getLong();
        maxTimestamp = input.getLong();
        minDeletionTimeMillis = input.getLong();
        maxDeletionTimeMillis = input.getLong();
        minValueExpiryMillis = input.getLong();
        rows = input.getVarint();
        cells = input.getVarint();
        expiringCells = input.getVarint();
        tombstones = input.getVarint();
        rangeDeletions = input.getVarint();
        if (Arrays.compareUnsigned(firstKey, lastKey) > 0
                || (rows | cells | expiringCells | tombstones | rangeDeletions) < 0) {
            throw new MalformedException("the statistics are impossible");
        }
    }

    public byte[] firstKey() {
        return firstKey;
    }

    /** May be the key of a closing boundary, and then may equal the next file's first key. */
    public byte[] lastKey() {
        return lastKey;
    }

    /** Whether every cell, and every key that a deletion covers, is below this key. */
    public boolean endsBefore(byte[] key, int length) {
        int order = Bytes.compare(lastKey, lastKey.length, key, length);
        return order < 0 || (order == 0 && !endsWithCell);
    }

    public long minTimestamp() {
        return minTimestamp;
    }

    public long maxTimestamp() {
        return maxTimestamp;
    }

    /** Rows that have only deletions count too. */
    public long rows() {
        return rows;
    }

    /** Entries that have a value, with or without a TTL. */
    public long cells() {
        return cells;
    }

    /** Those of the {@link #cells} that have a TTL. */
    public long expiringCells() {
        return expiringCells;
    }

    /** Tombstones, and expired cells that gave up their value. */
    public long tombstones() {
        return tombstones;
    }

    /** Boundaries with a deletion above them. */
    public long rangeDeletions() {
        return rangeDeletions;
    }

    /** The earliest expiry or deletion time of any entry, or {@link Entry#NEVER}. */
    public long minDeletionTimeMillis() {
        return minDeletionTimeMillis;
    }

    /** The latest expiry or deletion time of any entry: {@link Entry#NEVER} if there is a plain cell. */
    public long maxDeletionTimeMillis() {
        return maxDeletionTimeMillis;
    }

    /** The earliest expiry of a cell that still has its value, or {@link Entry#NEVER}. */
    public long minValueExpiryMillis() {
        return minValueExpiryMillis;
    }

    /** How many bytes all keys start with. */
    int commonKeyLength() {
        return Bytes.sharedLength(firstKey, 0, firstKey.length, lastKey, 0, lastKey.length);
    }

    /** Compares the name in a key with the least name of any row. */
    int compareToMinName(byte[] key, int length, int rowLength) {
        return Bytes.compare(key, rowLength, length - rowLength, minName, minName.length);
    }

    int compareToMaxName(byte[] key, int length, int rowLength) {
        return Bytes.compare(key, rowLength, length - rowLength, maxName, maxName.length);
    }
}
