package io.varve.cli.internal.family;

import io.varve.ColumnFamily;
import io.varve.Cursor;
import io.varve.Keyspace;
import io.varve.Query;
import io.varve.Snapshot;
import io.varve.Tuple;
import io.varve.cli.internal.text.Output;
import io.varve.cql.Cql;
import io.varve.cql.internal.inspect.StoredTable;
import io.varve.error.InvalidInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Streams a keyspace as JSON. Its families may sort their rows differently, so they cannot be merged. Instead each is
 * walked in turn, and a row is printed whole, by looking it up in the others, when it is first met.
 */
public final class Export {
    private final List<ColumnFamily<Object, Object, Object>> families;
    private final Snapshot snapshot;
    private final Json json;

    private Export(List<ColumnFamily<Object, Object, Object>> families, Snapshot snapshot, Json json) {
        this.families = families;
        this.snapshot = snapshot;
        this.json = json;
    }

    /**
     * The tables that CQL made come last, in their own terms. Indexes and views follow from them, and are left out.
     *
     * @param objects gives each row of a table as JSON
     */
    public static void print(
            Cql cql, Keyspace keyspace, BiConsumer<StoredTable, Consumer<String>> objects, Output out) {
        Map<String, StoredTable> all = StoredTable.all(cql, keyspace.name());
        Map<String, StoredTable> tables = new LinkedHashMap<>();
        List<ColumnFamily<Object, Object, Object>> families = new ArrayList<>();
        for (ColumnFamily<?, ?, ?> family : keyspace.families()) {
            StoredTable table = all.get(family.name());
            if (!Stores.isMadeByCql(family) && !Stores.isOwnedByCql(family.name())) {
                families.add(Stores.untyped(family));
            } else if (table != null && !table.isView()) {
                tables.put(family.name(), table);
            }
        }
        try (Snapshot snapshot = cql.store().snapshot()) {
            out.write(writer -> {
                var json = new Json(writer);
                json.open("keyspace", keyspace.name(), "rows");
                new Export(families, snapshot, json).writeRows();
                if (!tables.isEmpty()) {
                    json.continueWith("tables");
                }
                for (Map.Entry<String, StoredTable> table : tables.entrySet()) {
                    json.open("name", table.getKey(), "rows");
                    objects.accept(table.getValue(), object -> out.write(unused -> json.object(object)));
                    json.close();
                }
                json.close();
                json.finish();
            });
        }
    }

    private void writeRows() throws IOException {
        for (int i = 0; i < families.size(); i++) {
            try (Cursor<Object, Object, Object> rows =
                    families.get(i).rows().limitPerRow(1).at(snapshot).cursor()) {
                while (rows.next()) {
                    Object key = rows.row();
                    if (families.subList(0, i).stream().noneMatch(earlier -> has(earlier, key))) {
                        writeRow(key, families.subList(i, families.size()));
                    }
                }
            }
        }
    }

    private void writeRow(Object key, List<ColumnFamily<Object, Object, Object>> candidates) throws IOException {
        json.open("key", key, "families");
        for (ColumnFamily<Object, Object, Object> family : candidates) {
            Optional<Query<Object, Object, Object>> row = row(family, key);
            if (row.isPresent()) {
                try (Cursor<Object, Object, Object> cells =
                        row.get().versions(family.options().versions()).cursor()) {
                    writeFamily(family, cells);
                }
            }
        }
        json.close();
    }

    private void writeFamily(ColumnFamily<?, ?, ?> family, Cursor<Object, Object, Object> cell) throws IOException {
        boolean more = cell.next();
        if (!more) {
            return;
        }
        json.open("name", family.name(), family.isSuper() ? "superColumns" : "columns");
        while (more) {
            if (family.isSuper()) {
                more = writeSuperColumn(cell);
            } else {
                json.column(cell.name(), cell);
                more = cell.next();
            }
        }
        json.close();
    }

    /** Returns whether the cursor is on the first cell of another super column. */
    private boolean writeSuperColumn(Cursor<Object, Object, Object> cell) throws IOException {
        Object name = part(cell, 0);
        json.open("name", name, "columns");
        boolean more = true;
        while (more && Objects.deepEquals(name, part(cell, 0))) {
            json.column(part(cell, 1), cell);
            more = cell.next();
        }
        json.close();
        return more;
    }

    private static Object part(Cursor<Object, Object, Object> cell, int index) {
        return ((Tuple) cell.name()).get(index);
    }

    private boolean has(ColumnFamily<Object, Object, Object> family, Object key) {
        return row(family, key).flatMap(Query::first).isPresent();
    }

    private Optional<Query<Object, Object, Object>> row(ColumnFamily<Object, Object, Object> family, Object key) {
        try {
            return SameKey.in(family.rowType(), key).map(own -> family.row(own).at(snapshot));
        } catch (InvalidInputException e) {
            return Optional.empty(); // Text that is not ASCII, say: this family cannot have the key.
        }
    }
}
