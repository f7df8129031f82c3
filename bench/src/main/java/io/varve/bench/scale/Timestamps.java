package io.varve.bench.scale;

import static io.varve.bench.system.Markdown.number;

import io.varve.Column;
import io.varve.ColumnFamily;
import io.varve.Cursor;
import io.varve.Slice;
import io.varve.Type;
import io.varve.Varve;
import io.varve.bench.data.Bits;
import io.varve.bench.data.WrongAnswerException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.LongUnaryOperator;

/** Puts at full speed do not push assigned timestamps away from the clock. A put's value is its number. */
final class Timestamps {
    private static final int PUTS_PER_SAMPLE = 50_000;
    private static final long MAX_DRIFT_MICROS = 1_000_000;

    private record Pattern(String name, LongUnaryOperator row, LongUnaryOperator column, long cells) {}

    private Timestamps() {}

    static void run(Path folder, int puts, Report report) {
        run(folder, new Pattern("scattered rows", Bits::mix, put -> 0, puts), puts, report);
        run(folder, new Pattern("one wide row", put -> 0, put -> put, puts), puts, report);
        run(folder, new Pattern("one cell", put -> 0, put -> 0, 1), puts, report);
    }

    private static void run(Path folder, Pattern pattern, int puts, Report report) {
        try (Varve db = Varve.open(folder.resolve(pattern.name))) {
            ColumnFamily<Long, Long, Long> family =
                    db.keyspace("scale").family("Puts", Type.LONG, Type.LONG, Type.LONG);
            long driftMicros = 0;
            long start = System.nanoTime();
            for (long put = 0; put < puts; put++) {
                long row = pattern.row.applyAsLong(put);
                long column = pattern.column.applyAsLong(put);
                if ((puts - 1 - put) % PUTS_PER_SAMPLE == 0) {
                    driftMicros = Math.max(driftMicros, putAndMeasureDrift(family, row, column, put));
                } else {
                    family.put(row, column, put);
                }
            }
            double perSecond = puts * 1e9 / (double) (System.nanoTime() - start);
            verify(family, pattern);
            report.check(
                    driftMicros <= MAX_DRIFT_MICROS,
                    pattern.name + ": timestamps stay within a second of the clock; at " + number(perSecond)
                            + " puts a second they were at most " + number((double) driftMicros / 1e3) + " ms off");
        }
    }

    /** How far the timestamp lies outside the time that the put took. */
    private static long putAndMeasureDrift(ColumnFamily<Long, Long, Long> family, long row, long column, long put) {
        long before = nowMicros();
        family.put(row, column, put);
        long after = nowMicros();
        Column<Long, Long> cell = family.slice(row, Slice.of(column))
                .first()
                .filter(found -> found.value() == put)
                .orElseThrow(() -> new WrongAnswerException("put " + put + " was not read back"));
        return Math.max(cell.timestampMicros() - after, before - cell.timestampMicros());
    }

    private static void verify(ColumnFamily<Long, Long, Long> family, Pattern pattern) {
        long seen = 0;
        try (Cursor<Long, Long, Long> cursor = family.rows().cursor()) {
            for (; cursor.next(); seen++) {
                Noise.checkKey(cursor.row(), pattern.row.applyAsLong(cursor.value()));
                Noise.checkKey(cursor.name(), pattern.column.applyAsLong(cursor.value()));
            }
        }
        WrongAnswerException.checkCount(seen, pattern.cells, pattern.name);
    }

    private static long nowMicros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }
}
