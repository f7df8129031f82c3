package io.varve.engine.internal.store;

import io.varve.compaction.internal.Rules;

/**
 * Notices that a family fills one memtable after another while nobody reads the store's runs. Many runs then harm no
 * one, so the first merge waits for more of them, and a cell is rewritten less often.
 */
final class BulkLoad {
    /** A load is over when no memtable has filled for this long. */
    private static final int PATIENCE_TICKS = 8;

    private final Counters counters;
    private final long memtableBytes;
    private volatile long readsAtFlush;
    private volatile long untilTick;

    BulkLoad(Counters counters, long memtableBytes) {
        this.counters = counters;
        this.memtableBytes = memtableBytes;
        readsAtFlush = reads();
    }

    /** The runs that wait may all be overwrites, so there must be room for them twice over. */
    void noteFullFlush(long tick, long freeDiskBytes) {
        long reads = reads();
        boolean hasRoom = freeDiskBytes / memtableBytes >= 2 * Rules.LOAD_RUNS;
        untilTick = reads == readsAtFlush && hasRoom ? tick + PATIENCE_TICKS : 0;
        readsAtFlush = reads;
    }

    void end() {
        untilTick = 0;
    }

    /** The rules to merge by just now. */
    Rules adjust(Rules rules, long tick) {
        return tick < untilTick && reads() == readsAtFlush ? rules.whileLoading(memtableBytes) : rules;
    }

    private long reads() {
        return counters.runsRead.sum() + counters.filterChecks.sum();
    }
}
