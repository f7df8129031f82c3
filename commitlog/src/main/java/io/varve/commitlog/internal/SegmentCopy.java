package io.varve.commitlog.internal;

import io.varve.core.internal.system.Disk;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;

/**
 * A private copy, outside the heap, of a segment that a writer may be appending to or recycling. It reads like the file:
 * the headers and each copied frame are in their places, and all else is zeros. So real damage shows in it as it does in
 * the file, and a frame that was half written does not. One thread at a time.
 */
final class SegmentCopy implements Disk.Mapping {
    private final SegmentReader source;
    private final long size;
    private final GrowingMemory frames = new GrowingMemory();
    private int end = SegmentHeader.BYTES;
    private long lastSequence;
    private boolean ended;

    /** Takes over the reader. */
    SegmentCopy(SegmentReader source) {
        this.source = source;
        size = source.exists() ? source.fileBytes() : 0;
    }

    Path file() {
        return source.file();
    }

    boolean exists() {
        return source.exists();
    }

    /** The highest sequence number in any copied frame, or 0. */
    long lastSequence() {
        return lastSequence;
    }

    /** Whether the file is damaged, or else was taken away before all its frames had been copied. */
    boolean isInDoubt() {
        return source.flaw() != null || (!ended && source.wasRecycled());
    }

    /**
     * Copies the frames that have come since the last call, up to a sequence number.
     *
     * @param search whether to look for frames past unreadable bytes, which takes a read of all the unused space
     */
    void catchUp(long throughSequence, boolean search) {
        source.rewind(end);
        int gapEnd = 0;
        while (!ended && (search ? source.next() : source.nextAdjacent()) && source.sequence() <= throughSequence) {
            if (source.offset() == end) {
                copyFrame();
            } else if (source.offset() == gapEnd) {
                if (source.wasRecycled()) {
                    return; // The gap is the next segment's frames, and what lies past it has yet to be overwritten.
                }
                copyFrame();
            } else {
                // The writer may have filled the gap since it was read. Frames are written in order, so one that is
                // still there after a later frame has been seen is real.
                gapEnd = source.offset();
                source.rewind(end);
            }
        }
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public void read(long position, byte[] target, int offset, int length) {
        Objects.checkFromIndexSize(position, length, size);
        Arrays.fill(target, offset, offset + length, (byte) 0);
        long from = Math.max(position, SegmentHeader.BYTES);
        long to = Math.min(position + length, end);
        overlay(source.tail(), size - source.tail().length - position, target, offset, length);
        overlay(source.head(), -position, target, offset, length);
        if (from < to) {
            frames.get((int) from, target, offset + (int) (from - position), (int) (to - from));
        }
    }

    @Override
    public void close() {
        source.close();
        frames.free();
    }

    private void copyFrame() {
        source.copyTo(frames);
        end = source.end();
        lastSequence = Math.max(lastSequence, source.sequence());
        ended = source.isEnd();
    }

    /** Copies the part of some bytes that falls within a read, given where they start relative to it. */
    private static void overlay(byte[] bytes, long start, byte[] target, int offset, int length) {
        long from = Math.max(0, start);
        long to = Math.min(length, start + bytes.length);
        if (from < to) {
            System.arraycopy(bytes, (int) (from - start), target, offset + (int) from, (int) (to - from));
        }
    }
}
