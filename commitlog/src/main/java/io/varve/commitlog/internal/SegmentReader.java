package io.varve.commitlog.internal;

import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.bytes.MalformedException;
import io.varve.core.internal.system.Disk;
import io.varve.error.CorruptFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The intact frames of one segment, in order. It passes over all else, in time linear in the size of the file. */
final class SegmentReader implements AutoCloseable {
    private static final int WINDOW_BYTES = 64 << 10;

    private final Path file;
    private final LogExtent extent;
    private final Disk.@Nullable Mapping mapping;
    private @Nullable String flaw;
    private byte[] head = Bytes.EMPTY;
    private byte[] tail = Bytes.EMPTY;
    private long logId;
    private long salt;
    private int limit;

    private byte[] window = Bytes.EMPTY;
    private int windowStart;
    private int windowEnd;

    private int offset;
    private int end = SegmentHeader.BYTES;
    private int tag;
    private long sequence;

    /**
     * Opens a segment of an extent, or of any log if the extent is empty. One that is missing, unreadable or another
     * log's has a {@link #flaw} and no frames.
     */
    SegmentReader(Disk disk, Path directory, LogExtent extent, long id) {
        file = SegmentFiles.path(directory, id);
        this.extent = extent;
        mapping = disk.mapIfExists(file);
        try {
            flaw = mapping == null ? "the log segment is missing" : readHeader(mapping, id);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    Path file() {
        return file;
    }

    long logId() {
        return logId;
    }

    /** What is wrong with the file as a whole. No crash explains it: a segment is durable before it is registered. */
    @Nullable
    String flaw() {
        return flaw;
    }

    /** Moves to the next intact frame, if there is one. */
    boolean next() {
        return nextUpTo(limit - FrameFormat.HEADER_BYTES);
    }

    /** Like {@link #next}, but it searches past no unreadable bytes. */
    boolean nextAdjacent() {
        return nextUpTo(Math.min(end, limit - FrameFormat.HEADER_BYTES));
    }

    /** Goes back to the end of an earlier frame, and forgets what it has read, since a writer may have added to it. */
    void rewind(int position) {
        end = position;
        tag = 0;
        windowEnd = windowStart;
    }

    boolean exists() {
        return mapping != null;
    }

    long fileBytes() {
        return Objects.requireNonNull(mapping).size();
    }

    /** The first bytes of the file when it was opened. */
    byte[] head() {
        return head;
    }

    /** The last bytes of the file when it was opened. */
    byte[] tail() {
        return tail;
    }

    /** Whether a writer has made another segment of the file since it was opened. It changes the header first. */
    boolean wasRecycled() {
        return !Arrays.equals(head, bytesAt(Objects.requireNonNull(mapping), 0));
    }

    private boolean nextUpTo(int lastOffset) {
        int at = end;
        while (tag != FrameFormat.END && at <= lastOffset) {
            int index = load(at, FrameFormat.HEADER_BYTES);
            if (Bytes.getLong(window, index) == 0) {
                at += Long.BYTES - Integer.BYTES + 1; // No tag is zero, so none lies wholly in these bytes.
                continue;
            }
            int found = FrameFormat.tag(window, index);
            int length = FrameFormat.payloadBytes(found);
            int frameBytes = FrameFormat.HEADER_BYTES + length;
            long crc = FrameFormat.isFrame(found) ? FrameFormat.unseal(window, index, salt, at) : -1;
            if (crc >>> Integer.SIZE != 0 || frameBytes > limit - at) {
                at++;
                continue;
            }
            index = load(at, frameBytes);
            if (Bytes.crc32c(window, index + FrameFormat.HEADER_BYTES, length) == (int) crc) {
                offset = at;
                end = at + frameBytes;
                tag = found;
                sequence = FrameFormat.sequence(window, index, extent.firstSequence());
                return true;
            }
            at += frameBytes;
        }
        return false;
    }

    boolean isRecord() {
        return FrameFormat.isRecord(tag);
    }

    boolean isSyncMark() {
        return tag == FrameFormat.SYNC_MARK;
    }

    boolean isEnd() {
        return tag == FrameFormat.END;
    }

    long sequence() {
        return sequence;
    }

    /** Where the frame starts in the file. */
    int offset() {
        return offset;
    }

    /** Where the frame ends in the file, or where the first should start. */
    int end() {
        return end;
    }

    /** Lends the record's payload to a handler, and reports it as damage if that finds it malformed. */
    void handTo(LogReplay.Handler handler, Consumer<CorruptFileException> damage) {
        int start = offset - windowStart + FrameFormat.HEADER_BYTES;
        try {
            handler.record(sequence, window, start, FrameFormat.payloadBytes(tag));
        } catch (MalformedException e) {
            damage.accept(
                    new CorruptFileException(file, offset, "batch " + sequence + " is malformed: " + e.getMessage()));
        }
    }

    /** Writes the frame, as it was verified, to its own place in a mapping. */
    void copyTo(Disk.WritableMapping target) {
        target.write(offset, window, offset - windowStart, end - offset);
    }

    /** Writes the frame, as it was verified, to its own place in memory. */
    void copyTo(GrowingMemory target) {
        target.put(offset, window, offset - windowStart, end - offset);
    }

    @Override
    public void close() {
        if (mapping != null) {
            mapping.close();
        }
    }

    /** Finds the salt and the limit if it can, and returns the flaw. */
    private @Nullable String readHeader(Disk.Mapping source, long id) {
        long size = source.size();
        if (size < SegmentHeader.BYTES) {
            return "the log segment is cut to " + size + " bytes";
        }
        head = bytesAt(source, 0);
        tail = bytesAt(source, size - SegmentHeader.BYTES);
        SegmentHeader first = SegmentHeader.decode(file, head);
        SegmentHeader header = first != null ? first : SegmentHeader.decode(file, tail);
        if (header != null && header.id() == id) {
            logId = header.logId();
            if (!extent.isEmpty() && logId != extent.logId()) {
                return "the log segment is from another store, or from another copy of this one";
            }
            salt = header.salt();
            limit = (int) Math.min(size, header.copyOffset());
        }
        if (first == null) {
            return "the log segment's header is damaged";
        }
        if (first.id() != id) {
            return "the file holds log segment " + first.id() + ", not " + id;
        }
        return size == first.fileBytes() ? null : "the log segment has " + size + " bytes, not " + first.fileBytes();
    }

    private static byte[] bytesAt(Disk.Mapping source, long position) {
        byte[] bytes = new byte[SegmentHeader.BYTES];
        source.read(position, bytes, 0, bytes.length);
        return bytes;
    }

    /** Brings a range of the file into the window, and returns its index there. */
    private int load(int position, int count) {
        if (position < windowStart || position + count > windowEnd) {
            int loaded = Math.min(Math.max(count, WINDOW_BYTES), limit - position);
            if (window.length < loaded) {
                window = new byte[loaded];
            }
            Objects.requireNonNull(mapping).read(position, window, 0, loaded);
            windowStart = position;
            windowEnd = position + loaded;
        }
        return position - windowStart;
    }
}
