package io.varve;

/** The order of a family's rows. */
public enum RowOrder {
    /** By row key, as in BigTable. */
    KEY,
    /** By Cassandra's Murmur3 token of the row key. */
    TOKEN
}
