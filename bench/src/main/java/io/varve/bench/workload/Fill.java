package io.varve.bench.workload;

import io.varve.bench.data.Keys;
import io.varve.bench.data.Shuffle;
import io.varve.bench.data.Values;
import io.varve.bench.store.Store;

/** Writes the rows in a scattered order. Rows that take several writes grow side by side. */
final class Fill implements Operation {
    private final Table table;
    private final Store.Client client;
    private final Shuffle order;
    private final byte[] key = new byte[Keys.BYTES];
    private final byte[][] values;

    Fill(Table table, Store.Client client) {
        this.table = table;
        this.client = client;
        order = new Shuffle(table.rows(), 1);
        values = new byte[table.cellsPerWrite()][Values.BYTES];
    }

    @Override
    public long run(long step) {
        table.key(order.at(step % table.rows()), key);
        long firstColumn = step / table.rows() * values.length;
        for (int i = 0; i < values.length; i++) {
            Values.write(key, firstColumn + i, Values.LOADED, values[i]);
        }
        if (values.length == 1) {
            client.put(key, firstColumn, values[0]);
        } else {
            client.putAll(key, firstColumn, values);
        }
        return 1;
    }
}
