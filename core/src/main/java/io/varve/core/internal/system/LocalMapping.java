package io.varve.core.internal.system;

import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.bytes.Jdk;
import io.varve.core.internal.bytes.NotInlined;
import io.varve.core.internal.bytes.UnsafeAccess;
import io.varve.error.StorageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A real mapping, in chunks because one buffer cannot pass 2 GiB. Closing unmaps it at once.
 *
 * <p>HotSpot abandons a copy that faults, and throws only later. So each copy's last bytes are checked, and if they
 * have not arrived, the error is fetched while it can still be caught.
 */
final class LocalMapping implements Disk.WritableMapping {
    private static final int CHUNK_SHIFT = 30;
    private static final int CHUNK_BYTES = 1 << CHUNK_SHIFT;
    private static final long UNTOUCHED = 0x5b1d_93c7_e26f_48a1L;

    /** On Windows the JDK says of every page that it is not loaded. */
    private static final boolean REPORTS_RESIDENCE = Platform.current() != Platform.WINDOWS;

    private final Path file;
    private final long size;
    private final @Nullable AsynchronousFileChannel syncChannel;
    private MappedByteBuffer[] chunks;
    /** Owns the chunks, on a JDK that has arenas. */
    private @Nullable ForeignArena arena = Jdk.HAS_FOREIGN ? new ForeignArena() : null;

    /** Takes over {@code syncChannel}: where syncing a mapping stops at the drive's cache, forcing that empties it. */
    LocalMapping(
            Path file, FileChannel channel, FileChannel.MapMode mode, @Nullable AsynchronousFileChannel syncChannel)
            throws IOException {
        this.syncChannel = syncChannel;
        this.file = file;
        size = channel.size();
        chunks = new MappedByteBuffer[(int) ((size + CHUNK_BYTES - 1) >>> CHUNK_SHIFT)];
        try {
            for (int i = 0; i < chunks.length; i++) {
                long start = (long) i << CHUNK_SHIFT;
                long bytes = Math.min(CHUNK_BYTES, size - start);
                chunks[i] = arena != null ? arena.map(channel, mode, start, bytes) : channel.map(mode, start, bytes);
                chunks[i].order(ByteOrder.LITTLE_ENDIAN);
            }
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    @NotInlined
    public void read(long position, byte[] target, int offset, int length) {
        Objects.checkFromIndexSize(position, length, size);
        int mark = offset + length - Long.BYTES;
        try {
            if (mark >= offset) {
                Bytes.putLong(target, mark, UNTOUCHED);
            }
            for (int done = 0, count; done < length; done += count) {
                count = countInChunk(position + done, length - done);
                chunk(position + done).get(index(position + done), target, offset + done, count);
            }
            if (mark < offset || Bytes.getLong(target, mark) == UNTOUCHED) {
                raisePendingFault(length);
            }
        } catch (InternalError e) {
            throw DiskErrors.unreadable(file, position, e);
        }
    }

    @Override
    public void fetch(long position, int length) {
        Objects.checkFromIndexSize(position, length, size);
        try {
            slice(position, length).load();
            raisePendingFault(length);
        } catch (InternalError e) {
            throw DiskErrors.unreadable(file, position, e);
        } catch (Exception e) {
            // The JDK reports a refused hint by an undeclared IOException. The read that follows needs no hint.
        }
    }

    @Override
    public boolean isResident(long position, int length) {
        Objects.checkFromIndexSize(position, length, size);
        try {
            return !REPORTS_RESIDENCE || slice(position, length).isLoaded();
        } catch (Exception e) { // As in fetch.
            return true;
        }
    }

    @Override
    @NotInlined
    public void write(long position, byte[] source, int offset, int length) {
        Objects.checkFromIndexSize(position, length, size);
        try {
            for (int done = 0, count; done < length; done += count) {
                count = countInChunk(position + done, length - done);
                MappedByteBuffer chunk = chunk(position + done);
                int index = index(position + done);
                int last = count - Long.BYTES;
                long tail = last < 0 ? 0 : Bytes.getLong(source, offset + done + last);
                // A file's own zeros would pass for a tail of zeros, so something else is put there first.
                boolean provable = last >= 0 && (tail != 0 || mark(chunk, index + last));
                chunk.put(index, source, offset + done, count);
                if (!provable || chunk.getLong(index + last) != tail) {
                    raisePendingFault(length);
                }
            }
        } catch (InternalError e) {
            throw new StorageException("cannot write " + file + ": the device failed or is full", e);
        }
    }

    @Override
    public void sync(long position, int length) {
        try {
            for (int done = 0, count; done < length; done += count) {
                count = countInChunk(position + done, length - done);
                chunk(position + done).force(index(position + done), count);
            }
            if (syncChannel != null) {
                syncChannel.force(false);
            }
        } catch (IOException e) {
            throw DiskErrors.failure("sync", file, e);
        } catch (UncheckedIOException e) {
            throw DiskErrors.failure("sync", file, Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    @Override
    public void close() {
        MappedByteBuffer[] mapped = chunks;
        chunks = new MappedByteBuffer[0];
        if (arena != null) {
            arena.close();
            arena = null;
        } else {
            for (MappedByteBuffer chunk : mapped) {
                if (chunk != null) {
                    UnsafeAccess.UNSAFE.invokeCleaner(chunk);
                }
            }
        }
        Quietly.close(syncChannel);
    }

    private static boolean mark(MappedByteBuffer chunk, int index) {
        chunk.putLong(index, UNTOUCHED);
        VarHandle.fullFence(); // Else the JIT would answer the read without touching the page.
        return chunk.getLong(index) == UNTOUCHED;
    }

    /** A pending fault is thrown on return from the JVM's runtime, which alone makes arrays of unknown shape. */
    @SuppressWarnings("UnusedVariable")
    private static void raisePendingFault(int unknown) {
        byte[][] unused = new byte[unknown & 1][0];
    }

    /** As much of a range as lies in one chunk. */
    private MappedByteBuffer slice(long position, int length) {
        return chunk(position).slice(index(position), countInChunk(position, length));
    }

    private MappedByteBuffer chunk(long position) {
        return chunks[(int) (position >>> CHUNK_SHIFT)];
    }

    private static int index(long position) {
        return (int) position & (CHUNK_BYTES - 1);
    }

    private static int countInChunk(long position, int wanted) {
        return Math.min(wanted, CHUNK_BYTES - index(position));
    }
}
