package io.varve.bench.store;

import io.varve.bench.data.Bits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.h2.mvstore.Cursor;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.type.BasicDataType;
import org.h2.mvstore.type.ByteArrayDataType;
import org.jspecify.annotations.Nullable;

/** H2's MVStore, a copy-on-write B-tree. A key is the row and then the column. It has no log, and no atomic rows. */
final class MvStore implements Store {
    private static final int CACHE_MEGABYTES = 256;

    private final MVStore db;
    private final MVMap<byte[], byte[]> cells;
    private final boolean sync;

    MvStore(Path directory, boolean sync) {
        this.sync = sync;
        try {
            Files.createDirectories(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        db = new MVStore.Builder()
                .fileName(directory.resolve("cells.mv").toString())
                .cacheSize(CACHE_MEGABYTES)
                .compress()
                .open();
        cells = db.openMap(
                "cells",
                new MVMap.Builder<byte[], byte[]>().keyType(new UnsignedBytes()).valueType(ByteArrayDataType.INSTANCE));
    }

    @Override
    public Client client() {
        return new MapClient();
    }

    @Override
    public void settle() {
        db.commit();
        db.sync();
    }

    @Override
    public Backlog backlog() {
        return new Backlog(Double.NaN, Double.NaN);
    }

    @Override
    public void close() {
        db.close();
    }

    private final class MapClient implements Client {
        @Override
        public void put(byte[] row, long column, byte[] value) {
            cells.put(key(row, column), value.clone());
            endWrite();
        }

        @Override
        public void putAll(byte[] row, long firstColumn, byte[][] values) {
            for (int i = 0; i < values.length; i++) {
                cells.put(key(row, firstColumn + i), values[i].clone());
            }
            endWrite();
        }

        @Override
        public void deleteRow(byte[] row) {
            pinned(() ->
                    cells.cursor(key(row, 0), key(row, Long.MAX_VALUE), false).forEachRemaining(cells::remove));
            endWrite();
        }

        @Override
        public byte @Nullable [] get(byte[] row, long column) {
            return cells.get(key(row, column));
        }

        @Override
        public void readRow(byte[] row, Visitor visitor) {
            readSlice(row, 0, Long.MAX_VALUE, visitor);
        }

        @Override
        public void readSlice(byte[] row, long firstColumn, long lastColumn, Visitor visitor) {
            pinned(() -> {
                Cursor<byte[], byte[]> cursor = cells.cursor(key(row, firstColumn), key(row, lastColumn), false);
                while (cursor.hasNext()) {
                    visitor.visit(row, Bits.getLong(cursor.next(), row.length), cursor.getValue());
                }
            });
        }

        @Override
        public void readRows(byte[] firstRow, int rows, Visitor visitor) {
            pinned(() -> visitRows(firstRow, rows, visitor));
        }

        private void visitRows(byte[] firstRow, int rows, Visitor visitor) {
            byte[] row = {};
            int started = 0;
            for (Cursor<byte[], byte[]> cursor = cells.cursor(firstRow); cursor.hasNext(); ) {
                byte[] key = cursor.next();
                int rowBytes = key.length - Long.BYTES;
                if (!Arrays.equals(key, 0, rowBytes, row, 0, row.length)) {
                    if (started++ == rows) {
                        return;
                    }
                    row = Arrays.copyOf(key, rowBytes);
                }
                visitor.visit(row, Bits.getLong(key, rowBytes), cursor.getValue());
            }
        }

        @Override
        public void scan(Visitor visitor) {
            readRows(new byte[0], Integer.MAX_VALUE, visitor);
        }

        /** Or the background thread could free the chunks under a cursor. */
        private void pinned(Runnable reading) {
            MVStore.TxCounter version = db.registerVersionUsage();
            try {
                reading.run();
            } finally {
                db.deregisterVersionUsage(version);
            }
        }

        private void endWrite() {
            if (sync) {
                settle();
            }
        }

        private static byte[] key(byte[] row, long column) {
            byte[] key = Arrays.copyOf(row, row.length + Long.BYTES);
            Bits.putLong(key, row.length, column);
            return key;
        }
    }

    /** MVStore's own arrays, in the order that the other engines have. */
    private static final class UnsignedBytes extends BasicDataType<byte[]> {
        @Override
        public int compare(byte[] a, byte[] b) {
            return Arrays.compareUnsigned(a, b);
        }

        @Override
        public int getMemory(byte[] key) {
            return ByteArrayDataType.INSTANCE.getMemory(key);
        }

        @Override
        public void write(WriteBuffer buffer, byte[] key) {
            ByteArrayDataType.INSTANCE.write(buffer, key);
        }

        @Override
        public byte[] read(ByteBuffer buffer) {
            return ByteArrayDataType.INSTANCE.read(buffer);
        }

        @Override
        public byte[][] createStorage(int size) {
            return new byte[size][];
        }
    }
}
