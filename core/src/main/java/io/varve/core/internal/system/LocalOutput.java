package io.varve.core.internal.system;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A real file that is being written: by a stream, and synced by a channel, neither of which an interrupt closes. */
final class LocalOutput implements Disk.Output {
    private final Path file;
    private final FileOutputStream stream;
    private final @Nullable AsynchronousFileChannel syncChannel;

    /**
     * Takes over the stream and the channel.
     *
     * @param syncChannel open on the same file since before the first write, so that it hears of every failed
     *     write-back. Without one, the stream's own descriptor is synced.
     */
    LocalOutput(Path file, FileOutputStream stream, @Nullable AsynchronousFileChannel syncChannel) {
        this.file = file;
        this.stream = stream;
        this.syncChannel = syncChannel;
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        try {
            stream.write(source, offset, length);
        } catch (IOException e) {
            throw DiskErrors.failure("write", file, e);
        }
    }

    @Override
    public void sync() {
        try {
            if (syncChannel != null) {
                syncChannel.force(true);
            } else {
                stream.getFD().sync();
            }
        } catch (IOException e) {
            throw DiskErrors.failure("sync", file, e);
        }
    }

    /** Nothing is relied on unless it was synced, and a sync reports the faults that a close would. */
    @Override
    public void close() {
        Quietly.close(stream);
        Quietly.close(syncChannel);
    }
}
