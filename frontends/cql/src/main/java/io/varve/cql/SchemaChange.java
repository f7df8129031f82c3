package io.varve.cql;

/**
 * What a statement did to the schema. A change of an index counts as an update of its table, and a view as a table.
 *
 * @param name empty for a keyspace
 */
public record SchemaChange(Action action, Target target, String keyspace, String name) {
    /** What was done. */
    public enum Action {
        CREATED,
        UPDATED,
        DROPPED
    }

    /** To what it was done. A later version may add targets. */
    public enum Target {
        KEYSPACE,
        TABLE,
        TYPE
    }
}
