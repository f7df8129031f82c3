package io.varve.cql.internal.schema;

/** An index or a view: a family that follows from the rows of a table, and changes in the same batches. */
public sealed interface Derived permits Index, View {
    Table base();

    String name();

    String familyName();

    /** False for an index on vectors. */
    default boolean hasEntries() {
        return !(this instanceof Index index) || index.similarity() == null;
    }

    /** False until its CREATE has been finished. Whether it is whole now is for {@link BuildState} to say. */
    boolean built();
}
