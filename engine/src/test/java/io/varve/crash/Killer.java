package io.varve.crash;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.varve.ColumnFamily;
import io.varve.Durability;
import io.varve.Options;
import io.varve.Type;
import io.varve.Varve;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Kills one {@link Victim} after another on the same store. It checks the store read-only, so that each victim has to
 * recover from the death of the last.
 */
final class Killer {
    private static final int MAX_BATCHES_PER_LIFE = 600;
    private static final int VICTIM_FAILED = 2;

    private final Path store;
    private final Path errors;
    private final Random random;

    /** By thread. */
    private final long[] checked = new long[Victim.THREADS];

    private final long[] acknowledged = new long[Victim.THREADS];

    /** By thread, then family. */
    private final List<List<NavigableMap<Integer, String>>> expected = new ArrayList<>();

    private long startUpNanos = 1;
    private int kills;
    private int killsBeforeWriting;
    private long mostRuns;

    Killer(Path folder, long seed) {
        store = folder.resolve("store");
        errors = folder.resolve("errors.txt");
        random = new Random(seed);
        for (int thread = 0; thread < Victim.THREADS; thread++) {
            expected.add(Stream.<NavigableMap<Integer, String>>generate(TreeMap::new)
                    .limit(Victim.FAMILIES.size())
                    .toList());
        }
    }

    /** The modes take turns, and every third victim is meant to die while it recovers. */
    void killOne() throws IOException, InterruptedException {
        Process victim = start(kills % 2 == 0 ? Durability.PERIODIC : Durability.SYNC);
        int batches = 0;
        try (BufferedReader lines = victim.inputReader(US_ASCII)) {
            if (Victim.OPENING.equals(lines.readLine())) {
                long opening = System.nanoTime();
                if (kills % 3 == 2) {
                    TimeUnit.NANOSECONDS.sleep(random.nextLong(startUpNanos));
                } else {
                    batches += note(lines, 1);
                    startUpNanos = System.nanoTime() - opening;
                    batches += note(lines, random.nextInt(MAX_BATCHES_PER_LIFE));
                    TimeUnit.MICROSECONDS.sleep(random.nextInt(3000));
                }
            }
            boolean alive = victim.isAlive();
            victim.toHandle().destroyForcibly(); // Unlike the process's own method, this leaves its output readable.
            batches += note(lines, Integer.MAX_VALUE);
            if (victim.waitFor() == VICTIM_FAILED || !alive) {
                throw new AssertionError("the writer on " + store + " failed by itself: " + Files.readString(errors));
            }
        } finally {
            victim.destroyForcibly().waitFor();
        }
        kills++;
        killsBeforeWriting += batches == 0 ? 1 : 0;
        check();
    }

    int kills() {
        return kills;
    }

    long batches() {
        return Arrays.stream(checked).sum();
    }

    /** The most runs that the store was seen to have. */
    long mostRuns() {
        return mostRuns;
    }

    @Override
    public String toString() {
        return kills + " real kills passed, " + killsBeforeWriting + " of them between the start of recovery and the"
                + " first write, over " + batches() + " batches.";
    }

    private Process start(Durability durability) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx64m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        // A killed JVM cannot remove the native library that LZ4 unpacks.
                        "-Djava.io.tmpdir=" + store.getParent(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Victim.class.getName(),
                        store.toString(),
                        durability.name())
                .redirectError(errors.toFile())
                .start();
    }

    /** Reads up to so many acknowledgements, and returns how many there were. */
    private int note(BufferedReader lines, int most) throws IOException {
        int count = 0;
        for (String line; count < most && (line = lines.readLine()) != null; count++) {
            int space = line.indexOf(' ');
            acknowledged[Integer.parseInt(line.substring(0, space))] = Long.parseLong(line.substring(space + 1));
        }
        return count;
    }

    private void check() {
        try (Varve db = Varve.open(store, Options.defaults().readOnly(true))) {
            mostRuns = Math.max(mostRuns, db.metrics().runs());
            for (int thread = 0; thread < Victim.THREADS; thread++) {
                check(thread, db);
            }
        }
    }

    private void check(int thread, Varve db) {
        List<Map<Integer, String>> shown = new ArrayList<>();
        for (String name : Victim.FAMILIES) {
            ColumnFamily<Integer, Integer, String> family =
                    db.keyspace("app").family(name, Type.INT, Type.INT, Type.UTF8);
            Map<Integer, String> row = new TreeMap<>();
            family.row(thread).list().forEach(column -> row.put(column.name(), column.value()));
            shown.add(row);
        }
        String place = "after kill " + kills + " on " + store + ", thread " + thread;
        long last = Long.parseLong(shown.get(0).getOrDefault(Victim.LAST_BATCH, "0"));
        long vouched = Math.max(checked[thread], acknowledged[thread]);
        if (last != vouched && last != vouched + 1) {
            throw new AssertionError(place + " is at batch " + last + ", and " + vouched + " was acknowledged");
        }
        while (checked[thread] < last) {
            for (Victim.Operation operation : Victim.batch(thread, ++checked[thread])) {
                NavigableMap<Integer, String> row = expected.get(thread).get(operation.family());
                row.subMap(operation.first(), true, operation.last(), true).clear();
                if (operation.value() != null) {
                    row.put(operation.first(), operation.value());
                }
            }
        }
        if (!shown.equals(expected.get(thread))) {
            throw new AssertionError(place + " has " + shown + "\nand not " + expected.get(thread));
        }
    }
}
