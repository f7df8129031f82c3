package io.varve.model;

import java.util.List;

/**
 * One result of a read, from the engine or the model.
 *
 * @param value a string or, for a super column, a list of items
 */
record Item(int row, int unit, Object value, long micros, long expiryMillis) {
    static Item superColumn(int row, int unit, List<Item> subcolumns) {
        return new Item(
                row,
                unit,
                subcolumns,
                subcolumns.stream().mapToLong(Item::micros).max().orElseThrow(),
                subcolumns.stream().mapToLong(Item::expiryMillis).max().orElseThrow());
    }

    static Item cell(int row, int unit, Write write, Stamps stamps) {
        return new Item(row, unit, write.value(), stamps.micros(write.rank()), write.deathMillis());
    }

    Item inRow(int other) {
        if (value instanceof List<?> subcolumns) {
            List<Item> moved =
                    subcolumns.stream().map(each -> ((Item) each).inRow(other)).toList();
            return new Item(other, unit, moved, micros, expiryMillis);
        }
        return new Item(other, unit, value, micros, expiryMillis);
    }

    @Override
    public String toString() {
        return row + "/" + unit + "=" + value + "@" + micros + (expiryMillis == Write.NEVER ? "" : "~" + expiryMillis);
    }
}
