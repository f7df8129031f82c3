package io.varve.sstable.internal;

/** Plain counters of one reader, which the engine drains into its metrics. */
public final class ReadCounts {
    private long filterChecks;
    private long filterRejections;
    private long runsRead;
    private long blocksRead;
    private long cacheHits;
    private long cacheMisses;

    public ReadCounts() {}

    public long filterChecks() {
        return filterChecks;
    }

    public long filterRejections() {
        return filterRejections;
    }

    /** Point reads and seeks that read a block. */
    public long runsRead() {
        return runsRead;
    }

    public long blocksRead() {
        return blocksRead;
    }

    public long cacheHits() {
        return cacheHits;
    }

    public long cacheMisses() {
        return cacheMisses;
    }

    public void clear() {
        filterChecks = 0;
        filterRejections = 0;
        runsRead = 0;
        blocksRead = 0;
        cacheHits = 0;
        cacheMisses = 0;
    }

    void countFilter(boolean passed) {
        filterChecks++;
        filterRejections += passed ? 0 : 1;
    }

    void countRun() {
        runsRead++;
    }

    void countBlock() {
        blocksRead++;
    }

    void countCache(boolean hit) {
        if (hit) {
            cacheHits++;
        } else {
            cacheMisses++;
        }
    }
}
