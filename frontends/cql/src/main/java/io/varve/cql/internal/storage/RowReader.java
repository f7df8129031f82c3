package io.varve.cql.internal.storage;

import io.varve.Cursor;
import io.varve.Query;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.In;
import io.varve.error.InterruptedCallException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the cells of an engine cursor into rows.
 *
 * <p>It seeks past a long collection that the query does not use. In a row with the cells {@code a, l[0], ...,
 * l[99999], z}, it reads {@code a} and {@code l[0]}, which may be all that keeps the row alive. It steps over a few more
 * elements, since most collections end soon. Then it opens a new cursor, at the same snapshot, on what follows
 * {@code l} in this partition. When that one ends, a scan opens another on the later partitions.
 */
final class RowReader implements RowStream {
    /** To pass more cells than this, a new cursor costs less. */
    private static final int MAX_STEPS = 64;

    /** What a read of many partitions needs beside its first cursor. */
    interface Scan {
        Query<Object, Object, Object> after(byte[] key);

        boolean hasEnded(byte[] key);
    }

    private final Storage storage;
    private final Slices slices;
    private final In in = new In(Bytes.EMPTY, 0);
    private final @Nullable Scan scan;
    private final @Nullable Moment at;
    private final Meter meter;
    private Cursor<Object, Object, Object> cursor;
    /** Whether the cursor goes on to the later partitions. */
    private boolean scanning;
    /** Of the row that was gathered last. */
    private long rowBytes;

    private Partition partition;
    private @Nullable StoredRow last;

    private boolean started;
    /** Of the cell that the cursor is on, which no row has taken yet. Null at the end. */
    private byte @Nullable [] name;

    /** Without a scan, it reads only this partition. Without a snapshot, it reads every collection whole. */
    RowReader(
            Storage storage,
            Query<Object, Object, Object> query,
            Slices slices,
            Partition partition,
            @Nullable Scan scan,
            @Nullable Moment at) {
        this.storage = storage;
        this.slices = slices;
        this.partition = partition;
        this.scan = scan;
        this.at = at;
        meter = storage.meter();
        scanning = scan != null;
        cursor = meter.open(query);
    }

    @Override
    public @Nullable StoredRow next() {
        if (!started) {
            started = true;
            advance();
        }
        while (name != null) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedCallException("the read of " + partition.table() + " was interrupted");
            }
            StoredRow row = gather(name);
            if (row.isLive() && (storage.mapping().isExact() || slices.contains(row))) {
                if (row.isStatic()) {
                    row.partition().statics(row);
                }
                last = row;
                return row;
            }
        }
        return null;
    }

    @Override
    public void skipPartition() {
        if (scan == null) {
            started = true;
            name = null;
            return;
        }
        for (int steps = 0; name != null && last != null && last.partition() == partition; steps++) {
            if (steps == MAX_STEPS) {
                scanOn(scan);
            }
            advance();
        }
    }

    @Override
    public void close() {
        meter.close(cursor);
        releaseRow();
    }

    private StoredRow gather(byte[] first) {
        CellFormat format = storage.format();
        releaseRow();
        in.wrap(first, 1);
        byte[][] clustering = first[0] == CellFormat.STATICS[0]
                ? new byte[partition.table().clustering().size()][]
                : format.readClustering(in);
        var row = new StoredRow(partition, first, in.position(), clustering);
        for (byte[] next = first; next != null && row.partition() == partition && row.owns(next); next = name) {
            Optional<Instant> expiresAt = cursor.expiresAt();
            long expiry = expiresAt.isEmpty() ? Cell.NEVER : expiresAt.get().toEpochMilli();
            long bytes = 2L * Meter.OVERHEAD_BYTES + next.length;
            if (format.isBareMarker(next, row.prefixLength())) {
                row.mark(cursor.timestampMicros(), expiry);
            } else {
                byte[] value = storage.mapping().fromValue(next, cursor.value());
                format.readCell(row, in.wrap(next, row.prefixLength()), value, cursor.timestampMicros(), expiry);
                bytes += value.length;
            }
            rowBytes += bytes;
            meter.hold(bytes);
            advance();
            if (at != null && storage.skipsCollections() && row.isLive()) {
                skipUnusedElements(row, next, at);
            }
        }
        if (slices.reversed()) {
            row.reverseElements();
        }
        return row;
    }

    /** Passes the rest of a cell's column, if the query does not use it. */
    private void skipUnusedElements(StoredRow row, byte[] cellName, Moment moment) {
        if (!storage.skips(CellFormat.readSlot(in.wrap(cellName, row.prefixLength())))) {
            return;
        }
        int columnLength = in.position();
        for (int steps = 0;
                name != null && row.partition() == partition && Bytes.startsWith(name, cellName, columnLength);
                steps++) {
            if (steps == (scanning ? MAX_STEPS / 2 : MAX_STEPS / 4)) { // A scan needs two new cursors.
                replaceCursor(storage.beyond(partition.key(), Arrays.copyOf(cellName, columnLength), slices, moment));
                scanning = false;
            }
            advance();
        }
    }

    private void advance() {
        name = null;
        while (name == null && nextCell()) {
            if (scan != null && scanning && cursor.startsRow()) {
                partition = new Partition(partition.table(), storage.mapping().fromRowKey(cursor.row()));
                if (scan.hasEnded(partition.key())) {
                    return;
                }
            }
            name = storage.mapping().fromName(cursor.name());
        }
    }

    private boolean nextCell() {
        if (cursor.next()) {
            return true;
        } else if (scan == null || scanning) {
            return false;
        }
        scanOn(scan);
        return cursor.next();
    }

    private void scanOn(Scan partitions) {
        replaceCursor(partitions.after(partition.key()));
        scanning = true;
    }

    private void replaceCursor(Query<Object, Object, Object> query) {
        meter.close(cursor);
        cursor = meter.open(query);
    }

    private void releaseRow() {
        meter.release(rowBytes);
        rowBytes = 0;
    }
}
