package io.varve.bench.store;

import io.varve.bench.data.Bits;
import io.varve.bench.data.Keys;
import io.varve.bench.data.Values;
import io.varve.bench.data.WrongAnswerException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** Uses RocksDB with as few JNI calls and Java allocations as its API allows. */
final class RocksClient implements Store.Client {
    private static final int KEY_BYTES = Keys.BYTES + Long.BYTES;
    private static final int BATCH_HEADER_BYTES = 12;
    private static final int BATCH_RECORD_BYTES = 3 + KEY_BYTES + Values.BYTES;
    private static final byte PUT_RECORD = 1;

    private final RocksDB db;
    private final WriteOptions writing;
    private final ReadOptions getting = new ReadOptions();
    private final ReadOptions withinRow = new ReadOptions().setPrefixSameAsStart(true);
    private final byte[] key = new byte[KEY_BYTES];
    private final byte[] foundValue = new byte[Values.BYTES];
    private ByteBuffer batch = ByteBuffer.allocate(0);
    private @Nullable RocksIterator rowIterator;

    RocksClient(RocksDB db, boolean sync) {
        this.db = db;
        writing = new WriteOptions().setSync(sync);
    }

    @Override
    public void put(byte[] row, long column, byte[] value) {
        try {
            db.put(writing, key(row, column), value);
        } catch (RocksDBException e) {
            throw RocksStore.failed(e);
        }
    }

    /**
     * Serializes the batch here, which spares a JNI call for each cell: an 8-byte sequence number and a 4-byte count,
     * then for each cell a tag, the key and the value, each of those two after its length.
     */
    @Override
    public void putAll(byte[] row, long firstColumn, byte[][] values) {
        int bytes = BATCH_HEADER_BYTES + values.length * BATCH_RECORD_BYTES;
        if (batch.capacity() != bytes) {
            batch = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        }
        batch.clear().putLong(0).putInt(values.length);
        for (int i = 0; i < values.length; i++) {
            batch.put(PUT_RECORD).put((byte) KEY_BYTES).put(key(row, firstColumn + i));
            batch.put((byte) Values.BYTES).put(values[i]);
        }
        @SuppressWarnings("ByteBufferBackingArray") // It was allocated above, and is exactly full.
        byte[] serialized = batch.array();
        try (var writes = new WriteBatch(serialized)) {
            db.write(writing, writes);
        } catch (RocksDBException e) {
            throw RocksStore.failed(e);
        }
    }

    @Override
    public void deleteRow(byte[] row) {
        try {
            db.deleteRange(writing, key(row, 0).clone(), key(row, -1));
        } catch (RocksDBException e) {
            throw RocksStore.failed(e);
        }
    }

    @Override
    public byte @Nullable [] get(byte[] row, long column) {
        try {
            int length = db.get(getting, key(row, column), foundValue);
            return length == RocksDB.NOT_FOUND ? null : found(length);
        } catch (RocksDBException e) {
            throw RocksStore.failed(e);
        }
    }

    @Override
    public void readRow(byte[] row, Store.Visitor visitor) {
        readSlice(row, 0, Long.MAX_VALUE, visitor);
    }

    @Override
    public void readSlice(byte[] row, long firstColumn, long lastColumn, Store.Visitor visitor) {
        try {
            RocksIterator cells = freshRowIterator();
            for (cells.seek(key(row, firstColumn)); cells.isValid(); cells.next()) {
                long column = readKey(cells);
                if (column <= lastColumn) {
                    visitor.visit(row, column, found(cells.value(foundValue)));
                }
                if (column >= lastColumn) {
                    return;
                }
            }
            cells.status();
        } catch (RocksDBException e) {
            throw RocksStore.failed(e);
        }
    }

    @Override
    public void scan(Store.Visitor visitor) {
        byte[] row = new byte[Keys.BYTES];
        try (ReadOptions all = new ReadOptions();
                RocksIterator cells = db.newIterator(all.setTotalOrderSeek(true).setFillCache(false))) {
            for (cells.seekToFirst(); cells.isValid(); cells.next()) {
                long column = readKey(cells);
                System.arraycopy(key, 0, row, 0, Keys.BYTES);
                visitor.visit(row, column, found(cells.value(foundValue)));
            }
            cells.status();
        } catch (RocksDBException e) {
            throw RocksStore.failed(e);
        }
    }

    @Override
    public void close() {
        if (rowIterator != null) {
            rowIterator.close();
        }
        withinRow.close();
        getting.close();
        writing.close();
    }

    /** A refresh shows the latest writes, as a new iterator would, at less cost. */
    private RocksIterator freshRowIterator() throws RocksDBException {
        if (rowIterator == null) {
            rowIterator = db.newIterator(withinRow);
        } else {
            rowIterator.refresh();
        }
        return rowIterator;
    }

    private byte[] key(byte[] row, long column) {
        System.arraycopy(row, 0, key, 0, Keys.BYTES);
        Bits.putLong(key, Keys.BYTES, column);
        return key;
    }

    /** Returns the column. */
    private long readKey(RocksIterator cells) {
        cells.key(key);
        return Bits.getLong(key, Keys.BYTES);
    }

    private byte[] found(int length) {
        if (length != Values.BYTES) {
            throw new WrongAnswerException("a value has " + length + " bytes");
        }
        return foundValue;
    }
}
