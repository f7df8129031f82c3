package io.varve.cql.internal.storage;

/** The partitions with a token from {@code first} to {@code last}, both included. */
public record TokenRange(long first, long last) {
    public static final TokenRange ALL = new TokenRange(Long.MIN_VALUE, Long.MAX_VALUE);

    public boolean isAll() {
        return first == Long.MIN_VALUE && last == Long.MAX_VALUE;
    }

    public boolean contains(long token) {
        return first <= token && token <= last;
    }
}
