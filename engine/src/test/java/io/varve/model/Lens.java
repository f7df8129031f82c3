package io.varve.model;

import io.varve.Column;
import io.varve.Columns;
import io.varve.Cursor;
import io.varve.Query;
import io.varve.RowSlice;
import io.varve.Rows;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * One level of a family, as the API shows it. Its units are columns, super columns or the subcolumns of one.
 *
 * @param names the name of each unit
 * @param firstColumn the model's column at which unit 0 starts
 * @param width how many of the model's columns a unit has
 */
record Lens<N>(Rows<Integer, N, ?> rows, List<N> names, int firstColumn, int width) {
    boolean isOfSuperColumns() {
        return width > 1;
    }

    @SuppressWarnings("unchecked") // Every family of the model has strings for values.
    Columns<Integer, N, String> columns() {
        return (Columns<Integer, N, String>) rows;
    }

    int units() {
        return names.size();
    }

    /** Negative, or past the last unit, for a column that this level does not show. */
    int unitOf(int column) {
        return Math.floorDiv(column - firstColumn, width);
    }

    boolean selects(Span units, int column) {
        return unitOf(column) >= 0 && unitOf(column) < units() && units.contains(unitOf(column));
    }

    Item item(int row, Column<N, ?> column) {
        return item(row, names.indexOf(column.name()), column);
    }

    Item item(Cursor<Integer, N, ?> cursor) {
        return item(cursor.row(), cursor.column());
    }

    List<Item> byRow(Query<Integer, N, ?> query) {
        List<Item> items = new ArrayList<>();
        for (RowSlice<Integer, N, ?> row : query.byRow()) {
            row.columns().forEach(column -> items.add(item(row.key(), column)));
        }
        return items;
    }

    private static Item item(int row, int unit, Column<?, ?> column) {
        Object value = column.value();
        if (value instanceof List<?> subcolumns) {
            value = subcolumns.stream()
                    .map(each -> item(row, (Integer) ((Column<?, ?>) each).name(), (Column<?, ?>) each))
                    .toList();
        }
        long expiry = column.expiresAt().map(Instant::toEpochMilli).orElse(Write.NEVER);
        return new Item(row, unit, value, column.timestampMicros(), expiry);
    }
}
