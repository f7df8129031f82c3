package io.varve.core.internal.system;

import io.varve.core.internal.bytes.Bytes;
import io.varve.error.CorruptFileException;
import io.varve.error.StorageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Objects;
import org.agrona.IoUtil;

/**
 * A real mapping, in pieces because one buffer cannot pass 2 GiB. Closing unmaps it at once.
 *
 * <p>HotSpot abandons a copy that faults, and throws only later. So each copy's last bytes are checked, and if they
 * have not arrived, the error is fetched while it can still be caught.
 */
final class LocalMapping implements Disk.WritableMapping {
    private static final int PIECE_SHIFT = 30;
    private static final int PIECE_BYTES = 1 << PIECE_SHIFT;
    private static final long UNTOUCHED = 0x5b1d_93c7_e26f_48a1L;

    private final Path file;
    private final long size;
    private MappedByteBuffer[] pieces;

    LocalMapping(Path file, FileChannel channel, FileChannel.MapMode mode) throws IOException {
        this.file = file;
        size = channel.size();
        pieces = new MappedByteBuffer[(int) ((size + PIECE_BYTES - 1) >>> PIECE_SHIFT)];
        try {
            for (int i = 0; i < pieces.length; i++) {
                long start = (long) i << PIECE_SHIFT;
                pieces[i] = channel.map(mode, start, Math.min(PIECE_BYTES, size - start));
                pieces[i].order(ByteOrder.LITTLE_ENDIAN);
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
    public void read(long position, byte[] target, int offset, int length) {
        Objects.checkFromIndexSize(position, length, size);
        int mark = offset + length - Long.BYTES;
        try {
            if (mark >= offset) {
                Bytes.putLong(target, mark, UNTOUCHED);
            }
            for (int done = 0, count; done < length; done += count) {
                count = countInPiece(position + done, length - done);
                piece(position + done).get(index(position + done), target, offset + done, count);
            }
            if (mark < offset || Bytes.getLong(target, mark) == UNTOUCHED) {
                raisePendingFault(length);
            }
        } catch (InternalError e) {
            var damage =
                    new CorruptFileException(file, position, "the device failed, or the file was cut short while open");
            damage.addSuppressed(e);
            throw damage;
        }
    }

    @Override
    public void write(long position, byte[] source, int offset, int length) {
        Objects.checkFromIndexSize(position, length, size);
        try {
            for (int done = 0, count; done < length; done += count) {
                count = countInPiece(position + done, length - done);
                MappedByteBuffer piece = piece(position + done);
                int index = index(position + done);
                int last = count - Long.BYTES;
                long tail = last < 0 ? 0 : Bytes.getLong(source, offset + done + last);
                // A file's own zeros would pass for a tail of zeros, so something else is put there first.
                boolean provable = last >= 0 && (tail != 0 || mark(piece, index + last));
                piece.put(index, source, offset + done, count);
                if (!provable || piece.getLong(index + last) != tail) {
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
                count = countInPiece(position + done, length - done);
                piece(position + done).force(index(position + done), count);
            }
        } catch (UncheckedIOException e) {
            throw LocalDisk.failure("sync", file, Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    @Override
    public void close() {
        MappedByteBuffer[] mapped = pieces;
        pieces = new MappedByteBuffer[0];
        for (MappedByteBuffer piece : mapped) {
            IoUtil.unmap(piece);
        }
    }

    private static boolean mark(MappedByteBuffer piece, int index) {
        piece.putLong(index, UNTOUCHED);
        VarHandle.fullFence(); // Else the JIT would answer the read without touching the page.
        return piece.getLong(index) == UNTOUCHED;
    }

    /** A pending fault is thrown on return from the JVM's runtime, which alone makes arrays of unknown shape. */
    @SuppressWarnings("UnusedVariable")
    private static void raisePendingFault(int unknown) {
        byte[][] unused = new byte[unknown & 1][0];
    }

    private MappedByteBuffer piece(long position) {
        return pieces[(int) (position >>> PIECE_SHIFT)];
    }

    private static int index(long position) {
        return (int) position & (PIECE_BYTES - 1);
    }

    private static int countInPiece(long position, int wanted) {
        return Math.min(wanted, PIECE_BYTES - index(position));
    }
}
