package io.varve.engine.internal.env;

import io.varve.core.internal.system.Disk;
import io.varve.core.internal.system.LocalDisk;
import io.varve.core.internal.system.RefCounted;
import io.varve.core.internal.system.Scheduler;
import io.varve.core.internal.system.ThreadScheduler;
import io.varve.memtable.internal.ChunkPool;
import io.varve.sstable.internal.BlockCache;
import io.varve.sstable.internal.TableFolder;
import io.varve.sstable.internal.ZstdDecoders;

/** The memory, threads and disk that one store or many run on. Each open store holds a reference. */
public final class SharedResources extends RefCounted {
    private final Disk disk;
    private final Scheduler scheduler;
    private final Sizes sizes;
    private final BlockCache cache;
    private final ChunkPool chunks;
    private final ZstdDecoders zstdDecoders = new ZstdDecoders();
    private final MemtableBudget budget = new MemtableBudget();

    public SharedResources(Disk disk, Scheduler scheduler, Sizes sizes) {
        this.disk = disk;
        this.scheduler = scheduler;
        this.sizes = sizes;
        cache = new BlockCache(sizes.cacheBytes());
        chunks = new ChunkPool(sizes.pooledBytes());
    }

    public static SharedResources local(long budgetBytes, int parallelism) {
        var shared =
                new SharedResources(new LocalDisk(), new ThreadScheduler(parallelism), Sizes.forBudget(budgetBytes));
        shared.scheduler.execute(Scheduler.Lane.FLUSH, TableFolder::loadLibraries);
        return shared;
    }

    public Disk disk() {
        return disk;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public Sizes sizes() {
        return sizes;
    }

    public BlockCache cache() {
        return cache;
    }

    public ZstdDecoders zstdDecoders() {
        return zstdDecoders;
    }

    public ChunkPool chunks() {
        return chunks;
    }

    public MemtableBudget budget() {
        return budget;
    }

    @Override
    protected void free() {
        scheduler.close();
        cache.close();
        chunks.close();
    }
}
