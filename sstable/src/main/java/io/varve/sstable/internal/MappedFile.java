package io.varve.sstable.internal;

import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.system.Disk;
import io.varve.error.CorruptFileException;
import io.varve.error.StorageException;
import java.nio.file.Path;

/** A table's mapping, which reports a fault of the device, or a file cut short under it, as damage. */
final class MappedFile implements AutoCloseable {
    private static final long UNTOUCHED = 0x5b1d_93c7_e26f_48a1L;

    private final Path path;
    private final Disk.Mapping mapping;
    private final long size;

    MappedFile(Disk disk, Path path) {
        this.path = path;
        try {
            mapping = disk.map(path);
        } catch (StorageException e) {
            if (disk.exists(path)) {
                throw e;
            }
            throw new CorruptFileException(path, "the file is missing");
        }
        size = mapping.size();
    }

    Path path() {
        return path;
    }

    long size() {
        return size;
    }

    /**
     * Copies bytes to the start of {@code target}. HotSpot abandons a copy that faults and throws only later, so a
     * mark is left where the copy should end, and if it survives the error is fetched while it can still be caught.
     */
    void read(long position, byte[] target, int length) {
        if (position < 0 || length > size - position) {
            throw damage(position, length + " bytes are expected here, but the file has " + size + " in all");
        }
        int mark = length - Long.BYTES;
        try {
            if (mark >= 0) {
                Bytes.putLong(target, mark, UNTOUCHED);
            }
            mapping.read(position, target, 0, length);
            if (mark < 0 || Bytes.getLong(target, mark) == UNTOUCHED) {
                raisePendingFault(length);
            }
        } catch (InternalError e) {
            CorruptFileException damage = damage(position, "the device failed, or the file was cut short while open");
            damage.addSuppressed(e);
            throw damage;
        }
    }

    CorruptFileException damage(long position, String cause) {
        return new CorruptFileException(path, position, cause);
    }

    @Override
    public void close() {
        mapping.close();
    }

    /** A pending fault is thrown on return from the JVM's runtime, which alone makes arrays of unknown shape. */
    @SuppressWarnings("UnusedVariable")
    private static void raisePendingFault(int unknown) {
        byte[][] unused = new byte[unknown & 1][0];
    }
}
