package io.varve.commitlog.internal;

/**
 * What the manifest remembers of the log: the segments from {@code firstSegment} to just below {@code nextSegment}
 * must exist, and the first record in them has {@code firstSequence}.
 */
public record LogExtent(long firstSegment, long nextSegment, long firstSequence) {
    public static final LogExtent NEW = new LogExtent(1, 1, 1);

    public boolean isEmpty() {
        return firstSegment == nextSegment;
    }

    boolean contains(long segment) {
        return segment >= firstSegment && segment < nextSegment;
    }
}
