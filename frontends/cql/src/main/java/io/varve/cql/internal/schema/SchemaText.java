package io.varve.cql.internal.schema;

import static java.util.stream.Collectors.joining;

import io.varve.cql.internal.Names;
import io.varve.cql.internal.type.CqlType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The statements that create each thing: in short, as the store keeps them, or in full, as Cassandra describes them. */
public final class SchemaText {
    private static final String INDENT = "\n    ";

    private SchemaText() {}

    static String storedKeyspace(String name, KeyspaceOptions options) {
        return keyspace(name, options.replication(), options.durableWrites());
    }

    public static String keyspace(String name, KeyspaceOptions options) {
        Map<String, String> replication = new LinkedHashMap<>();
        replication.put("class", options.replication().getOrDefault("class", "").replaceFirst(".*\\.", ""));
        options.replication().forEach(replication::putIfAbsent);
        return keyspace(name, replication, options.durableWrites());
    }

    private static String keyspace(String name, Map<String, String> replication, boolean durableWrites) {
        return "CREATE KEYSPACE " + Names.quote(name) + " WITH replication = " + Settings.format(replication)
                + "  AND durable_writes = " + durableWrites + ";";
    }

    public static String type(CqlType type) {
        return IntStream.range(0, type.parts().size())
                .mapToObj(i -> INDENT + Names.quote(type.fieldNames().get(i)) + " "
                        + type.parts().get(i))
                .collect(joining(
                        ",",
                        "CREATE TYPE " + Names.quote(type.keyspace()) + "." + Names.quoteType(type.name()) + " (",
                        "\n);"));
    }

    /** Each after those that it holds. */
    public static List<CqlType> inOrderOfCreation(Collection<CqlType> types) {
        return types.stream()
                .sorted(Comparator.comparingInt(SchemaText::depth).thenComparing(CqlType::name))
                .toList();
    }

    static String storedTable(Table table) {
        return table(table, table.columns(), table.options().given());
    }

    /** With internals, it has the id, and further statements drop the columns that have been dropped. */
    public static String table(Table table, Types types, boolean internals) {
        List<Column> columns = new ArrayList<>(table.columns());
        // Cassandra puts the columns that have a cell for each part after the others of their role.
        columns.sort(Comparator.comparing(Column::role)
                .thenComparing(column -> column.type().multiCell()));
        var alterations = new StringBuilder();
        new TreeMap<>(internals ? table.slots() : Map.of()).forEach((name, slot) -> {
            Column present = table.find(name);
            CqlType type = slot.wasDropped() && (present == null || !present.isKey())
                    ? types.findStored(slot.droppedType())
                    : null;
            if (type != null) {
                var dropped =
                        new Column(name, type, slot.wasStatic() ? Column.Role.STATIC : Column.Role.REGULAR, false);
                columns.remove(present);
                columns.add(dropped);
                alterations
                        .append("\nALTER TABLE " + table + " DROP " + dropped + " USING TIMESTAMP "
                                + slot.droppedMicros() + ";")
                        .append(present == null ? "" : "\nALTER TABLE " + table + " ADD " + declaration(present) + ";");
            }
        });
        return table(table, columns, described(table, internals)) + alterations;
    }

    /** To be run anew, so without the {@code *} that would now take in a static column. */
    public static String view(View view, boolean internals) {
        return view(view, view.selectsAll() && !view.base().hasStatics(), described(view.table(), internals));
    }

    static String storedView(View view) {
        return view(view, view.selectsAll(), view.table().options().given());
    }

    private static String table(Table table, List<Column> columns, Map<String, Object> options) {
        var body = new StringJoiner("," + INDENT, "CREATE TABLE " + table + " (" + INDENT, "\n)");
        boolean oneKey = table.primaryKey().size() == 1;
        columns.forEach(column -> body.add(declaration(column) + (oneKey && column.isKey() ? " PRIMARY KEY" : "")));
        return (oneKey ? body : body.add(primaryKey(table))) + with(table, options);
    }

    private static String declaration(Column column) {
        return column + " " + column.type() + (column.isStatic() ? " static" : "");
    }

    /** In Cassandra's order, which is by name except for one. */
    private static Map<String, Object> described(Table table, boolean internals) {
        Map<String, Object> options =
                new TreeMap<>(Comparator.comparing(name -> name.equals("memtable") ? "compression+" : name));
        options.putAll(table.options().all());
        options.compute("id", (name, given) -> internals ? table.id() : null);
        if (table.form() == Table.Form.VIEW) {
            options.remove("default_time_to_live");
        }
        return options;
    }

    private static String view(View view, boolean starred, Map<String, Object> options) {
        Table table = view.table();
        return "CREATE MATERIALIZED VIEW " + table + " AS" + INDENT + "SELECT "
                + (starred ? "*" : Names.list(table.columns())) + INDENT
                + "FROM " + view.base() + INDENT
                + "WHERE " + view.whereClause() + INDENT + primaryKey(table) + "\n" + with(table, options);
    }

    public static String index(Index index) {
        SaiOptions sai = index.sai();
        String definition = "INDEX " + Names.quote(index.name()) + " ON " + index.base() + " (" + index.target() + ")";
        if (sai == null) {
            return "CREATE " + definition + ";";
        }
        return "CREATE CUSTOM " + definition + " USING " + Names.string(sai.className())
                + (sai.given().isEmpty() ? "" : " WITH OPTIONS = " + Settings.format(sai.given())) + ";";
    }

    private static String primaryKey(Table table) {
        String partition = Names.list(table.partitionKey());
        return "PRIMARY KEY (" + (table.partitionKey().size() > 1 ? "(" + partition + ")" : partition)
                + table.clustering().stream().map(column -> ", " + column).collect(joining()) + ")";
    }

    private static String with(Table table, Map<String, Object> options) {
        var clause = new StringJoiner(INDENT + "AND ", " WITH ", "").setEmptyValue("");
        if (table.isCompact()) {
            clause.add("COMPACT STORAGE");
        }
        if (options.containsKey("id")) {
            clause.add("ID = " + Settings.format(options.get("id")));
        }
        if (!table.clustering().isEmpty()) {
            clause.add(table.clustering().stream()
                    .map(column -> column + (column.descending() ? " DESC" : " ASC"))
                    .collect(joining(", ", "CLUSTERING ORDER BY (", ")")));
        }
        options.entrySet().stream()
                .filter(option -> !option.getKey().equals("id"))
                .forEach(option -> clause.add(option.getKey() + " = " + Settings.format(option.getValue())));
        return clause + ";";
    }

    private static int depth(CqlType type) {
        return 1 + type.parts().stream().mapToInt(SchemaText::depth).max().orElse(0);
    }
}
