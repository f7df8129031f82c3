package io.varve.cql.internal.storage;

/**
 * A live value of a column, or one element or field of it.
 *
 * @param path which element or field it is; empty for a whole value
 */
@SuppressWarnings("ArrayRecordComponent") // Cells are never compared as wholes.
public record Cell(byte[] path, byte[] value, long timestampMicros, long expiryMillis) {
    public static final long NEVER = Long.MAX_VALUE;
}
