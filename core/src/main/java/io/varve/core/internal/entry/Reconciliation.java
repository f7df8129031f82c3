package io.varve.core.internal.entry;

import java.util.Arrays;

/**
 * Which of two writes to one key wins, by Cassandra's rules. Both orders are total and read neither the clock nor the
 * order of arrival, so reads, flushes and compactions agree however the writes are grouped.
 */
public final class Reconciliation {
    private Reconciliation() {}

    /** Positive if {@code a} wins, negative if {@code b} does, and zero if they are alike. Neither is a boundary. */
    public static int compare(Entry a, Entry b) {
        return a.timestamp() != b.timestamp() ? Long.compare(a.timestamp(), b.timestamp()) : breakTie(a, b);
    }

    /** The same for two range deletions. */
    public static int compareDeletions(long aTimestamp, long aTimeMillis, long bTimestamp, long bTimeMillis) {
        return aTimestamp != bTimestamp ? Long.compare(aTimestamp, bTimestamp) : Long.compare(aTimeMillis, bTimeMillis);
    }

    private static int breakTie(Entry a, Entry b) {
        if (mortality(a) != mortality(b)) {
            return mortality(a) - mortality(b);
        }
        if (a.deletionTimeMillis() != b.deletionTimeMillis()) {
            return Long.compare(a.deletionTimeMillis(), b.deletionTimeMillis());
        }
        if (a.ttlMillis() != b.ttlMillis()) {
            return Long.compare(b.ttlMillis(), a.ttlMillis());
        }
        if (a.kind() != b.kind()) {
            // The lost value may have been the greater, so the other must not show if the clock goes back.
            return a.kind() == Kind.EXPIRED ? 1 : -1;
        }
        return Arrays.compareUnsigned(
                a.value(),
                a.valueOffset(),
                a.valueOffset() + a.valueLength(),
                b.value(),
                b.valueOffset(),
                b.valueOffset() + b.valueLength());
    }

    /** A tombstone beats a TTL cell, expired or not, which beats a plain cell. */
    private static int mortality(Entry entry) {
        if (entry.kind() == Kind.TOMBSTONE) {
            return 2;
        }
        return entry.ttlMillis() > 0 ? 1 : 0;
    }
}
