package io.varve.bench.workload;

import io.varve.bench.data.Keys;
import io.varve.bench.data.Shuffle;
import io.varve.bench.data.Values;
import io.varve.bench.data.WrongAnswerException;
import io.varve.bench.store.Store;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Verified reads of uniformly chosen rows, the same ones for every engine. Each returns its count of operations. */
final class Reads {
    private static final int SLICE_COLUMNS = 100;

    private final Table table;
    private final Store.Client client;
    private final SplittableRandom random;
    private final Values values = new Values();
    private final byte[] key = new byte[Keys.BYTES];
    private final Store.Visitor consecutive = this::checkNextColumn;
    private long nextColumn;
    private boolean oddRowsDeleted;

    /** Each workload has its own sequence of rows, so that none finds them cached by the one before. */
    Reads(Table table, Store.Client client, Workload workload) {
        this.table = table;
        this.client = client;
        random = new SplittableRandom(workload.name().hashCode());
    }

    long cell() {
        table.key(random.nextLong(table.rows()), key);
        values.checkLoaded(key, 0, client.get(key, 0));
        return 1;
    }

    /** For a table that {@link Mixed} may have overwritten. */
    long cellOfAnyVersion() {
        table.key(random.nextLong(table.rows()), key);
        values.versionOf(key, 0, client.get(key, 0));
        return 1;
    }

    long absentCell() {
        if (client.get(table.absentKey(random.nextLong(table.rows()), key), 0) != null) {
            throw Values.wrong(key, 0, "was found, but never written");
        }
        return 1;
    }

    long row() {
        long row = random.nextLong(table.rows());
        nextColumn = 0;
        client.readRow(table.key(row, key), consecutive);
        WrongAnswerException.checkCount(nextColumn, oddRowsDeleted && row % 2 == 1 ? 0 : table.columns(), "a row");
        return 1;
    }

    long slice() {
        long first = random.nextLong(table.columns() - SLICE_COLUMNS + 1);
        nextColumn = first;
        client.readSlice(table.key(random.nextLong(table.rows()), key), first, first + SLICE_COLUMNS - 1, consecutive);
        WrongAnswerException.checkCount(nextColumn - first, SLICE_COLUMNS, "a slice");
        return 1;
    }

    /** Cells that ascend, hold their own values and are as many as were written can only be the table. */
    long scan() {
        var check = new Store.Visitor() {
            long cells;

            @Override
            public void visit(byte[] row, long column, byte[] value) {
                int order = cells++ == 0 ? 1 : Arrays.compareUnsigned(row, key);
                if (order < 0 || column != (order > 0 ? 0 : nextColumn)) {
                    throw Values.wrong(row, column, "is out of order");
                }
                values.checkLoaded(row, column, value);
                System.arraycopy(row, 0, key, 0, Keys.BYTES);
                nextColumn = column + 1;
            }
        };
        client.scan(check);
        WrongAnswerException.checkCount(check.cells, table.cells(), "a scan");
        return check.cells;
    }

    void deleteEverySecondRow() {
        var order = new Shuffle(table.rows() / 2, 2);
        for (long i = 0; i < table.rows() / 2; i++) {
            client.deleteRow(table.key(2 * order.at(i) + 1, key));
        }
        oddRowsDeleted = true;
    }

    private void checkNextColumn(byte[] row, long column, byte[] value) {
        if (column != nextColumn++) {
            throw Values.wrong(row, column, "is out of order");
        }
        values.checkLoaded(row, column, value);
    }
}
