package io.varve.memtable.internal;

import io.varve.core.internal.bytes.NotInlined;
import io.varve.core.internal.system.MemoryGroup;
import io.varve.core.internal.system.NativeMemory;
import io.varve.error.StorageException;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Native memory that one thread hands out, any thread reads, and all of which is freed at once.
 *
 * <p>A reference is an {@code int}: a chunk's number, from 1, above 15 bits of offset in units of 8 bytes. A new chunk
 * is a fraction of what is already there, so the unused part is a small share of any arena.
 */
final class Arena {
    /** No reference. */
    static final int NIL = 0;

    private static final int OFFSET_BITS = 15;
    private static final int MIN_CHUNK_BYTES = 2 << 10;
    static final int MAX_CHUNK_BYTES = Long.BYTES << OFFSET_BITS;
    private static final int MAX_CHUNKS = 1 << (Integer.SIZE - OFFSET_BITS);

    /** The unused end of a chunk. */
    private static final class Region {
        /** A new chunk is the arena's size divided by this. */
        final int divisor;

        int next;
        int roomBytes;

        Region(int divisor) {
            this.divisor = divisor;
        }
    }

    private final ChunkPool pool;
    private final @Nullable NativeMemory starter;
    /** The chunks that are not of the pool's size. */
    private final MemoryGroup group;

    private final LongConsumer allocated;
    private volatile NativeMemory[] chunks = new NativeMemory[8];
    private volatile long allocatedBytes;
    private int lastChunk;
    private final Region common = new Region(8);
    private final Region warm = new Region(32);
    private final Region hot = new Region(32);

    Arena(ChunkPool pool, boolean isShortLived, LongConsumer allocated) {
        this.pool = pool;
        starter = isShortLived ? pool.allocate(ChunkPool.STARTER_BYTES) : null;
        group = new MemoryGroup(starter);
        this.allocated = allocated;
    }

    /** Returns a reference to bytes that are aligned to 8 and not zeroed. */
    int allocate(int bytes) {
        return allocate(bytes, common);
    }

    /** The same, for the few things that most searches read. Packed together, they take fewer pages and cache lines. */
    int allocateHot(int bytes) {
        return allocate(bytes, allocatedBytes < MAX_CHUNK_BYTES ? common : hot);
    }

    /** The same, for small things that searches read, and that would otherwise lie far apart among large ones. */
    int allocateWarm(int bytes) {
        return allocate(bytes, allocatedBytes < MAX_CHUNK_BYTES ? common : warm);
    }

    /** A zeroed buffer of its own, which is freed with the rest. */
    NativeMemory allocateTable(int bytes) {
        NativeMemory table = chunk(addChunk(bytes));
        table.zero(0, bytes);
        return table;
    }

    long allocatedBytes() {
        return allocatedBytes;
    }

    /** Afterwards, every access fails its bounds check. */
    void free() {
        for (int number = 1; number <= lastChunk; number++) {
            if (chunks[number].capacity() == MAX_CHUNK_BYTES) {
                pool.free(chunks[number]);
            }
        }
        group.free();
        if (starter != null) {
            pool.free(starter);
        }
    }

    NativeMemory chunk(int reference) {
        return chunks[reference >>> OFFSET_BITS];
    }

    /** Where a reference points in its {@link #chunk}. */
    static int offset(int reference) {
        return (reference & ((1 << OFFSET_BITS) - 1)) * Long.BYTES;
    }

    int getInt(int reference, int field) {
        return chunk(reference).getInt(offset(reference) + field);
    }

    void putInt(int reference, int field, int value) {
        chunk(reference).putInt(offset(reference) + field, value);
    }

    long getLong(int reference, int field) {
        return chunk(reference).getLong(offset(reference) + field);
    }

    void putLong(int reference, int field, long value) {
        chunk(reference).putLong(offset(reference) + field, value);
    }

    int acquireInt(int reference, int field) {
        return chunk(reference).getIntVolatile(offset(reference) + field);
    }

    /** Whoever acquires this value also sees all that was written before it. */
    void releaseInt(int reference, int field, int value) {
        chunk(reference).putIntOrdered(offset(reference) + field, value);
    }

    long acquireLong(int reference, int field) {
        return chunk(reference).getLongVolatile(offset(reference) + field);
    }

    void releaseLong(int reference, int field, long value) {
        chunk(reference).putLongOrdered(offset(reference) + field, value);
    }

    private int allocate(int bytes, Region region) {
        int size = NativeMemory.align(bytes);
        if (size > region.roomBytes) {
            int chunkBytes =
                    (int) Math.min(Math.max(allocatedBytes / region.divisor, MIN_CHUNK_BYTES), MAX_CHUNK_BYTES);
            if (size > chunkBytes / 8) {
                return addChunk(size);
            }
            region.next = addChunk(chunkBytes);
            region.roomBytes = chunkBytes;
        }
        int reference = region.next;
        region.next += size / Long.BYTES;
        region.roomBytes -= size;
        return reference;
    }

    @NotInlined
    private int addChunk(int bytes) {
        int number = lastChunk + 1;
        if (number == MAX_CHUNKS) {
            throw new StorageException("a memtable cannot grow past " + allocatedBytes + " bytes", null);
        }
        if (number == chunks.length) {
            chunks = Arrays.copyOf(chunks, 2 * number);
        }
        chunks[number] = bytes == MAX_CHUNK_BYTES ? pool.allocate(bytes) : group.allocate(bytes);
        lastChunk = number;
        long total = allocatedBytes + bytes;
        allocatedBytes = total;
        allocated.accept(bytes);
        return number << OFFSET_BITS;
    }
}
