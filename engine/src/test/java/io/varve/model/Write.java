package io.varve.model;

import java.util.Comparator;

/**
 * What one operation does to one column.
 *
 * @param rank its place in timestamp order: see {@link Stamps}
 * @param value null for a deletion, and for an expired cell that has lost its value
 * @param deathMillis when it was deleted or will expire
 */
record Write(Kind kind, long rank, String value, long ttlMillis, long deathMillis) {
    static final long NEVER = Long.MAX_VALUE;

    /** The greater of two writes to a column wins. */
    static final Comparator<Write> PRECEDENCE = Comparator.comparingLong(Write::rank)
            .thenComparing(Write::kind)
            .thenComparingLong(Write::deathMillis)
            .thenComparingLong(write -> -write.ttlMillis)
            .thenComparing(Write::value, Comparator.nullsLast(Comparator.naturalOrder()));

    /** In the order in which they win ties. */
    enum Kind {
        PLAIN,
        EXPIRING,
        /** Takes the place of one version. */
        TOMBSTONE,
        /** Hides every version up to its timestamp. */
        COVER
    }

    static Write put(long rank, String value, long ttlMillis, long nowMillis) {
        return ttlMillis == 0
                ? new Write(Kind.PLAIN, rank, value, 0, NEVER)
                : new Write(Kind.EXPIRING, rank, value, ttlMillis, nowMillis + ttlMillis);
    }

    static Write deletion(Kind kind, long rank, long nowMillis) {
        return new Write(kind, rank, null, 0, nowMillis);
    }

    boolean isLive(long nowMillis) {
        return value != null && nowMillis < deathMillis;
    }

    boolean hasOutlived(long graceMillis, long nowMillis) {
        return deathMillis < nowMillis - graceMillis;
    }

    Write withoutValue() {
        return new Write(kind, rank, null, ttlMillis, deathMillis);
    }
}
