package io.varve.cli.internal.tools;

import io.varve.ColumnFamily;
import io.varve.cli.internal.family.FamilyName;
import io.varve.cli.internal.family.Values;
import io.varve.cql.Cql;
import io.varve.cql.internal.inspect.StoredTable;
import io.varve.cql.internal.inspect.StoredTable.Bound;
import io.varve.engine.internal.inspect.Write;
import org.jspecify.annotations.Nullable;

/** Puts stored writes into words: those of CQL for a table that CQL made, and those of {@code get} for any other. */
record Notation(@Nullable StoredTable table) {
    static final Notation PLAIN = new Notation(null);

    static Notation of(Cql cql, ColumnFamily<?, ?, ?> family) {
        FamilyName name = FamilyName.of(family);
        return family.options().properties().containsKey("cql")
                ? new Notation(
                        StoredTable.find(cql, name.keyspace(), name.family()).orElse(null))
                : PLAIN;
    }

    String row(Write write) {
        return table == null ? Values.show(write.row()) : table.describeRowKey(write.row());
    }

    /** The name of a cell, or the extent of a range deletion. */
    String place(Write write) {
        if (write instanceof Write.Cell cell) {
            return table == null ? Values.show(cell.name()) : table.describeName(cell.name());
        }
        var range = (Write.RangeDeletion) write;
        Bound from = bound(range.from(), false);
        Bound to = bound(range.to(), true);
        if (from.equals(to) && from.included()) {
            String whole = table == null ? "the whole row" : "the whole partition";
            return from.text().isEmpty() ? whole : from.text();
        }
        return side(from, "from ", "after ", "from the start") + " " + side(to, "through ", "before ", "to the end");
    }

    String content(Write write) {
        if (!(write instanceof Write.Cell cell)) {
            return "(range deletion)";
        }
        Object value = cell.value();
        if (value == null) {
            return cell.isTombstone() ? "(tombstone)" : "(expired)";
        }
        return table == null ? Values.show(value) : table.describeValue(cell.name(), value, cell.timestampMicros());
    }

    private Bound bound(Write.Bound bound, boolean isEnd) {
        Object name = bound.name();
        if (name == null) {
            return new Bound("", true);
        }
        return table == null || name instanceof Write.Raw
                ? new Bound(Values.show(name), bound.included())
                : table.describeBound(name, bound.included(), isEnd);
    }

    private static String side(Bound bound, String included, String excluded, String open) {
        return bound.text().isEmpty() ? open : (bound.included() ? included : excluded) + bound.text();
    }
}
