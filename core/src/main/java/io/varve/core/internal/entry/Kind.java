package io.varve.core.internal.entry;

/** What an {@link Entry} says about its key. */
public enum Kind {
    /** A value, with or without a TTL. */
    CELL,
    /** A cell that expired and gave up its value. It is dead under any clock, but ties as a TTL cell. */
    EXPIRED,
    /** The deletion of one key. */
    TOMBSTONE,
    /** A change of the range deletion in force. It sorts just before a cell with the same key. */
    BOUNDARY
}
