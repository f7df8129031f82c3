package io.varve.cql.internal.schema;

/** An index or a view: a family that follows from the rows of a table, and changes in the same batches. */
public sealed interface Derived permits Index, View {
    Table base();

    String name();

    String familyName();

    /** False until it has caught up with the rows that the table had when it was created. */
    boolean built();
}
