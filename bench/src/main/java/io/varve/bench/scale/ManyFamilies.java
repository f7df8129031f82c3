package io.varve.bench.scale;

import static io.varve.bench.system.Markdown.number;

import io.varve.Metrics;
import io.varve.Options;
import io.varve.Varve;
import io.varve.bench.data.Shuffle;
import io.varve.bench.system.Threads;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Hundreds of families share a small budget, are all written at once, and no write blocks for good. */
final class ManyFamilies {
    private static final long BUDGET_BYTES = 32L << 20;
    private static final int ROWS_PER_FAMILY = 5_000;
    private static final int VALUE_BYTES = 100;
    private static final int WRITERS = 4;
    private static final Duration FOR_GOOD = Duration.ofMinutes(1);

    private final Varve db;
    private final List<NumberedRows> families;
    private long peakBytes;
    private long commits;
    private long progressNanos = System.nanoTime();

    private ManyFamilies(Varve db, int count) {
        this.db = db;
        families = IntStream.range(0, count)
                .mapToObj(i -> NumberedRows.open(db, i))
                .toList();
    }

    static void run(Path folder, int count, Report report) {
        Options options = Options.defaults().memoryBytes(BUDGET_BYTES);
        try (Varve db = Varve.open(folder, options)) {
            var store = new ManyFamilies(db, count);
            report.timed("write " + (long) count * ROWS_PER_FAMILY + " cells", () -> store.load(report));
        }
        try (Varve db = Varve.open(folder, options)) {
            var store = new ManyFamilies(db, count);
            var noise = new Noise(VALUE_BYTES);
            report.timed(
                    "verify after a restart",
                    () -> store.families.forEach(each -> each.verify(ROWS_PER_FAMILY, noise)));
        }
    }

    private void load(Report report) {
        progressNanos = System.nanoTime();
        long longestNanos = Collections.max(Sampling.during(Threads.start(WRITERS, this::write), this::watch));
        Metrics metrics = db.metrics();
        report.print(metrics.flushes() + " flushes, " + metrics.runs() + " runs, " + metrics.memoryStalls()
                + " stalls for memory and " + metrics.compactionStalls() + " for compaction");
        report.check(
                longestNanos < FOR_GOOD.toNanos(),
                "no write blocks for good; the longest took " + number((double) longestNanos / 1e6) + " ms");
        report.check(
                peakBytes <= BUDGET_BYTES,
                "memtables and cache stay within 32 MiB; their peak was " + number((double) peakBytes / (1 << 20)));
    }

    /** Returns how long its slowest write took. */
    private long write(int writer) {
        var noise = new Noise(VALUE_BYTES);
        long cells = (long) families.size() * ROWS_PER_FAMILY;
        var order = new Shuffle(cells, 1);
        long longestNanos = 0;
        for (long i = writer; i < cells; i += WRITERS) {
            long cell = order.at(i);
            long start = System.nanoTime();
            families.get((int) (cell / ROWS_PER_FAMILY)).put(cell % ROWS_PER_FAMILY, noise);
            longestNanos = Math.max(longestNanos, System.nanoTime() - start);
        }
        return longestNanos;
    }

    private void watch() {
        Metrics metrics = db.metrics();
        peakBytes = Math.max(peakBytes, metrics.memtableBytes() + metrics.cacheBytes());
        if (metrics.commits() > commits) {
            commits = metrics.commits();
            progressNanos = System.nanoTime();
        } else if (System.nanoTime() - progressNanos > FOR_GOOD.toNanos()) {
            throw new IllegalStateException("writes are blocked: none has returned for a minute, after " + commits);
        }
    }
}
