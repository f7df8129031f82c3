package io.varve.compaction.internal;

import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import io.varve.sstable.internal.ReadCounts;
import io.varve.sstable.internal.Run;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A run's cursor that gives up on request. It sits below the merge, which may read for long and yield nothing. */
final class CancellableCursor implements EntryCursor {
    /** Unwinds a step. It never leaves this module. */
    static final class Cancelled extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final EntryCursor source;
    private final BooleanSupplier cancelled;

    CancellableCursor(Run run, BooleanSupplier cancelled) {
        this.source = run.cursor(new ReadCounts());
        this.cancelled = cancelled;
    }

    static List<CancellableCursor> over(List<Run> runs, BooleanSupplier cancelled) {
        return runs.stream().map(run -> new CancellableCursor(run, cancelled)).toList();
    }

    @Override
    public void seek(KeyRange range, boolean reversed) {
        source.seek(range, reversed);
    }

    @Override
    public boolean next() {
        if (cancelled.getAsBoolean()) {
            throw new Cancelled();
        }
        return source.next();
    }

    @Override
    public Entry entry() {
        return source.entry();
    }

    @Override
    public long maxTimestamp() {
        return source.maxTimestamp();
    }
}
