package io.varve.bench.ycsb;

import io.varve.bench.data.Bits;
import io.varve.bench.data.Values;
import io.varve.bench.data.WrongAnswerException;
import io.varve.bench.store.Store;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Verifies every read of YCSB's records, which all exist and have the same columns. A write replaces a value's last
 * eight bytes with a checksum of its row, its column and its other bytes. YCSB's own {@code dataintegrity} would skip
 * scans and missing fields, and builds strings at a cost that would hide the engines'.
 */
public final class CheckedClient implements Store.Client {
    private static final int SEAL_OFFSET = Values.BYTES - Long.BYTES;

    private final Store.Client client;
    private final int columns;
    private final CRC32C crc = new CRC32C();

    public CheckedClient(Store.Client client, int columns) {
        this.client = client;
        this.columns = columns;
    }

    @Override
    public void put(byte[] row, long column, byte[] value) {
        Bits.putLong(value, SEAL_OFFSET, seal(row, column, value));
        client.put(row, column, value);
    }

    @Override
    public void putAll(byte[] row, long firstColumn, byte[][] values) {
        for (int i = 0; i < values.length; i++) {
            Bits.putLong(values[i], SEAL_OFFSET, seal(row, firstColumn + i, values[i]));
        }
        client.putAll(row, firstColumn, values);
    }

    @Override
    public void deleteRow(byte[] row) {
        client.deleteRow(row);
    }

    @Override
    public byte[] get(byte[] row, long column) {
        return checked(row, column, client.get(row, column));
    }

    @Override
    public void readRow(byte[] row, Store.Visitor visitor) {
        var check = new Sequence(row, 0, visitor);
        client.readRow(row, check);
        WrongAnswerException.checkCount(check.position, columns, "a record");
    }

    @Override
    public void readSlice(byte[] row, long firstColumn, long lastColumn, Store.Visitor visitor) {
        var check = new Sequence(row, firstColumn, visitor);
        client.readSlice(row, firstColumn, lastColumn, check);
        WrongAnswerException.checkCount(check.position - firstColumn, lastColumn - firstColumn + 1, "a slice");
    }

    /** The first row must exist. Fewer rows than were asked for must end the table. */
    @Override
    public void readRows(byte[] firstRow, int rows, Store.Visitor visitor) {
        var check = new Sequence(firstRow, 0, visitor);
        client.readRows(firstRow, rows, check);
        long found = check.position / columns;
        boolean endsTable = found > 0 && found < rows && isLast(check.row);
        WrongAnswerException.checkCount(check.position, (endsTable ? found : rows) * columns, "a scan");
    }

    @Override
    public void scan(Store.Visitor visitor) {
        client.scan((row, column, value) -> visitor.visit(row, column, checked(row, column, value)));
    }

    private boolean isLast(byte[] last) {
        boolean[] more = {false};
        client.readRows(last, 2, (row, column, value) -> more[0] |= !Arrays.equals(row, last));
        return !more[0];
    }

    private byte[] checked(byte[] row, long column, byte @Nullable [] value) {
        if (value == null) {
            throw Values.wrong(row, column, "is missing");
        }
        if (value.length != Values.BYTES || Bits.getLong(value, SEAL_OFFSET) != seal(row, column, value)) {
            throw Values.wrong(row, column, "has a wrong value");
        }
        return value;
    }

    private long seal(byte[] row, long column, byte[] value) {
        crc.reset();
        crc.update(row);
        crc.update(value, 0, SEAL_OFFSET);
        return Bits.mix(crc.getValue() + (column << Integer.SIZE));
    }

    /** Expects consecutive columns of ascending rows, from a given cell on. */
    private final class Sequence implements Store.Visitor {
        private final Store.Visitor next;
        private final byte[] row;
        /** In cells, from the start of the first row. */
        private long position;

        Sequence(byte[] firstRow, long firstColumn, Store.Visitor next) {
            this.next = next;
            row = firstRow.clone();
            position = firstColumn;
        }

        @Override
        public void visit(byte[] seenRow, long column, byte[] value) {
            boolean startsRow = column == 0 && position > 0;
            int order = Arrays.compareUnsigned(seenRow, row);
            if (column != position++ % columns || (startsRow ? order <= 0 : order != 0)) {
                throw Values.wrong(seenRow, column, "is out of order");
            }
            if (startsRow) {
                System.arraycopy(seenRow, 0, row, 0, row.length);
            }
            next.visit(seenRow, column, checked(seenRow, column, value));
        }
    }
}
