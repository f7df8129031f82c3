package io.varve.sstable.internal;

import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCopy;
import io.varve.core.internal.system.Disk;
import io.varve.core.internal.system.RefCounted;
import io.varve.error.StorageException;
import java.nio.file.Path;
import java.util.Objects;

/**
 * One immutable file. Thread-safe, for callers that hold a reference. The last release unmaps it, and then deletes it
 * if it is obsolete.
 */
public final class Table extends RefCounted {
    private static final int COPY_BYTES = 64 << 10;

    private final long id;
    private final Disk disk;
    private final MappedFile file;
    private final TableReader reader;
    private volatile boolean obsolete;

    Table(long id, Disk disk, Path path, BlockCache cache) {
        this.id = id;
        this.disk = disk;
        file = new MappedFile(disk, path);
        try {
            reader = new TableReader(file, cache);
        } catch (RuntimeException | Error e) {
            file.close();
            throw e;
        }
    }

    public long id() {
        return id;
    }

    public Path file() {
        return file.path();
    }

    public long sizeBytes() {
        return file.size();
    }

    public TableStats stats() {
        return reader.metadata().stats();
    }

    /** Has the last release delete the file. */
    public void markObsolete() {
        obsolete = true;
    }

    public void discard() {
        markObsolete();
        release();
    }

    /** False only if the file has no cell and no deletion in the row. */
    public boolean mayContainRow(long rowHash) {
        return reader.filter().mayContain(rowHash, new byte[RowFilter.LINE_BYTES]);
    }

    public int blockCount() {
        return reader.blockCount();
    }

    /** The block that lies this far, from 0 to 1, through the bytes of all blocks. Blocks differ widely in size. */
    public int blockAt(double share) {
        double position = share * reader.metadata().layout().blocksEnd();
        var buffers = new BlockIndex.Buffers();
        int low = 0;
        for (int high = blockCount() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (reader.index().start(middle, buffers) <= position) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** A copy of a block's first entry, which may be a boundary. */
    public Entry firstEntryOf(int block) {
        var scratch = new ReadScratch();
        reader.load(Objects.checkIndex(block, blockCount()), false, scratch);
        scratch.block().next();
        return new EntryCopy().copy(scratch.block().entry());
    }

    /** Checks every byte of the file, and that its index, filter and statistics agree with its entries. */
    public void verify() {
        TableVerifier.verify(file, reader);
    }

    /** Writes the file's bytes, and throws afterwards if they are damaged. The caller syncs and closes the output. */
    public void copyTo(Disk.Output output) {
        byte[] buffer = new byte[COPY_BYTES];
        for (long position = 0; position < file.size(); position += COPY_BYTES) {
            int length = (int) Math.min(COPY_BYTES, file.size() - position);
            file.read(position, buffer, length);
            output.write(buffer, 0, length);
        }
        verify();
    }

    @Override
    public String toString() {
        return file().toString();
    }

    TableReader reader() {
        return reader;
    }

    @Override
    protected void free() {
        file.close();
        if (obsolete) {
            try {
                disk.delete(file());
            } catch (StorageException ignored) {
                // No manifest names it, so the next opening of the store clears it away.
            }
        }
    }
}
