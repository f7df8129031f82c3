package io.varve.bench.compare;

import io.varve.ColumnFamily;
import io.varve.Type;
import io.varve.Varve;
import io.varve.bench.data.Keys;
import io.varve.bench.data.Shuffle;
import io.varve.bench.data.Values;
import io.varve.bench.store.VarveStore;
import io.varve.bench.workload.Table;
import io.varve.bench.workload.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Times Varve's recovery of a log against the writing of the same log. The rows go to several families in turn, since
 * one would be flushed before the log had any size.
 */
final class Replay {
    private static final int FAMILIES = 8;

    private final long startNanos = System.nanoTime();
    private final byte[] key = new byte[Keys.BYTES];
    private final Table table;
    private final Shuffle order;
    private final Measurement.Sink sink;
    private final Varve db;
    private final List<ColumnFamily<byte[], Long, byte[]>> families;

    /** Opens the store, which counts toward both times. */
    Replay(Path folder, Table table, Measurement.Sink sink) {
        this.table = table;
        this.sink = sink;
        order = new Shuffle(table.rows(), 1);
        db = Varve.open(folder, VarveStore.OPTIONS);
        families = IntStream.range(0, FAMILIES)
                .mapToObj(i -> db.keyspace("bench").family("Cells" + i, Type.BYTES, Type.LONG, Type.BYTES))
                .toList();
    }

    /** Leaves the store open, as a crash would. */
    void write() {
        byte[] value = new byte[Values.BYTES];
        for (int step = 0; step < table.rows(); step++) {
            families.get(step % FAMILIES).put(key(step), 0L, Values.write(key, 0, Values.LOADED, value));
        }
        sink.add(Workload.REPLAY, Figure.WRITE_MILLIS, Pace.millisSince(startNanos));
        sink.add(Workload.REPLAY, Figure.LOG_MEGABYTES, (double) db.metrics().committedBytes() / 1e6);
        if (db.metrics().flushes() > 0) {
            throw new IllegalStateException("a memtable was flushed, so less would be replayed than was written");
        }
    }

    void recover() {
        try (db) {
            var values = new Values();
            for (int step = 0; step < table.rows(); step++) {
                values.checkLoaded(
                        key(step), 0, families.get(step % FAMILIES).get(key, 0L).orElse(null));
                if (step == 0) {
                    sink.add(Workload.REPLAY, Figure.OPEN_MILLIS, Pace.millisSince(startNanos));
                }
            }
        }
    }

    private byte[] key(int step) {
        return table.keys().write(order.at(step), key);
    }
}
