package io.varve.bench.scale;

import static io.varve.bench.system.Markdown.number;

import io.varve.Batch;
import io.varve.Column;
import io.varve.ColumnFamily;
import io.varve.Slice;
import io.varve.Type;
import io.varve.Varve;
import io.varve.bench.data.WrongAnswerException;
import io.varve.bench.system.Markdown;
import io.varve.bench.system.ScratchFolder;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.LongConsumer;

/**
 * Ten times the range deletions in one row cost under three times as much for each operation. The row, which is
 * flushed first, and the share of it that is deleted are the same on both sides. A column's value is its name.
 */
final class RangeDeletions {
    private static final String ROW = "row";
    private static final int FACTOR = 10;
    private static final double MAX_RATIO = 3;
    /** The cheapest round counts, so the first ones serve as the warm-up. */
    private static final int ROUNDS = 6;

    private static final long READ_NANOS = 60_000_000;
    private static final int SLICE_COLUMNS = 4;

    private final DeletionPattern pattern;
    private final long ranges;
    private final long columns;
    private final Map<String, Double> cheapest = new LinkedHashMap<>();

    private RangeDeletions(DeletionPattern pattern, long ranges, long columns) {
        this.pattern = pattern;
        this.ranges = ranges;
        this.columns = columns;
    }

    static void run(Path folder, int fewer, Report report) {
        long more = (long) fewer * FACTOR;
        report.print(
                "\n" + Markdown.header(2, List.of("Pattern", "Cost of a", "With " + fewer, "With " + more, "Ratio")));
        double worst = 0;
        for (DeletionPattern pattern : DeletionPattern.values()) {
            var few = new RangeDeletions(pattern, fewer, 4 * more);
            var many = new RangeDeletions(pattern, more, 4 * more);
            for (int round = 0; round < ROUNDS; round++) {
                many.measure(folder);
                few.measure(folder);
            }
            for (Map.Entry<String, Double> cost : few.cheapest.entrySet()) {
                double before = cost.getValue();
                double after = Objects.requireNonNull(many.cheapest.get(cost.getKey()));
                worst = Math.max(worst, after / before);
                report.print(Markdown.row(List.of(
                        pattern.toString(), cost.getKey(), number(before), number(after), number(after / before))));
            }
        }
        report.print("");
        report.check(worst < MAX_RATIO, "every ratio is under 3; the worst was " + number(worst));
    }

    private void measure(Path parent) {
        try (ScratchFolder folder = ScratchFolder.in(parent);
                Varve db = Varve.open(folder.path())) {
            ColumnFamily<String, Long, Long> family =
                    db.keyspace("scale").family("Row", Type.ASCII, Type.LONG, Type.LONG);
            load(db, family);
            long flushes = db.metrics().flushes();
            long start = cpuNanos();
            for (long i = 0; i < ranges; i++) {
                family.deleteSlice(ROW, pattern.range(i, ranges, columns));
            }
            note("deletion", start, ranges);
            cheapest.put("deletion, memtable bytes", (double) db.metrics().memtableBytes() / (double) ranges);
            timeReads(family, "in the memtable");
            if (db.metrics().flushes() != flushes) {
                throw new IllegalArgumentException(ranges + " deletions do not fit in a memtable; use a smaller size");
            }
            family.flush();
            db.awaitCompactions();
            timeReads(family, "after a flush");
            WrongAnswerException.checkCount(family.row(ROW).count(), columns / 2, "the row");
        }
    }

    private void load(Varve db, ColumnFamily<String, Long, Long> family) {
        for (long first = 0; first < columns; first += 1000) {
            Batch batch = db.batch();
            for (long column = first; column < Math.min(columns, first + 1000); column++) {
                batch.put(family, ROW, column, column);
            }
            batch.commit();
        }
        family.flush();
        db.awaitCompactions();
    }

    private void timeReads(ColumnFamily<String, Long, Long> family, String where) {
        time("get " + where, column -> get(family, column));
        time("slice " + where, column -> slice(family, column));
    }

    private void time(String operation, LongConsumer read) {
        var random = new SplittableRandom(1);
        long deadline = System.nanoTime() + READ_NANOS;
        long start = cpuNanos();
        long reads = 0;
        for (; System.nanoTime() - deadline < 0; reads++) {
            read.accept(random.nextLong(columns - SLICE_COLUMNS));
        }
        note(operation, start, reads);
    }

    private void note(String operation, long startNanos, long count) {
        cheapest.merge(operation + ", ns", (double) (cpuNanos() - startNanos) / (double) count, Math::min);
    }

    private void get(ColumnFamily<String, Long, Long> family, long column) {
        Optional<Long> found = family.get(ROW, column);
        if (!found.equals(isLeft(column) ? Optional.of(column) : Optional.empty())) {
            throw new WrongAnswerException("after " + pattern + " deletions, column " + column + " is " + found);
        }
    }

    private void slice(ColumnFamily<String, Long, Long> family, long first) {
        List<Column<Long, Long>> found = family.slice(ROW, Slice.from(first).andBefore(first + SLICE_COLUMNS))
                .list();
        int left = 0;
        for (long column = first; column < first + SLICE_COLUMNS; column++) {
            if (isLeft(column) && left++ < found.size()) {
                Noise.checkKey(found.get(left - 1).value(), column);
            }
        }
        WrongAnswerException.checkCount(found.size(), left, "a slice");
    }

    /** These operations never wait, and unlike the clock this leaves out the turns of other threads. */
    private static long cpuNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    private boolean isLeft(long column) {
        return pattern.spares(column, ranges, columns);
    }
}
