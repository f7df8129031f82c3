package io.varve.cli.internal.tools;

import io.varve.Batch;
import io.varve.ColumnFamily;
import io.varve.FamilyStats;
import io.varve.Options;
import io.varve.Type;
import io.varve.Varve;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Output;
import io.varve.cli.internal.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.file.PathUtils;

/** The life of a cell, told in steps. After each, the figures are read from the store. */
public final class Demo {
    private static final int SENSORS = 1000;
    private static final int READINGS = 200;
    private static final int OVERWRITTEN = 500;
    private static final int DELETED = 400;
    private static final int EXPIRING = 300;

    /**
     * One cell is followed in a sensor that is deleted, one in a sensor that expires and one in a sensor that stays.
     */
    private static final int[] FOLLOWED = {0, DELETED, SENSORS - 1};

    private final Output out;
    private final SkippingClock clock = new SkippingClock();
    private final SplittableRandom random = new SplittableRandom(1);
    private int step;

    private Demo(Output out) {
        this.out = out;
    }

    public static void run(Output out) {
        try {
            Path directory = Files.createTempDirectory("varve-demo");
            try {
                new Demo(out).tell(directory);
            } finally {
                PathUtils.deleteDirectory(directory);
            }
        } catch (IOException e) {
            throw new Failure("the demo needs a temporary folder, and cannot use " + e.getMessage());
        }
    }

    private void tell(Path directory) {
        out.line("The life of a cell. A row is a sensor, a column is a minute, and a value is a temperature.");
        out.line("Every figure is read from a store in " + directory + ", which is removed at the end.");
        Options options = Options.defaults().clock(clock.withZone(ZoneOffset.UTC));
        try (Varve db = Varve.open(directory, options)) {
            beforeRestart(db, readings(db));
        }
        try (Varve db = Varve.open(directory, options)) {
            afterRestart(readings(db));
        }
    }

    private void beforeRestart(Varve db, ColumnFamily<String, Integer, Double> readings) {
        write(db, readings, 0, SENSORS, Duration.ZERO);
        show(
                readings,
                "Load",
                Text.number(SENSORS) + " sensors report " + READINGS
                        + " readings each. A write goes to the commit log and the memtable.");

        readings.flush();
        show(readings, "Flush", "The memtable becomes a run: sorted, compressed files that never change.");

        write(db, readings, 0, OVERWRITTEN, Duration.ZERO);
        show(
                readings,
                "Overwrite",
                OVERWRITTEN + " sensors are corrected. Both values are stored, and the newer wins.");

        for (int sensor = 0; sensor < DELETED; sensor++) {
            readings.deleteRow(name(sensor));
        }
        show(
                readings,
                "Delete",
                DELETED + " sensors are retired. One tombstone hides each row, but frees nothing yet.");

        write(db, readings, DELETED, DELETED + EXPIRING, Duration.ofHours(1));
        clock.skip(Duration.ofHours(2));
        show(readings, "Expire", EXPIRING + " sensors are rewritten to live for an hour, and the clock skips two.");
    }

    private void afterRestart(ColumnFamily<String, Integer, Double> readings) {
        show(readings, "Restart", "The store is closed, which flushes it, and opened again. Reads are the same.");
        long before = Stats.sum(readings.stats(), FamilyStats.Run::sizeBytes);

        readings.compact();
        show(readings, "Compact", "The runs are merged. Hidden values go; tombstones stay, to hide late writes.");

        Duration grace = readings.options().gcGrace();
        clock.skip(grace.plusDays(1));
        readings.compact();
        show(
                readings,
                "Purge",
                "The grace period of " + grace.toDays() + " days passes, and compaction drops the tombstones.");

        long after = Stats.sum(readings.stats(), FamilyStats.Run::sizeBytes);
        out.line("");
        out.line("Space returned: " + Text.size(before - after) + " of " + Text.size(before) + " ("
                + 100 * (before - after) / before + "%).");
    }

    private void write(Varve db, ColumnFamily<String, Integer, Double> readings, int from, int to, Duration ttl) {
        for (int sensor = from; sensor < to; sensor++) {
            Batch batch = db.batch().ttl(ttl);
            String row = name(sensor);
            for (int minute = 0; minute < READINGS; minute++) {
                batch.put(readings, row, minute, random.nextInt(100, 300) / 10.0);
            }
            batch.commit();
        }
    }

    private void show(ColumnFamily<String, Integer, Double> readings, String title, String story) {
        FamilyStats stats = readings.stats();
        var followed = new StringBuilder();
        for (int sensor : FOLLOWED) {
            String value = readings.get(name(sensor), 0).map(Object::toString).orElse("gone");
            followed.append(", ").append(name(sensor)).append(' ').append(value);
        }
        step++;
        out.line("");
        out.line(step + ". " + title + ". " + story);
        out.line("   reads     " + Text.count(readings.rows().count(), "live cell") + "; at minute 0" + followed);
        out.line("   memtable  " + contents(stats.memtableCells(), stats.memtableTombstones()));
        out.line("   on disk   "
                + contents(Stats.sum(stats, FamilyStats.Run::cells), Stats.sum(stats, FamilyStats.Run::tombstones))
                + " in " + Text.count(stats.runs().size(), "run") + ", "
                + Text.size(Stats.sum(stats, FamilyStats.Run::sizeBytes)));
        out.flush();
    }

    private static String contents(long cells, long tombstones) {
        return Text.count(cells, "cell") + " and " + Text.count(tombstones, "tombstone");
    }

    private static ColumnFamily<String, Integer, Double> readings(Varve db) {
        return db.keyspace("demo").family("Readings", Type.UTF8, Type.INT, Type.DOUBLE);
    }

    private static String name(int sensor) {
        return String.format(Locale.ROOT, "sensor-%03d", sensor);
    }

    /** The system's clock, plus the time that the story has skipped. */
    private static final class SkippingClock implements InstantSource {
        private final AtomicLong skippedMillis = new AtomicLong();

        void skip(Duration time) {
            skippedMillis.addAndGet(time.toMillis());
        }

        @Override
        public Instant instant() {
            return Instant.now().plusMillis(skippedMillis.get());
        }
    }
}
