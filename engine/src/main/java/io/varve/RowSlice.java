package io.varve;

import java.util.List;

/**
 * The columns that a query found in one row. There is at least one.
 *
 * @param <R> the class of the row key
 * @param <N> the class of the names
 * @param <V> the class of the values
 */
public sealed interface RowSlice<R, N, V> permits Results.OneRow {
    /** The row's key. */
    R key();

    /** In the query's order. */
    List<Column<N, V>> columns();
}
