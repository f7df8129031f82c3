package io.varve.compaction.internal;

import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.Keys;
import java.util.Arrays;

/**
 * The settings of a family that bear on compaction.
 *
 * @param versions how many versions of a column are kept. With 1, keys have no version suffix.
 * @param graceMillis how long a tombstone, an expired cell or a range deletion goes on hiding late writes
 * @param minRuns how many runs of like size make a merge due
 * @param maxRuns the most runs that a size-tiered merge takes
 * @param loadRunBytes during a bulk load, runs up to this size wait for {@link #LOAD_RUNS} of their like; otherwise 0
 */
public record Rules(int versions, long graceMillis, int minRuns, int maxRuns, long loadRunBytes) {
    public static final int LOAD_RUNS = 32;

    public Rules(int versions, long graceMillis, int minRuns, int maxRuns) {
        this(versions, graceMillis, minRuns, maxRuns, 0);
    }

    public Rules {
        if (versions < 1 || graceMillis < 0 || minRuns < 2 || maxRuns < minRuns) {
            throw new IllegalArgumentException("Compaction needs versions >= 1, grace >= 0 and 2 <= minRuns <= maxRuns,"
                    + " but got " + versions + ", " + graceMillis + " ms, " + minRuns + " and " + maxRuns);
        }
    }

    public Rules whileLoading(long runBytes) {
        return new Rules(versions, graceMillis, minRuns, maxRuns, runBytes);
    }

    /** The first time at which something dead is past its grace period. {@link Entry#NEVER} if the sum overflows. */
    public long graceEndMillis(long deletionTimeMillis) {
        return deletionTimeMillis < Entry.NEVER - graceMillis ? deletionTimeMillis + graceMillis + 1 : Entry.NEVER;
    }

    /** How many runs, none of them above this size, make a merge due. */
    int runsNeeded(long largestBytes) {
        return loadRunBytes > 0 && largestBytes <= loadRunBytes
                ? Math.max(minRuns, Math.min(maxRuns, LOAD_RUNS))
                : minRuns;
    }

    boolean versioned() {
        return versions > 1;
    }

    /** A cell's key without its version, or the key of a boundary. */
    byte[] columnOf(Entry entry) {
        return Arrays.copyOf(entry.key(), Keys.columnLength(entry, versioned() && !entry.isBoundary()));
    }
}
