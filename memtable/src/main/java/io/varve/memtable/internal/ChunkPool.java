package io.varve.memtable.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.varve.core.internal.system.NativeMemory;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The chunks of freed memtables, kept for the next ones while writing goes on. Thread-safe.
 *
 * <p>The C library would give them back to the system, and each page would then cost a writer a fault. A memtable takes
 * from here before it allocates, so the pool and the memtables together never pass the most that memtables have held.
 */
public final class ChunkPool implements AutoCloseable {
    /** What a {@link Memtable#shortLived short-lived} memtable starts in. */
    static final int STARTER_BYTES = 64 << 10;

    /** The ticks without a taker after which the chunks of one size are freed. */
    private static final int IDLE_TICKS = 8;

    private final FreeList full;
    private final FreeList starters;

    public ChunkPool(long maxBytes) {
        full = new FreeList(Arena.MAX_CHUNK_BYTES, maxBytes);
        starters = new FreeList(STARTER_BYTES, maxBytes / 16);
    }

    public long bytes() {
        return full.bytes() + starters.bytes();
    }

    public void tick() {
        full.tick().forEach(NativeMemory::free);
        starters.tick().forEach(NativeMemory::free);
    }

    /** Chunks that come back later are freed at once. */
    @Override
    public void close() {
        full.close().forEach(NativeMemory::free);
        starters.close().forEach(NativeMemory::free);
    }

    /** A chunk of {@link Arena#MAX_CHUNK_BYTES} or {@link #STARTER_BYTES}. */
    NativeMemory allocate(int bytes) {
        NativeMemory kept = freeList(bytes).take();
        return kept != null ? kept : NativeMemory.allocate(bytes);
    }

    /** Afterwards, every access through this handle fails its bounds check. */
    void free(NativeMemory chunk) {
        if (!freeList(chunk.capacity()).keep(chunk)) {
            chunk.free();
        }
    }

    private FreeList freeList(int bytes) {
        assert bytes == STARTER_BYTES || bytes == Arena.MAX_CHUNK_BYTES;
        return bytes == STARTER_BYTES ? starters : full;
    }

    /** The chunks of one size. Freeing may be slow, so it is left to the caller, outside the lock that writers take. */
    private static final class FreeList {
        private final int chunkBytes;

        @GuardedBy("this")
        private final ArrayDeque<NativeMemory> chunks = new ArrayDeque<>();

        @GuardedBy("this")
        private long maxChunks;

        @GuardedBy("this")
        private int idleTicks;

        FreeList(int chunkBytes, long maxBytes) {
            this.chunkBytes = chunkBytes;
            maxChunks = maxBytes / chunkBytes;
        }

        synchronized long bytes() {
            return (long) chunks.size() * chunkBytes;
        }

        synchronized @Nullable NativeMemory take() {
            idleTicks = 0;
            return chunks.pollLast();
        }

        synchronized boolean keep(NativeMemory chunk) {
            return chunks.size() < maxChunks && chunks.add(chunk.handOver());
        }

        synchronized List<NativeMemory> tick() {
            return ++idleTicks >= IDLE_TICKS ? takeAll() : List.of();
        }

        synchronized List<NativeMemory> close() {
            maxChunks = 0;
            return takeAll();
        }

        @GuardedBy("this")
        private List<NativeMemory> takeAll() {
            List<NativeMemory> all = List.copyOf(chunks);
            chunks.clear();
            return all;
        }
    }
}
