package io.varve.cql.internal;

/** The largest things that CQL accepts, beside the engine's own limits. */
public final class Limits {
    public static final int STATEMENT_CHARS = 40 << 20;
    public static final int STATEMENT_TOKENS = 1_000_000;
    /** Of expressions, types and JSON. */
    public static final int NESTING = 64;
    /** The protocol counts them in 16 bits. */
    public static final int MARKERS = 65_535;
    /** Of the partitions, rows or slices that a statement names with IN. */
    public static final int COMBINATIONS = 65_536;
    /** That one query with IN and ORDER BY holds open together. */
    public static final int MERGED_PARTITIONS = 1024;
    /** The LIMIT of a vector search, as in Cassandra. */
    public static final int NEIGHBOURS = 1000;
    /** The characters of a numeric literal, and the bytes of a varint or decimal. Longer ones take quadratic time. */
    public static final int NUMBER_SIZE = 4096;
    /** A type with all its parts and theirs. */
    public static final int TYPE_PARTS = 4096;
    /** That a table has ever had, since dropped ones keep their ids. */
    public static final int COLUMNS = 4096;
    /** A partition key, or all the clustering values of a row. */
    public static final int KEY_BYTES = 65_535;

    /** Of a value that an expression makes. */
    public static final int VALUE_BYTES = 16 << 20;

    /** Of the name of a keyspace that CQL creates. */
    public static final int KEYSPACE_CHARS = 48;

    public static final int TTL_SECONDS = 630_720_000;
    /** Of the cells that IN makes a statement or batch write again, for further rows. */
    public static final int REPEATED_BYTES = 64 << 20;

    private Limits() {}
}
