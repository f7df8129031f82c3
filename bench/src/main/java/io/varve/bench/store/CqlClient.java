package io.varve.bench.store;

/** Prepared statements on {@code bench.cells (k blob, c bigint, v blob, PRIMARY KEY (k, c))}. A cell is a CQL row. */
public abstract class CqlClient implements Store.Client {
    protected static final String INSERT = "INSERT INTO bench.cells (k, c, v) VALUES (?, ?, ?)";
    protected static final String GET = "SELECT v FROM bench.cells WHERE k = ? AND c = ?";
    protected static final String SLICE = "SELECT c, v FROM bench.cells WHERE k = ? AND c >= ? AND c <= ?";

    /** An insert for each cell, and so not atomic. */
    @Override
    public void putAll(byte[] row, long firstColumn, byte[][] values) {
        for (int i = 0; i < values.length; i++) {
            put(row, firstColumn + i, values[i]);
        }
    }

    @Override
    public void deleteRow(byte[] row) {
        throw notCompared();
    }

    @Override
    public void readRow(byte[] row, Store.Visitor visitor) {
        readSlice(row, 0, Long.MAX_VALUE, visitor);
    }

    @Override
    public void readRows(byte[] firstRow, int rows, Store.Visitor visitor) {
        throw notCompared();
    }

    @Override
    public void scan(Store.Visitor visitor) {
        throw notCompared();
    }

    private static UnsupportedOperationException notCompared() {
        return new UnsupportedOperationException("only inserts, point reads and slices are compared in CQL");
    }
}
