package io.varve.cql.internal.expr;

import io.varve.cql.ColumnSpec;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.type.CqlType;

/**
 * A column of a result, or a bind marker.
 *
 * @param isChoices whether it is the list after IN, which unlike other lists may hold nulls
 */
public record Spec(String keyspace, String table, String name, CqlType type, boolean isChoices) implements ColumnSpec {
    public static Spec of(Table table, String name, CqlType type) {
        return new Spec(table.keyspace(), table.name(), name, type, false);
    }

    Spec asChoices() {
        return new Spec(keyspace, table, name, type, true);
    }

    @Override
    public String toString() {
        return name + " " + type;
    }
}
