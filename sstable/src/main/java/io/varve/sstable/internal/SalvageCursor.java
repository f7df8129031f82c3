package io.varve.sstable.internal;

import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The intact blocks that {@link TableSalvage} found, as a stream. Forward only. It holds the file until closed. */
public final class SalvageCursor implements EntryCursor, AutoCloseable {
    private final @Nullable MappedFile file;
    private final List<Stretch> stretches;
    private @Nullable BlockCursor blocks;
    private KeyRange counted = KeyRange.ALL;
    private KeyRange range = KeyRange.ALL;
    private int nextStretch;
    private boolean closed;

    SalvageCursor(@Nullable MappedFile file, List<Stretch> stretches) {
        this.file = file;
        this.stretches = stretches;
    }

    /** Leaves all other keys out of every later stream. */
    public SalvageCursor restrictTo(KeyRange keys) {
        counted = keys;
        return this;
    }

    @Override
    public void seek(KeyRange newRange, boolean reversed) {
        if (reversed) {
            throw new IllegalArgumentException("salvage reads forward only");
        }
        range = newRange.intersect(counted);
        nextStretch = 0;
        blocks = null;
    }

    @Override
    public boolean next() {
        if (closed) {
            throw new IllegalStateException("the salvage cursor is closed");
        }
        while (blocks == null || !blocks.next()) {
            if (nextStretch == stretches.size()) {
                return false;
            }
            Stretch stretch = stretches.get(nextStretch++);
            KeyRange part = stretch.keys().intersect(range);
            if (!part.isEmpty()) {
                blocks = new BlockCursor(stretch, new ReadScratch());
                blocks.open(stretch, part.from(), part.to());
            }
        }
        return true;
    }

    @Override
    public Entry entry() {
        return Objects.requireNonNull(blocks, "there is no current entry").entry();
    }

    @Override
    public void close() {
        closed = true;
        if (file != null) {
            file.close();
        }
    }
}
