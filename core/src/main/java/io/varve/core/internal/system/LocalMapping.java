package io.varve.core.internal.system;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Objects;
import org.agrona.IoUtil;

/** A real mapping, in pieces because one buffer cannot pass 2 GiB. Closing unmaps it at once. */
final class LocalMapping implements Disk.WritableMapping {
    private static final int PIECE_SHIFT = 30;
    private static final int PIECE_BYTES = 1 << PIECE_SHIFT;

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
        for (int done = 0, count; done < length; done += count) {
            count = countInPiece(position + done, length - done);
            piece(position + done).get(index(position + done), target, offset + done, count);
        }
    }

    @Override
    public void write(long position, byte[] source, int offset, int length) {
        Objects.checkFromIndexSize(position, length, size);
        for (int done = 0, count; done < length; done += count) {
            count = countInPiece(position + done, length - done);
            piece(position + done).put(index(position + done), source, offset + done, count);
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
