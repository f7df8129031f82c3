package io.varve.janusgraph.internal;

import io.varve.Cursor;
import io.varve.Query;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.janusgraph.diskstorage.EntryList;
import org.janusgraph.diskstorage.EntryMetaData;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.diskstorage.util.StaticArrayEntry;
import org.janusgraph.diskstorage.util.StaticArrayEntryList;

/** Packs each row of a query into the one array of an entry list, with no object for a cell. */
final class RowReader implements StaticArrayEntry.GetColVal<Cursor<byte[], byte[], byte[]>, ByteBuffer>, AutoCloseable {
    private static final int FIRST_BUFFER_BYTES = 64;

    private final Cursor<byte[], byte[], byte[]> cursor;
    private final Transaction transaction;
    private final EntryMetaData[] metaData;

    private ByteBuffer name = ByteBuffer.allocate(FIRST_BUFFER_BYTES);
    private ByteBuffer value = ByteBuffer.allocate(FIRST_BUFFER_BYTES);
    /** Whether the cursor has moved since a cell was last taken. */
    private boolean moved;

    private boolean onCell;

    RowReader(Query<byte[], byte[], byte[]> query, Transaction transaction, EntryMetaData[] metaData) {
        cursor = transaction.open(query);
        this.transaction = transaction;
        this.metaData = metaData;
    }

    boolean hasRow() {
        return hasCell();
    }

    /** Of the row that is read next. */
    StaticBuffer key() {
        return StaticArrayBuffer.of(cursor.row());
    }

    EntryList readRow() {
        return StaticArrayEntryList.ofByteBuffer(new Cells(), this);
    }

    @Override
    public ByteBuffer getColumn(Cursor<byte[], byte[], byte[]> cell) {
        int length = cell.readName(name.clear());
        if (length > name.capacity()) {
            name = ByteBuffer.allocate(2 * length);
            cell.readName(name);
        }
        return name.flip();
    }

    @Override
    public ByteBuffer getValue(Cursor<byte[], byte[], byte[]> cell) {
        int length = cell.readValue(value.clear());
        if (length > value.capacity()) {
            value = ByteBuffer.allocate(length + length / 2);
            cell.readValue(value);
        }
        return value.flip();
    }

    @Override
    public EntryMetaData[] getMetaSchema(Cursor<byte[], byte[], byte[]> cell) {
        return metaData;
    }

    /** The TTL that is left, or zero if the cell has none. */
    @Override
    public Integer getMetaData(Cursor<byte[], byte[], byte[]> cell, EntryMetaData ttl) {
        return cell.expiresAt().map(this::secondsUntil).orElse(0);
    }

    @Override
    public void close() {
        cursor.close();
    }

    private int secondsUntil(Instant expiry) {
        return (int) Math.max(
                1, Duration.between(transaction.now(), expiry).plusMillis(999).toSeconds());
    }

    private boolean hasCell() {
        if (!moved) {
            onCell = cursor.next();
            moved = true;
        }
        return onCell;
    }

    /** Hands out the cursor, on each cell of one row. */
    private final class Cells implements Iterator<Cursor<byte[], byte[], byte[]>> {
        private boolean started;

        @Override
        public boolean hasNext() {
            return hasCell() && !(started && cursor.startsRow());
        }

        @Override
        public Cursor<byte[], byte[], byte[]> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            started = true;
            moved = false;
            return cursor;
        }
    }
}
