package io.varve.cql;

import io.varve.cql.internal.expr.Spec;

/** A column of a result, or a bind marker of a statement. */
public sealed interface ColumnSpec permits Spec {
    /** The bare name of the keyspace. */
    String keyspace();

    /** The bare name of the table. */
    String table();

    /** Bare, without quotes. A marker without a name of its own has that of the column that it gives a value to. */
    String name();

    /** The type of its values. */
    DataType type();
}
