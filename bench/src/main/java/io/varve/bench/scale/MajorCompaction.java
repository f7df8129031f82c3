package io.varve.bench.scale;

import static io.varve.bench.system.Markdown.number;

import io.varve.FamilyStats;
import io.varve.Varve;
import io.varve.bench.data.Shuffle;
import io.varve.bench.system.Threads;
import io.varve.bench.system.Usage;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** A major compaction of overlapping runs, of which nothing can be dropped or compressed, needs little spare disk. */
final class MajorCompaction {
    private static final int VALUE_BYTES = 1000;
    private static final double MAX_GROWTH_PERCENT = 25;

    private MajorCompaction() {}

    static void run(Path folder, int megabytes, Report report) {
        long rows = megabytes * 1_000_000L / VALUE_BYTES;
        var noise = new Noise(VALUE_BYTES);
        try (Varve db = Varve.open(folder)) {
            NumberedRows table = NumberedRows.open(db, 0);
            // In scattered order, so every run spans all keys. They are the runs that size-tiered compaction leaves.
            report.timed("load and settle", () -> {
                var order = new Shuffle(rows, 1);
                for (long i = 0; i < rows; i++) {
                    table.put(order.at(i), noise);
                }
                table.family().flush();
                db.awaitCompactions();
            });
            List<FamilyStats.Run> runs = table.family().stats().runs();
            report.check(
                    runs.size() > 1,
                    "there are runs to merge, of "
                            + runs.stream()
                                    .map(run -> run.sizeBytes() / 1_000_000)
                                    .toList() + " MB");
            report.timed("compact", () -> compact(table, folder, report));
            report.check(db.metrics().runs() == 1, "one run is left");
            report.timed("verify", () -> table.verify(rows, noise));
        }
    }

    private static void compact(NumberedRows table, Path folder, Report report) {
        double before = Usage.diskMegabytes(folder);
        var sizes = new DoubleSummaryStatistics();
        Sampling.during(
                Threads.start(1, thread -> {
                    table.family().compact();
                    return true;
                }),
                () -> sizes.accept(Usage.diskMegabytes(folder)));
        double growthPercent = 100 * (sizes.getMax() / before - 1);
        report.print("the folder: " + number(before) + " MB before, " + number(sizes.getMax()) + " at the peak of "
                + sizes.getCount() + " samples, " + number(Usage.diskMegabytes(folder)) + " after");
        report.check(
                growthPercent <= MAX_GROWTH_PERCENT,
                "the peak is at most 25% more disk; it was " + number(growthPercent) + "%");
    }
}
