package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.config;
import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.Limits;
import io.varve.cql.internal.Names;
import io.varve.cql.internal.Refusals;
import io.varve.cql.internal.schema.Column.Role;
import io.varve.cql.internal.syntax.Definition;
import io.varve.cql.internal.syntax.Definition.Declaration;
import io.varve.cql.internal.syntax.Definition.PrimaryKey;
import io.varve.cql.internal.syntax.Statement.Ordering;
import io.varve.cql.internal.type.CqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes a table of a CREATE TABLE statement, and holds the rules that every table must follow. */
public final class Tables {
    private static final Pattern NAME = Pattern.compile("\\w{1,222}");

    private Tables() {}

    /** The table of a new statement, which must follow every rule. */
    public static Table define(Definition.CreateTable statement, Types types) {
        Table table = of(statement, types, Map.of(), TableOptions.NONE);
        table.columns().forEach(column -> Types.check(column.type()));
        table = table.with(TableOptions.NONE.with(statement.with().options()));
        check(table).others().forEach(Tables::checkNew);
        checkName("table", table.name());
        return table;
    }

    /** The table of a stored statement. It throws only if the statement describes none. */
    static Table load(Definition.CreateTable statement, Types types, Map<String, Slot> slots) {
        return of(statement, types, slots, TableOptions.load(statement.with().options()));
    }

    private static Table of(
            Definition.CreateTable statement, Types types, Map<String, Slot> slots, TableOptions options) {
        require(
                statement.keys().size() == 1,
                "a table needs exactly one PRIMARY KEY, and this has %s",
                statement.keys().size());
        Map<String, Column> declared = new LinkedHashMap<>();
        for (Declaration declaration : statement.columns()) {
            require(
                    declared.put(declaration.name(), column(declaration, types.load(declaration.type()))) == null,
                    "the column %s is declared twice",
                    declaration.name());
        }
        List<Column> columns =
                keyed(declared, statement.keys().get(0), statement.with().order());
        Table.Form form = statement.with().compact() ? Table.Form.COMPACT : Table.Form.PLAIN;
        return new Table(types.keyspace(), statement.name().name(), form, columns, slots, options);
    }

    public static void checkName(String what, String name) {
        if (!NAME.matcher(name).matches()) {
            String message = "the name of a %s has 1 to 222 letters, digits and underscores, unlike %s";
            throw what.equals("keyspace")
                    ? invalid(message, what, Names.quote(name))
                    : config(message, what, Names.quote(name));
        }
    }

    static Column column(Declaration declaration, CqlType type) {
        return new Column(declaration.name(), type, declaration.isStatic() ? Role.STATIC : Role.REGULAR, false);
    }

    /** The columns, with those of the key first and in their new roles. */
    static List<Column> keyed(Map<String, Column> declared, PrimaryKey key, List<Ordering> order) {
        List<String> ordered = order.stream().map(Ordering::column).toList();
        require(
                ordered.equals(key.clustering().stream().limit(ordered.size()).toList()),
                "CLUSTERING ORDER BY must name the clustering columns in their order (%s), not (%s)",
                Names.list(key.clustering()),
                Names.list(ordered));
        Map<String, Column> rest = new LinkedHashMap<>(declared);
        List<Column> columns = new ArrayList<>();
        for (String name : Stream.concat(key.partition().stream(), key.clustering().stream())
                .toList()) {
            Column column = rest.remove(name);
            if (column == null) {
                throw invalid(
                        declared.containsKey(name)
                                ? "the PRIMARY KEY names %s twice"
                                : "the PRIMARY KEY names %s, which is not among the columns%s",
                        name,
                        Refusals.suggestion(name, declared.keySet()));
            }
            require(!column.isStatic(), "the static column %s cannot be in the PRIMARY KEY", column);
            int position = columns.size() - key.partition().size();
            boolean descending = position >= 0
                    && (position < order.size() ? order.get(position).descending() : column.descending());
            columns.add(
                    new Column(name, column.type(), position < 0 ? Role.PARTITION_KEY : Role.CLUSTERING, descending));
        }
        columns.addAll(rest.values());
        return columns;
    }

    /** As in Cassandra, this is asked only of a new column, and a type may gain such a field afterwards. */
    static void checkNew(Column column) {
        CqlType type = column.type();
        require(
                !type.multiCell() || type.parts().stream().noneMatch(CqlType::multiCell),
                "%s holds collections that are not frozen, so %s must be frozen<%1$s>",
                type,
                column);
    }

    static void checkOptions(Table table) {
        require(
                !table.hasCounters() || table.options().defaultTtlSeconds() == 0,
                "counters cannot expire, so their table can have no default_time_to_live");
    }

    static Table check(Table table) {
        require(
                table.unusedSlotId() - 1 <= Limits.COLUMNS,
                "%s would pass the limit of %s columns, dropped ones included",
                table,
                Limits.COLUMNS);
        for (Column column : table.columns()) {
            CqlType type = column.type();
            if (column.isKey()) {
                require(!type.multiCell(), "to be in the PRIMARY KEY, %s must be frozen<%s>", column, type);
                require(
                        type.kind() != Kind.COUNTER && !type.involves(Kind.DURATION),
                        "%s is a %s, which cannot be in the PRIMARY KEY",
                        column,
                        type);
            } else {
                require(
                        table.hasCounters() == (type.kind() == Kind.COUNTER),
                        "if a table has a counter, all its columns outside the PRIMARY KEY must be counters");

                require(
                        !type.multiCell() || !table.isCompact(),
                        "with COMPACT STORAGE, %s must be frozen<%s>",
                        column,
                        type);
            }
        }
        require(
                !table.hasStatics() || !table.clustering().isEmpty(),
                "a table without clustering columns has one row to a partition, so it can have no static column");
        checkOptions(table);
        if (table.isCompact()) {
            require(!table.hasStatics(), "with COMPACT STORAGE, a table can have no static column");
            require(
                    table.clustering().isEmpty() || table.others().size() <= 1,
                    "with COMPACT STORAGE and clustering columns, a table has at most one other column, not %s",
                    Names.list(table.others()));
            require(
                    !table.clustering().isEmpty() || !table.slots().isEmpty(),
                    "with COMPACT STORAGE, a table needs a column outside its partition key");
        }
        return table;
    }
}
