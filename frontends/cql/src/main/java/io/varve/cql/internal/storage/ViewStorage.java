package io.varve.cql.internal.storage;

import io.varve.ColumnFamily;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.schema.View;
import io.varve.cql.internal.type.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Copies the rows of a table into a view, which lies in its family as a table does. */
public final class ViewStorage implements Derivation {
    private final View view;
    private final Predicate<StoredRow> filter;
    private final CellFormat format;
    private final ColumnFamily<byte[], byte[], byte[]> family;

    public ViewStorage(KeyspaceSchema keyspace, View view, Predicate<StoredRow> filter) {
        this.view = view;
        this.filter = filter;
        format = new CellFormat(view.table());
        family = Derivation.familyOf(keyspace, view);
    }

    @Override
    public ColumnFamily<byte[], byte[], byte[]> family() {
        return family;
    }

    @Override
    public void entries(StoredRow row, Consumer<Entry> out) {
        if (row.isStatic() || !filter.test(row)) {
            return;
        }
        Table table = view.table();
        long expiry = row.expiryMillis();
        List<Column> keyColumns = table.primaryKey();
        byte[][] values = new byte[keyColumns.size()][];
        for (int i = 0; i < values.length; i++) {
            Column source = inBase(keyColumns.get(i));
            values[i] = row.value(source);
            if (values[i] == null) {
                return;
            }
            expiry = source.isKey() ? expiry : row.cells(source).get(0).expiryMillis();
        }
        int split = table.partitionKey().size();
        byte[] key = PlainMapping.viewKey(Partition.keyOf(Arrays.copyOf(values, split)));
        byte[][] clustering = Arrays.copyOfRange(values, split, values.length);
        byte[] prefix = format.rowPrefix(clustering);
        out.accept(new Entry(
                key,
                format.name(prefix, null, null),
                stamped(0, format.value(clustering, null, null, Bytes.EMPTY)),
                expiry));
        for (Column column : table.others()) {
            for (Cell cell : row.cells(inBase(column))) {
                byte[] path = column.type().multiCell() ? cell.path() : null;
                byte[] value = stamped(cell.timestampMicros(), format.value(clustering, column, path, cell.value()));
                out.accept(new Entry(
                        key, format.name(prefix, column, path), value, Math.min(expiry, cell.expiryMillis())));
            }
        }
    }

    private Column inBase(Column column) {
        return view.base().column(column.name());
    }

    private static byte[] stamped(long timestampMicros, byte[] value) {
        return Bytes.concat(Bytes.of(timestampMicros), value);
    }
}
