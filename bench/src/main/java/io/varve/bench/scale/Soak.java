package io.varve.bench.scale;

import static io.varve.bench.system.Markdown.number;

import io.varve.ColumnFamily;
import io.varve.FamilyOptions;
import io.varve.Metrics;
import io.varve.Options;
import io.varve.Type;
import io.varve.Varve;
import io.varve.bench.system.Markdown;
import io.varve.bench.system.Usage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/** Under a steady load, memory, disk, descriptors and latency in the last quarter match those in the second. */
final class Soak {
    private static final long BUDGET_BYTES = 64L << 20;
    private static final int OPERATIONS_PER_MILLI = 40;
    private static final int SAMPLES = 1200;
    private static final int SAMPLES_PER_LINE = 60;
    private static final double MIN_PACE = 0.95;

    private final Churn churn;
    private final Report report;
    private final List<Gauge> gauges;

    private Soak(Churn churn, Path folder, Report report) {
        this.churn = churn;
        this.report = report;
        double heapMegabytes = (double) Runtime.getRuntime().totalMemory() / 1e6;
        gauges = List.of(
                new Gauge("Anonymous memory, MB", true, Usage::anonymousMegabytes),
                new Gauge("Of that outside the heap, MB", false, () -> Usage.anonymousMegabytes() - heapMegabytes),
                new Gauge("Mapped files, MB", false, Usage::mappedMegabytes),
                new Gauge("Disk, MB", true, () -> Usage.diskMegabytes(folder)),
                new Gauge("Descriptors", true, Usage::descriptors),
                latency("Get p50, us", churn.readNanos, 50),
                latency("Get p99, us", churn.readNanos, 99),
                latency("Write p50, us", churn.writeNanos, 50),
                latency("Write p99, us", churn.writeNanos, 99));
    }

    static void run(Path folder, int megabytes, Duration length, Report report) {
        Duration ttlAndGrace = Duration.ofMillis(Math.max(1, length.toMillis() / 40));
        try (Varve db = Varve.open(folder, Options.defaults().memoryBytes(BUDGET_BYTES))) {
            ColumnFamily<Long, Long, byte[]> family = db.keyspace("scale")
                    .family(
                            "Soak",
                            Type.LONG,
                            Type.LONG,
                            Type.BYTES,
                            FamilyOptions.defaults().gcGrace(ttlAndGrace));
            var churn = new Churn(family, megabytes * (1_000_000 / Churn.VALUE_BYTES / Churn.COLUMNS), ttlAndGrace);
            report.timed("fill the key space", churn::fill);
            var soak = new Soak(churn, folder, report);
            double pace = soak.pace(length);
            soak.judge();
            report.check(
                    pace >= MIN_PACE,
                    "the store kept up, at " + number(pace * OPERATIONS_PER_MILLI * 1000) + " operations a second");
            Metrics metrics = db.metrics();
            report.print(metrics.flushes() + " flushes, " + metrics.purges() + " purges, " + metrics.runs() + " runs, "
                    + churn.verifyAll() + " live cells, all verified");
        }
    }

    /** Does each millisecond's work when it is due, and returns the planned time over the time taken. */
    private double pace(Duration length) {
        List<String> titles = new ArrayList<>(List.of("Minute"));
        gauges.forEach(gauge -> titles.add(gauge.name));
        report.print("\n" + Markdown.header(0, titles));
        long start = System.nanoTime();
        long milli = 0;
        for (int sample = 1; sample <= SAMPLES; sample++) {
            churn.readNanos.reset();
            churn.writeNanos.reset();
            for (; milli < length.toMillis() * sample / SAMPLES; milli++) {
                LockSupport.parkNanos(start + milli * 1_000_000 - System.nanoTime());
                for (int i = 0; i < OPERATIONS_PER_MILLI; i++) {
                    churn.step();
                }
            }
            List<String> line = new ArrayList<>(List.of(number((double) milli / 60_000)));
            for (Gauge gauge : gauges) {
                line.add(number(gauge.sample((double) sample / SAMPLES)));
            }
            if (sample % SAMPLES_PER_LINE == 0) {
                report.print(Markdown.row(line));
            }
        }
        return (double) length.toNanos() / (double) (System.nanoTime() - start);
    }

    private void judge() {
        report.print("\n" + Markdown.header(1, List.of("Mean", "Second quarter", "Last quarter", "Change, %")));
        for (Gauge gauge : gauges) {
            report.print(Markdown.row(
                    List.of(gauge.name, number(gauge.early()), number(gauge.late()), number(100 * gauge.change()))));
        }
        report.print("");
        gauges.stream()
                .filter(gauge -> gauge.judged)
                .forEach(gauge -> report.check(gauge.isSteady(), gauge.name + ": within 20%"));
    }

    private static Gauge latency(String name, Histogram nanos, double percentile) {
        return new Gauge(name, true, () -> (double) nanos.getValueAtPercentile(percentile) / 1e3);
    }
}
