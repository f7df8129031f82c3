package io.varve.compaction.internal;

/**
 * The settings of a family that bear on compaction.
 *
 * @param versions how many versions of a column are kept. With 1, keys have no version suffix.
 * @param graceMillis how long a tombstone, an expired cell or a range deletion goes on hiding late writes
 * @param minRuns how many runs of like size make a merge due
 * @param maxRuns the most runs that a size-tiered merge takes
 */
public record Rules(int versions, long graceMillis, int minRuns, int maxRuns) {
    public Rules {
        if (versions < 1 || graceMillis < 0 || minRuns < 2 || maxRuns < minRuns) {
            throw new IllegalArgumentException("Compaction needs versions >= 1, grace >= 0 and 2 <= minRuns <= maxRuns,"
                    + " but got " + versions + ", " + graceMillis + " ms, " + minRuns + " and " + maxRuns);
        }
    }

    boolean versioned() {
        return versions > 1;
    }
}
