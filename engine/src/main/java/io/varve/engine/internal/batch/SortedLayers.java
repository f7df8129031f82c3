package io.varve.engine.internal.batch;

import io.varve.core.internal.batch.BatchReader;
import io.varve.engine.internal.env.Context;
import io.varve.memtable.internal.ChunkPool;
import io.varve.memtable.internal.Memtable;
import java.util.LinkedHashMap;
import java.util.Map;

/** Operations sorted into a private memtable for each {@link Layer}. */
final class SortedLayers implements AutoCloseable {
    /** A borrowed chunk is far larger than a few operations, so a batch across many families borrows only so many. */
    private static final int MAX_BORROWED = 16;

    private final Context context;
    private final Map<Integer, Map<Layer, Memtable>> byFamily = new LinkedHashMap<>();
    private int memtables;
    private long allocatedBytes;

    SortedLayers(Context context) {
        this.context = context;
    }

    /** Adds all that the reader has left. A reader of the memtables at a lower sequence number sees none of it. */
    void add(BatchReader operations, long sequence) {
        Layer layer = null;
        Memtable memtable = null;
        while (operations.nextOperation()) {
            if (memtable == null || layer == null || !layer.holds(operations)) {
                layer = Layer.of(operations);
                memtable = byFamily.computeIfAbsent(layer.family(), family -> new LinkedHashMap<>())
                        .computeIfAbsent(layer, unused -> newMemtable());
            }
            memtable.apply(operations, sequence);
        }
    }

    Map<Layer, Memtable> of(int family) {
        return byFamily.getOrDefault(family, Map.of());
    }

    @Override
    public void close() {
        byFamily.values().forEach(layers -> layers.values().forEach(Memtable::release));
        byFamily.clear();
        count(-allocatedBytes);
    }

    private Memtable newMemtable() {
        ChunkPool pool = context.shared().chunks();
        return memtables++ < MAX_BORROWED ? Memtable.shortLived(pool, this::count) : new Memtable(pool, this::count);
    }

    /** It is outside the budget: no flush could free it, so writers would wait for it in vain. */
    private void count(long bytes) {
        allocatedBytes += bytes;
        context.counters().pinnedMemtableBytes.add(bytes);
    }
}
