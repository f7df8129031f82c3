package io.varve.kafka.internal.table;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;

/**
 * A mutation in the table's topic, where the record's key is the row key. Lengths are big-endian.
 *
 * <pre>
 * mutation = F7 'V' 'M' version:1 { length:4 column length:4 cell }
 * </pre>
 *
 * {@link RowKeys} has the column, and {@link Cells} the cell. The magic, which starts no text, tells a stray record
 * from a mutation of a later version.
 */
public final class Changes {
    private static final byte[] MAGIC = {(byte) 0xF7, 'V', 'M'};
    private static final int HEADER_BYTES = MAGIC.length + 1;
    private static final byte VERSION = 1;
    /** Half of Kafka's default limit, so that no cell's record can be too large for the changelog. */
    private static final int MAX_BYTES = 512 << 10;

    private Changes() {}

    public static byte[] encode(byte[] row, Map<Bytes, byte[]> cells) {
        long size = HEADER_BYTES;
        for (var cell : cells.entrySet()) {
            check(row, cell.getKey(), cell.getValue());
            size += 2L * Integer.BYTES + cell.getKey().get().length + cell.getValue().length;
        }
        checkSize(row, cells.size(), size);
        ByteBuffer out = ByteBuffer.allocate((int) size).put(MAGIC).put(VERSION);
        cells.forEach((column, cell) -> out.putInt(column.get().length)
                .put(column.get())
                .putInt(cell.length)
                .put(cell));
        return out.array();
    }

    /**
     * @throws IllegalArgumentException if no version of {@link #encode} could have written it
     * @throws NewerVersionException if a later one has
     */
    static Map<Bytes, byte[]> decode(byte[] row, byte[] change) {
        require(
                change.length >= HEADER_BYTES && Arrays.equals(change, 0, MAGIC.length, MAGIC, 0, MAGIC.length),
                "it is not a mutation");
        if (change[MAGIC.length] != VERSION) {
            throw new NewerVersionException("a mutation", change[MAGIC.length]);
        }
        ByteBuffer in = ByteBuffer.wrap(change).position(HEADER_BYTES);
        Map<Bytes, byte[]> cells = new HashMap<>();
        while (in.hasRemaining()) {
            Bytes column = Bytes.wrap(field(in));
            byte[] cell = field(in);
            check(row, column, cell);
            cells.put(column, cell);
        }
        checkSize(row, cells.size(), change.length);
        return cells;
    }

    /** A node holds the row key once for each cell, on its heap and in the changelog. */
    private static void checkSize(byte[] row, int cells, long encodedBytes) {
        require(
                encodedBytes + (long) cells * row.length <= MAX_BYTES,
                "a mutation may take 512 KiB, counting its row key once for each cell");
    }

    private static void check(byte[] row, Bytes column, byte[] cell) {
        require(
                row.length + column.get().length <= RowKeys.MAX_BYTES,
                "a row key, family and name together may take 65,531 bytes");
        require(Cells.isWellFormed(cell), "a cell is malformed");
        require(
                column.equals(RowKeys.WHOLE_ROW) ? Cells.isDeletion(cell) : RowKeys.isColumn(column),
                "a column is malformed");
    }

    private static byte[] field(ByteBuffer in) {
        int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
        require(length >= 0 && length <= in.remaining(), "it is cut short");
        byte[] field = new byte[length];
        in.get(field);
        return field;
    }

    private static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new IllegalArgumentException(complaint);
        }
    }
}
