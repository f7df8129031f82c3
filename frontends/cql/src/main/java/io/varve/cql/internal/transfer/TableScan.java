package io.varve.cql.internal.transfer;

import io.varve.Snapshot;
import io.varve.cql.Cql;
import io.varve.cql.internal.inspect.StoredTable;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.storage.Cell;
import io.varve.cql.internal.storage.Moment;
import io.varve.cql.internal.storage.RowStream;
import io.varve.cql.internal.storage.Slices;
import io.varve.cql.internal.storage.Storage;
import io.varve.cql.internal.storage.StoredRow;
import io.varve.cql.internal.storage.TokenRange;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The rows of {@code SELECT *} with the times of their cells, at one moment however often they are read. */
public final class TableScan implements AutoCloseable {
    private final Storage storage;
    private final List<Column> columns;
    private final Snapshot snapshot;

    public TableScan(Cql cql, StoredTable table) {
        // A query refuses a view that is not built, or differs from its table.
        cql.session().execute("SELECT * FROM " + table + " LIMIT 1").close();
        storage = table.storage();
        columns = storage.table().columns();
        snapshot = cql.store().snapshot();
    }

    /** Whether a cell expires unless its write says otherwise. */
    public boolean hasDefaultTtl() {
        return storage.table().options().defaultTtlSeconds() > 0;
    }

    public void forEach(Consumer<Row> action) {
        try (RowStream rows = storage.scan(TokenRange.ALL, null, Slices.ALL, Moment.of(snapshot))) {
            for (StoredRow row = rows.next(); row != null; ) {
                StoredRow next = rows.next();
                // Static cells are a row of their own only in a partition that has no other.
                if (!row.isStatic()
                        || next == null
                        || !next.partition().hasKey(row.partition().key())) {
                    action.accept(new Row(row));
                }
                row = next;
            }
        }
    }

    @Override
    public void close() {
        snapshot.close();
    }

    /** Its columns count as in {@code SELECT *}. For times, the index after the last stands for the row itself. */
    public final class Row {
        private final StoredRow stored;

        private Row(StoredRow stored) {
            this.stored = stored;
        }

        public byte @Nullable [] value(int column) {
            return stored.value(columns.get(column));
        }

        /** One for each cell: none for null, and several for a collection that is not frozen. */
        public long[] expiryMillis(int column) {
            return times(column, Cell::expiryMillis);
        }

        public long[] writeMicros(int column) {
            return times(column, Cell::timestampMicros);
        }

        private long[] times(int column, ToLongFunction<Cell> time) {
            if (column < columns.size()) {
                List<Cell> cells = columns.get(column).isKey() ? List.of() : stored.cells(columns.get(column));
                long[] times = new long[cells.size()];
                for (int i = 0; i < times.length; i++) {
                    times[i] = time.applyAsLong(cells.get(i));
                }
                return times;
            }
            Cell marker = stored.marker();
            if (marker != null) {
                return new long[] {time.applyAsLong(marker)};
            }
            // A row that only UPDATE has written lives through its cells.
            return columns.stream()
                    .filter(each -> each.role() == Column.Role.REGULAR)
                    .flatMap(each -> stored.cells(each).stream())
                    .mapToLong(time)
                    .max()
                    .stream()
                    .toArray();
        }
    }
}
