package io.varve.engine.internal.env;

/**
 * Every size that the engine works with, all derived from one memory budget.
 *
 * @param memtableBudgetBytes all memtables together, until they are flushed
 * @param memtableBytes the size at which one memtable is frozen: a bigger skip list is slower
 * @param fileBytes where a flush cuts a file, and the smallest size at which compaction does
 * @param logBytes the log's size above which the families that keep its oldest segment alive are flushed
 */
public record Sizes(
        long budgetBytes,
        long memtableBudgetBytes,
        long cacheBytes,
        long memtableBytes,
        int blockBytes,
        long fileBytes,
        int minSegmentBytes,
        int maxSegmentBytes,
        long logBytes) {
    private static final int MIB = 1 << 20;
    private static final long MAX_HEAP_BYTES = Runtime.getRuntime().maxMemory();

    public static Sizes forBudget(long budgetBytes) {
        long cache = budgetBytes / 3;
        // The last sixth is for what the allocator holds back, so that the process too stays within the budget.
        long memtables = budgetBytes / 2;
        long memtable = Math.min(32 * MIB, memtables / 4);
        int segment = Math.max(2 * MIB, Integer.highestOneBit((int) memtable / 4));
        return new Sizes(
                budgetBytes,
                memtables,
                cache,
                memtable,
                2048,
                8 * MIB,
                MIB / 4,
                segment,
                Math.max(32 * MIB, memtables));
    }

    /**
     * How much of a batch is gathered on the heap. A longer one spills to files. It is a little under a power of two,
     * so that the buffer does not double once more.
     */
    public int batchBytes() {
        return (int) Math.min(maxSegmentBytes, Long.highestOneBit(MAX_HEAP_BYTES / 20)) / 16 * 15;
    }

    /**
     * The most that is kept of freed memtables. Large values cannot use it, so beside full memtables and a full cache it
     * must still fit the budget. That leaves room for one memtable.
     */
    public long pooledBytes() {
        return memtableBudgetBytes * 3 / 10;
    }

    /** The least room for edits of the manifest before it is rewritten. As much again is held in reserve. */
    public int minEditBytes() {
        return minSegmentBytes / 16;
    }
}
