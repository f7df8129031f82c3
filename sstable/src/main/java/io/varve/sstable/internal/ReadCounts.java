package io.varve.sstable.internal;

/** Plain counters of one reader, which the engine drains into its metrics. */
public final class ReadCounts {
    public long filterChecks;
    public long filterRejections;
    /** Point reads and seeks that read a block. */
    public long runsRead;

    public long blocksRead;
    public long cacheHits;
    public long cacheMisses;

    ReadCounts() {}

    public void clear() {
        filterChecks = 0;
        filterRejections = 0;
        runsRead = 0;
        blocksRead = 0;
        cacheHits = 0;
        cacheMisses = 0;
    }
}
