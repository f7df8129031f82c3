package io.varve.cli.internal.tools;

import io.varve.ColumnFamily;
import io.varve.Tuple;
import io.varve.cli.internal.family.FamilyName;
import io.varve.cli.internal.family.Stores;
import io.varve.cli.internal.family.Values;
import io.varve.cql.Cql;
import io.varve.cql.internal.inspect.StoredTable;
import io.varve.cql.internal.inspect.StoredTable.Bound;
import io.varve.engine.internal.inspect.StoredWrite;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts stored writes into words: those of CQL for a table that CQL made, and those of {@code get} for any other. */
record Notation(@Nullable StoredTable table) {
    static final Notation PLAIN = new Notation(null);

    static Notation of(Cql cql, ColumnFamily<?, ?, ?> family) {
        FamilyName name = FamilyName.of(family);
        return Stores.isMadeByCql(family)
                ? new Notation(
                        StoredTable.find(cql, name.keyspace(), name.family()).orElse(null))
                : PLAIN;
    }

    String row(StoredWrite write) {
        if (write instanceof StoredWrite.RowsDeletion rows) {
            Bound from = rowBound(rows.from());
            Bound to = rowBound(rows.to());
            if (from.equals(to) && from.included()) {
                return from.text().isEmpty() ? "all rows" : from.text();
            }
            return "rows " + extent(from, to);
        }
        return rowKey(write instanceof StoredWrite.Cell cell ? cell.row() : ((StoredWrite.RangeDeletion) write).row());
    }

    /** The name of a cell, or the extent of a range deletion. */
    String place(StoredWrite write) {
        if (write instanceof StoredWrite.Cell cell) {
            return table == null ? Values.show(toTuples(cell.name())) : table.describeName(toTuples(cell.name()));
        }
        if (!(write instanceof StoredWrite.RangeDeletion range)) {
            return "a range of rows";
        }
        Bound from = bound(range.from(), false);
        Bound to = bound(range.to(), true);
        if (from.equals(to) && from.included()) {
            String whole = table == null ? "the whole row" : "the whole partition";
            return from.text().isEmpty() ? whole : from.text();
        }
        return extent(from, to);
    }

    String content(StoredWrite write) {
        if (!(write instanceof StoredWrite.Cell cell)) {
            return "(range deletion)";
        }
        Object value = cell.value();
        if (value == null) {
            return cell.isTombstone() ? "(tombstone)" : "(expired)";
        }
        return table == null
                ? Values.show(toTuples(value))
                : table.describeValue(toTuples(cell.name()), toTuples(value), cell.timestampMicros());
    }

    /** A key or value of the public API as an inspector takes it. */
    static Object toLists(Object value) {
        return value instanceof Tuple tuple
                ? tuple.toList().stream().map(Notation::toLists).toList()
                : value;
    }

    private static Object toTuples(Object value) {
        return value instanceof List<?> parts
                ? Tuple.of(parts.stream().map(Notation::toTuples).toArray())
                : value;
    }

    private String rowKey(Object row) {
        return table == null || row instanceof StoredWrite.Raw
                ? Values.show(toTuples(row))
                : table.describeRowKey(toTuples(row));
    }

    private Bound rowBound(StoredWrite.Bound bound) {
        Object row = bound.name();
        return new Bound(row == null ? "" : rowKey(row), bound.included());
    }

    private static String extent(Bound from, Bound to) {
        return side(from, "from ", "after ", "from the start") + " " + side(to, "through ", "before ", "to the end");
    }

    private Bound bound(StoredWrite.Bound bound, boolean isEnd) {
        Object name = bound.name();
        if (name == null) {
            return new Bound("", true);
        }
        return table == null || name instanceof StoredWrite.Raw
                ? new Bound(Values.show(toTuples(name)), bound.included())
                : table.describeBound(toTuples(name), bound.included(), isEnd);
    }

    private static String side(Bound bound, String included, String excluded, String open) {
        return bound.text().isEmpty() ? open : (bound.included() ? included : excluded) + bound.text();
    }
}
