package io.varve.sstable.internal;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decompressed blocks, off the heap. Thread-safe, and any number of stores may share it. Readers copy a block out, so
 * nobody holds its memory.
 *
 * <p>Storing a block costs about as much as a hit saves, so one is admitted only when it misses twice in a short
 * while. A read of data that does not fit then costs one probe.
 */
public final class BlockCache implements AutoCloseable {
    enum Outcome {
        HIT,
        MISS,
        /** The caller should put the block. */
        REPEATED_MISS
    }

    /** A smaller cache could hold next to nothing, and is disabled. */
    private static final long MIN_BYTES = 64 << 10;

    private static final long MIN_SHARD_BYTES = 2 << 20;
    private static final int MAX_SHARDS = 32;

    private final CacheShard[] shards;
    private final AtomicLong nextKey = new AtomicLong(1);

    /** The capacity includes all overhead, and is allocated as it is needed. Zero disables the cache. */
    public BlockCache(long capacityBytes) {
        if (capacityBytes < 0) {
            throw new IllegalArgumentException("a cache cannot hold " + capacityBytes + " bytes");
        }
        int count = (int) Math.max(1, Math.min(MAX_SHARDS, capacityBytes / MIN_SHARD_BYTES));
        shards = new CacheShard[capacityBytes < MIN_BYTES ? 0 : count];
        Arrays.setAll(shards, shard -> new CacheShard(capacityBytes / count));
    }

    public long allocatedBytes() {
        return Arrays.stream(shards).mapToLong(CacheShard::allocatedBytes).sum();
    }

    /** Frees the memory. Tables stay readable, and every read misses. */
    @Override
    public void close() {
        for (CacheShard shard : shards) {
            shard.close();
        }
    }

    boolean isEnabled() {
        return shards.length > 0;
    }

    /** The first of so many consecutive keys that nobody else has had, one for each block of a table. */
    long reserveKeys(int count) {
        return nextKey.getAndAdd(count);
    }

    Outcome get(long key, FrameReader target) {
        long hash = Mixing.mix(key);
        return shardOf(hash).get(hash, target);
    }

    void put(long key, FrameReader source) {
        long hash = Mixing.mix(key);
        shardOf(hash).put(hash, source);
    }

    /** Shards use the high half of the hash, so this uses the low. Hashes are as unique as keys, and never zero. */
    private CacheShard shardOf(long hash) {
        return shards[Mixing.scale(hash << 32, shards.length)];
    }
}
