package io.varve.cql;

/** A column of a result, or a bind marker of a statement. */
public interface ColumnSpec {
    String keyspace();

    String table();

    /** Bare, without quotes. A marker without a name of its own has that of the column that it gives a value to. */
    String name();

    DataType type();
}
