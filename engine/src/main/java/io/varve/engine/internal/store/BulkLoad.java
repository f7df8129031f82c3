package io.varve.engine.internal.store;

import io.varve.compaction.internal.Rules;
import java.util.concurrent.atomic.LongAdder;

/**
 * Notices that a family fills one memtable after another while nobody reads the store's runs. Many runs then harm no
 * one, so a merge waits until it can take the most that it may, and a cell is rewritten less than half as often.
 */
final class BulkLoad {

    /** A load is over when no memtable has filled for this long. */
    private static final int PATIENCE_TICKS = 8;

    private final LongAdder runsRead;
    private volatile long runsReadAtFlush;
    private volatile long untilTick;

    BulkLoad(LongAdder runsRead) {
        this.runsRead = runsRead;
        runsReadAtFlush = runsRead.sum();
    }

    void noteFullFlush(long tick) {
        long read = runsRead.sum();
        untilTick = read == runsReadAtFlush ? tick + PATIENCE_TICKS : 0;
        runsReadAtFlush = read;
    }

    void end() {
        untilTick = 0;
    }

    /** The rules to merge by just now. */
    Rules adjust(Rules rules, long tick) {
        if (tick >= untilTick || runsRead.sum() != runsReadAtFlush) {
            return rules;
        }

        return new Rules(rules.versions(), rules.graceMillis(), rules.maxRuns(), rules.maxRuns());
    }
}
