package io.varve.core.internal.entry;

/** A mutable holder of a range deletion's timestamp and the time it was written, or of no deletion. */
public final class Deletion {
    /** Not a legal timestamp, and below all that are. */
    public static final long NO_TIMESTAMP = Long.MIN_VALUE;

    private long timestamp = NO_TIMESTAMP;
    private long timeMillis;

    public long timestamp() {
        return timestamp;
    }

    /** When it was written. Its grace period runs from here. Zero for no deletion. */
    public long timeMillis() {
        return timeMillis;
    }

    public boolean isNone() {
        return timestamp == NO_TIMESTAMP;
    }

    /** Whether it hides a cell with this timestamp. The deletion wins a tie. */
    public boolean covers(long cellTimestamp) {
        return cellTimestamp <= timestamp;
    }

    public boolean sameAs(Deletion other) {
        return timestamp == other.timestamp && timeMillis == other.timeMillis;
    }

    public void clear() {
        set(NO_TIMESTAMP, 0);
    }

    public void set(Deletion other) {
        set(other.timestamp, other.timeMillis);
    }

    public void set(long newTimestamp, long newTimeMillis) {
        timestamp = newTimestamp;
        timeMillis = newTimeMillis;
    }

    /** Becomes the given deletion if that one wins, and says whether it did. */
    public boolean raise(long otherTimestamp, long otherTimeMillis) {
        boolean wins = Reconciliation.compareDeletions(otherTimestamp, otherTimeMillis, timestamp, timeMillis) > 0;
        if (wins) {
            set(otherTimestamp, otherTimeMillis);
        }
        return wins;
    }

    public boolean raise(Deletion other) {
        return raise(other.timestamp, other.timeMillis);
    }

    @Override
    public String toString() {
        return isNone() ? "none" : "@" + timestamp + "/" + timeMillis;
    }
}
