package io.varve.sstable.internal;

import io.varve.core.internal.entry.Lookup;

/** Reads the blocks of an open file, through its filter, its index and the cache. Thread-safe. */
final class TableReader implements BlockSource {
    private final MappedFile file;
    private final Metadata metadata;
    private final Pages pages;
    private final RowFilter filter;
    private final BlockIndex index;
    private final BlockCache cache;
    private final long firstCacheKey;

    TableReader(MappedFile file, BlockCache cache) {
        this.file = file;
        this.cache = cache;
        metadata = Metadata.read(file);
        Layout layout = metadata.layout();
        pages = new Pages(file, layout.pagesStart(), layout.pagesEnd());
        filter = new RowFilter(pages, layout);
        index = new BlockIndex(pages, layout, metadata.stats());
        firstCacheKey = cache.reserveKeys(layout.blocks());
    }

    Metadata metadata() {
        return metadata;
    }

    Pages pages() {
        return pages;
    }

    RowFilter filter() {
        return filter;
    }

    BlockIndex index() {
        return index;
    }

    @Override
    public int blockCount() {
        return metadata.layout().blocks();
    }

    @Override
    public int find(byte[] key, int length, ReadScratch scratch) {
        return index.find(key, length, scratch.index());
    }

    @Override
    public int compareToSeparator(byte[] key, int block, ReadScratch scratch) {
        return index.compare(key, key.length, block, scratch.index());
    }

    @Override
    public void load(int block, boolean useCache, ReadScratch scratch) {
        long position = index.start(block, scratch.index());
        scratch.counts().countBlock();
        FrameReader frame = scratch.frame();
        BlockCache.Outcome outcome = BlockCache.Outcome.MISS;
        if (useCache && cache.isEnabled()) {
            outcome = cache.get(firstCacheKey + block, frame);
            scratch.counts().countCache(outcome == BlockCache.Outcome.HIT);
        }
        if (outcome != BlockCache.Outcome.HIT) {
            frame.read(file, position, index.end(block, scratch.index()) - position);
        }
        if (outcome == BlockCache.Outcome.REPEATED_MISS) {
            cache.put(firstCacheKey + block, frame);
        }
        scratch.block().wrap(frame, file, position);
    }

    boolean passesFilter(long rowHash, byte[] line, ReadCounts counts) {
        boolean passed = filter.mayContain(rowHash, line);
        counts.countFilter(passed);
        return passed;
    }

    /** Offers the cell and the deletion at a key that is not below the file's first. Both are in one block. */
    void lookUp(Lookup lookup, ReadScratch scratch) {
        byte[] key = lookup.key();
        int length = lookup.keyLength();
        TableStats stats = metadata.stats();
        if (stats.endsBefore(key, length)
                || stats.compareToMinName(key, length, lookup.rowLength()) < 0
                || stats.compareToMaxName(key, length, lookup.rowLength()) > 0
                || !passesFilter(lookup.rowHash(), scratch.filterLine(), scratch.counts())) {
            return;
        }
        scratch.counts().countRun();
        load(find(key, length, scratch), true, scratch);
        Block block = scratch.block();
        if (block.seek(key, length, true) && block.compareTo(key, length) == 0) {
            lookup.offer(block.entry());
        }
        lookup.offerDeletion(block.before().timestamp(), block.before().timeMillis());
        scratch.trim();
    }
}
