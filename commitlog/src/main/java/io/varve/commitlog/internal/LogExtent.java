package io.varve.commitlog.internal;

/**
 * What the manifest remembers of the log: the segments from {@code firstSegment} to just below {@code nextSegment}
 * must exist, and the first record in them has {@code firstSequence}.
 *
 * @param logId tells this log's segments from those of another store, or of a copy of this one that has run since
 */
public record LogExtent(long logId, long firstSegment, long nextSegment, long firstSequence) {
    public static final LogExtent NEW = new LogExtent(0, 1, 1, 1);

    public boolean isEmpty() {
        return firstSegment == nextSegment;
    }

    public LogExtent withLogId(long newId) {
        return new LogExtent(newId, firstSegment, nextSegment, firstSequence);
    }

    /** The empty extent that follows this one, whose last record had this sequence. */
    public LogExtent drained(long lastSequence) {
        return new LogExtent(logId, nextSegment, nextSegment, lastSequence + 1);
    }

    boolean contains(long segment) {
        return segment >= firstSegment && segment < nextSegment;
    }
}
