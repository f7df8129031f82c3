package io.varve.kafka.internal.table;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;

/** A mutation in the table's topic: a version byte, and then columns and their cells, each after its length. */
public final class Changes {
    private static final byte VERSION = 1;
    /** Half of Kafka's default limit, so that no cell's record can be too large for the changelog. */
    private static final int MAX_BYTES = 512 << 10;

    private Changes() {}

    public static byte[] encode(byte[] row, Map<Bytes, byte[]> cells) {
        long size = 1;
        for (var cell : cells.entrySet()) {
            check(row, cell.getKey(), cell.getValue());
            size += 2L * Integer.BYTES + cell.getKey().get().length + cell.getValue().length;
        }
        require(size <= MAX_BYTES, "a mutation may take 512 KiB");
        ByteBuffer out = ByteBuffer.allocate((int) size).put(VERSION);
        cells.forEach((column, cell) -> out.putInt(column.get().length)
                .put(column.get())
                .putInt(cell.length)
                .put(cell));
        return out.array();
    }

    /** @throws IllegalArgumentException if {@link #encode} could not have written it */
    static Map<Bytes, byte[]> decode(byte[] row, byte[] change) {
        ByteBuffer in = ByteBuffer.wrap(change);
        require(in.hasRemaining() && in.get() == VERSION && change.length <= MAX_BYTES, "it is not a mutation");
        Map<Bytes, byte[]> cells = new HashMap<>();
        while (in.hasRemaining()) {
            Bytes column = Bytes.wrap(field(in));
            byte[] cell = field(in);
            check(row, column, cell);
            cells.put(column, cell);
        }
        return cells;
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
