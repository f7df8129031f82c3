package io.varve.bench.scale;

import static io.varve.bench.system.Markdown.number;

import io.varve.Batch;
import io.varve.ColumnFamily;
import io.varve.Cursor;
import io.varve.Type;
import io.varve.Varve;
import io.varve.bench.data.Shuffle;
import io.varve.bench.data.WrongAnswerException;
import java.nio.file.Path;

/** One row far larger than the heap loads, compacts, and reads backward after a restart. */
final class WideRow {
    private static final String ROW = "wide";
    private static final int VALUE_BYTES = 100;
    private static final int COLUMNS_PER_BATCH = 100;

    private WideRow() {}

    static void run(Path folder, int megabytes, Report report) {
        long columns = megabytes * 1_000_000L / VALUE_BYTES;
        try (Varve db = Varve.open(folder)) {
            report.timed("load " + columns + " columns", () -> load(db, columns));
            report.timed("compact", family(db)::compact);
            report.print("SSTables: " + number((double) db.metrics().sstableBytes() / 1e6) + " MB");
            report.check(db.metrics().runs() == 1, "the row is in one run");
        }
        try (Varve db = Varve.open(folder)) {
            report.timed("read backward and verify", () -> readBackward(db, columns));
        }
    }

    /** In scattered stretches, so that the runs overlap and compaction has to merge them. */
    private static void load(Varve db, long columns) {
        ColumnFamily<String, Long, byte[]> family = family(db);
        var noise = new Noise(VALUE_BYTES);
        long batches = columns / COLUMNS_PER_BATCH;
        var order = new Shuffle(batches, 1);
        for (long i = 0; i < batches; i++) {
            Batch batch = db.batch();
            long first = order.at(i) * COLUMNS_PER_BATCH;
            for (long column = first; column < first + COLUMNS_PER_BATCH; column++) {
                batch.put(family, ROW, column, noise.of(column));
            }
            batch.commit();
        }
    }

    private static void readBackward(Varve db, long columns) {
        var noise = new Noise(VALUE_BYTES);
        long seen = 0;
        try (Cursor<String, Long, byte[]> cursor =
                family(db).row(ROW).reversed().cursor()) {
            while (cursor.next()) {
                Noise.checkKey(cursor.name(), columns - ++seen);
                noise.check(cursor.name(), cursor.value());
            }
        }
        WrongAnswerException.checkCount(seen, columns, "the row");
    }

    private static ColumnFamily<String, Long, byte[]> family(Varve db) {
        return db.keyspace("scale").family("Wide", Type.ASCII, Type.LONG, Type.BYTES);
    }
}
