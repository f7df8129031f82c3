package io.varve.engine.internal.store;

import io.varve.core.internal.batch.BatchReader;
import io.varve.core.internal.system.RefCounted;
import io.varve.memtable.internal.Memtable;

/**
 * A memtable, the stretch of the log that it holds, and its place in the budget. It is active, then frozen, then
 * retired: from then on it is outside the budget, and lasts only while old readers pin it.
 */
public final class WriteBuffer extends RefCounted {
    private final MemtableBudget budget;
    private final Counters counters;
    private final Memtable memtable;
    private volatile long firstSequence = Long.MAX_VALUE;
    private long lastSequence;
    private boolean frozen;
    private int ticks;

    WriteBuffer(MemtableBudget budget, Counters counters) {
        this.budget = budget;
        this.counters = counters;
        memtable = new Memtable(bytes -> budget.add(bytes, bytes));
    }

    public Memtable memtable() {
        return memtable;
    }

    public long bytes() {
        return memtable.allocatedBytes();
    }

    boolean isEmpty() {
        return firstSequence == Long.MAX_VALUE;
    }

    /** {@link Long#MAX_VALUE} while it is empty. */
    long firstSequence() {
        return firstSequence;
    }

    /** Defined once it is frozen. */
    long lastSequence() {
        return lastSequence;
    }

    /** Called under the commit lock. */
    void apply(BatchReader operation, long sequence) {
        if (isEmpty()) {
            firstSequence = sequence;
        }
        lastSequence = sequence;
        memtable.apply(operation, sequence);
    }

    /** Ages it by a tick, and returns for how many it has held writes. */
    int tick() {
        return isEmpty() ? 0 : ++ticks;
    }

    void freeze() {
        frozen = true;
        budget.add(-bytes(), 0);
    }

    void retire() {
        budget.add(frozen ? 0 : -bytes(), -bytes());
        counters.pinnedMemtableBytes.add(bytes());
    }

    @Override
    protected void free() {
        counters.pinnedMemtableBytes.add(-bytes());
        memtable.release();
    }
}
