package io.varve.cql.internal.schema;

import io.varve.ColumnFamily;
import io.varve.Type;
import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.schema.Column.Role;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Sortable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The engine's types of a table with COMPACT STORAGE, and the table that shows a family made in Java. */
final class FamilyTypes {
    /** The types that both sides have, with the same order and Java class. Any other is stored as bytes. */
    private static final Map<Kind, Type<?>> SHARED = new EnumMap<>(Map.of(
            Kind.ASCII, Type.ASCII,
            Kind.BIGINT, Type.LONG,
            Kind.BLOB, Type.BYTES,
            Kind.BOOLEAN, Type.BOOLEAN,
            Kind.DOUBLE, Type.DOUBLE,
            Kind.INT, Type.INT,
            Kind.TEXT, Type.UTF8,
            Kind.TIMESTAMP, Type.INSTANT,
            Kind.TIMEUUID, Type.TIME_UUID,
            Kind.UUID, Type.UUID));

    private FamilyTypes() {}

    static Type<?> rowKeys(Table table) {
        return table.isCompact() ? together(table.partitionKey()) : Type.BYTES;
    }

    static Type<?> names(Table table) {
        if (!table.isCompact()) {
            return Type.BYTES;
        }
        return table.clustering().isEmpty() ? Type.UTF8 : together(table.clustering());
    }

    static Type<?> values(Table table) {
        List<Type<?>> types =
                table.others().stream().<Type<?>>map(FamilyTypes::of).distinct().toList();
        boolean carriesSpelling = table.clustering().stream().anyMatch(column -> Sortable.losesSpelling(column.type()));
        return table.isCompact() && types.size() == 1 && !carriesSpelling ? types.get(0) : Type.BYTES;
    }

    /** With Cassandra's names for such columns. Null if CQL has no type with the order of the family's names. */
    static @Nullable Table adopt(String keyspace, ColumnFamily<?, ?, ?> family) {
        List<Column> columns = new ArrayList<>();
        for (Type<?> part : partsOf(family.rowType())) {
            columns.add(new Column(
                    columns.isEmpty() ? "key" : "key" + (columns.size() + 1), shown(part), Role.PARTITION_KEY, false));
        }
        int keys = columns.size();
        Type<?> names = family.nameType();
        for (Type<?> part : partsOf(names)) {
            if (!hasCqlOrder(part)) {
                return null;
            }
            boolean descending = part.isDescending()
                    ^ (names.isDescending() && !names.parts().isEmpty());
            columns.add(new Column("column" + (columns.size() - keys + 1), shown(part), Role.CLUSTERING, descending));
        }
        columns.add(new Column("value", shown(family.valueType()), Role.REGULAR, false));
        return new Table(
                keyspace, family.name(), Table.Form.COMPACT, columns, Map.of(), TableOptions.of(family.options()));
    }

    private static Type<?> together(List<Column> columns) {
        return columns.size() == 1
                ? of(columns.get(0))
                : Type.tuple(columns.stream().map(FamilyTypes::of).toArray(Type<?>[]::new));
    }

    private static Type<?> of(Column column) {
        Type<?> type = column.type().kind() == Kind.COUNTER
                ? Type.LONG
                : SHARED.getOrDefault(column.type().kind(), Type.BYTES);
        return column.descending() ? type.descending() : type;
    }

    private static List<Type<?>> partsOf(Type<?> type) {
        return type.parts().isEmpty() ? List.of(type) : type.parts();
    }

    private static boolean hasCqlOrder(Type<?> type) {
        return !type.name().equals(Type.LEXICAL_UUID.name())
                && type.parts().stream().allMatch(part -> !part.isDescending() && hasCqlOrder(part));
    }

    private static CqlType shown(Type<?> type) {
        if (!type.parts().isEmpty()) {
            return CqlType.of(
                    Kind.TUPLE, type.parts().stream().map(FamilyTypes::shown).toList());
        }
        return CqlType.of(SHARED.entrySet().stream()
                .filter(entry -> entry.getValue().name().equals(type.name()))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(Kind.UUID));
    }
}
