package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;
import static java.util.Objects.requireNonNull;

import io.varve.ColumnFamily;
import io.varve.cql.UnauthorizedException;
import io.varve.cql.internal.Refusals;
import io.varve.cql.internal.syntax.QualifiedName;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a keyspace holds. Its maps are sorted by name, and never changed.
 *
 * @param derivedByTable each table's indexes, and then its views
 * @param families the engine's, by their own names
 */
public record KeyspaceSchema(
        String name,
        KeyspaceOptions options,
        Types types,
        Map<String, Table> tables,
        Map<String, View> views,
        Map<String, Index> indexes,
        Map<String, List<Derived>> derivedByTable,
        Map<String, ColumnFamily<?, ?, ?>> families) {
    /** A table or a view. */
    public @Nullable Table find(String table) {
        View view = views.get(table);
        return view != null ? view.table() : tables.get(table);
    }

    public Table table(String table) {
        Table found = find(table);
        if (found == null) {
            require(!families.containsKey(table), "the family %s has types or properties that CQL cannot show", table);
            throw invalid(
                    "there is no table %s%s",
                    new QualifiedName(name, table),
                    Refusals.suggestion(table, families.isEmpty() ? tables.keySet() : families.keySet()));
        }
        return found;
    }

    public Stream<Table> tablesAndViews() {
        return Stream.concat(tables.values().stream(), views.values().stream().map(View::table));
    }

    public ColumnFamily<?, ?, ?> family(String family) {
        return requireNonNull(families.get(family));
    }

    public List<Index> indexesOf(Table table) {
        return derivedOf(table).stream()
                .filter(Index.class::isInstance)
                .map(Index.class::cast)
                .toList();
    }

    public List<View> viewsOf(Table table) {
        return derivedOf(table).stream()
                .filter(View.class::isInstance)
                .map(View.class::cast)
                .toList();
    }

    public List<Derived> derivedOf(Table table) {
        return derivedByTable.getOrDefault(table.name(), List.of());
    }

    /** The family of a table, and those of its indexes and views. */
    public List<ColumnFamily<?, ?, ?>> familiesOf(Table table) {
        return Stream.concat(Stream.of(table.name()), derivedOf(table).stream().map(Derived::familyName))
                .<ColumnFamily<?, ?, ?>>map(this::family)
                .toList();
    }

    public KeyspaceSchema writable() {
        if (isSystem()) {
            throw new UnauthorizedException("the keyspace " + name + " describes the store, and cannot be changed");
        }
        return this;
    }

    public boolean isSystem() {
        return options.equals(KeyspaceOptions.LOCAL);
    }
}
