package io.varve.core.internal.system;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Stands in for a mapping: a descriptor, which likewise keeps a deleted file readable. Readers take turns at it,
 * because Java's only positional read is a channel's, and one reader's interrupt would close that for all.
 */
final class UnmappedFile implements Disk.Mapping {
    private final Path file;
    private final long size;

    @GuardedBy("this")
    private final RandomAccessFile input;

    UnmappedFile(Path file, long size) throws IOException {
        this.file = file;
        this.size = size;
        input = new RandomAccessFile(file.toFile(), "r");
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public synchronized void read(long position, byte[] target, int offset, int length) {
        Objects.checkFromIndexSize(position, length, size);
        try {
            input.seek(position);
            input.readFully(target, offset, length);
        } catch (IOException e) {
            throw DiskErrors.unreadable(file, position, e);
        }
    }

    @Override
    public synchronized void close() {
        Quietly.close(input);
    }
}
