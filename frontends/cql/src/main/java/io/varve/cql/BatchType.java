package io.varve.cql;

/**
 * The word after {@code BEGIN}. Every batch is atomic and isolated, so this decides only whether counters may be in it.
 */
public enum BatchType {
    /** No counters. */
    LOGGED,
    /** Only counters, or none. */
    UNLOGGED,
    /** Only counters. */
    COUNTER
}
