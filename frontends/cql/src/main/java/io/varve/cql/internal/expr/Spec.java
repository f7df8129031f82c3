package io.varve.cql.internal.expr;

import io.varve.cql.ColumnSpec;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.type.CqlType;

/** A column of a result, or a bind marker. */
public record Spec(String keyspace, String table, String name, CqlType type) implements ColumnSpec {
    public static Spec of(Table table, String name, CqlType type) {
        return new Spec(table.keyspace(), table.name(), name, type);
    }

    @Override
    public String toString() {
        return name + " " + type;
    }
}
