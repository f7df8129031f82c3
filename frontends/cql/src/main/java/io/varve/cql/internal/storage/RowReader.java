package io.varve.cql.internal.storage;

import io.varve.Cursor;
import io.varve.Query;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.In;
import io.varve.error.InterruptedCallException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers the cells of an engine cursor into rows. */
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
    private Cursor<Object, Object, Object> cursor;
    private Partition partition;
    private @Nullable StoredRow last;

    private boolean started;
    /** Of the cell that the cursor is on, which no row has taken yet. Null at the end. */
    private byte @Nullable [] name;

    /** Without a scan, it reads only this partition. */
    RowReader(
            Storage storage,
            Query<Object, Object, Object> query,
            Slices slices,
            Partition partition,
            @Nullable Scan scan) {
        this.storage = storage;
        this.slices = slices;
        this.partition = partition;
        this.scan = scan;
        cursor = query.cursor();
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
                cursor.close();
                cursor = scan.after(partition.key()).cursor();
            }
            advance();
        }
    }

    @Override
    public void close() {
        cursor.close();
    }

    private StoredRow gather(byte[] first) {
        CellFormat format = storage.format();
        in.wrap(first, 1);
        byte[][] clustering = first[0] == CellFormat.STATICS[0]
                ? new byte[partition.table().clustering().size()][]
                : format.readClustering(in);
        var row = new StoredRow(partition, first, in.position(), clustering);
        for (byte[] next = first; next != null && row.partition() == partition && row.owns(next); next = name) {
            Optional<Instant> expiresAt = cursor.expiresAt();
            long expiry = expiresAt.isEmpty() ? Cell.NEVER : expiresAt.get().toEpochMilli();
            if (format.isBareMarker(next, row.prefixLength())) {
                row.mark(expiry);
            } else {
                byte[] value = storage.mapping().fromValue(next, cursor.value());
                format.readCell(row, in.wrap(next, row.prefixLength()), value, cursor.timestampMicros(), expiry);
            }
            advance();
        }
        if (slices.reversed()) {
            row.reverseElements();
        }
        return row;
    }

    private void advance() {
        name = null;
        while (name == null && cursor.next()) {
            if (scan != null && cursor.startsRow()) {
                partition = new Partition(partition.table(), storage.mapping().fromRowKey(cursor.row()));
                if (scan.hasEnded(partition.key())) {
                    return;
                }
            }
            name = storage.mapping().fromName(cursor.name());
        }
    }
}
