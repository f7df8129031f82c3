package io.varve.crash;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Change;
import io.varve.ColumnFamily;
import io.varve.Durability;
import io.varve.Options;
import io.varve.Type;
import io.varve.Varve;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Kills one {@link Victim} after another on the same store. It checks the store read-only, so that each victim has to
 * recover from the death of the last. With an even seed the store is first one of format 1, whose cells must all stay.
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

    /** By thread, the last batch that the feed has shown. */
    private final long[] followed = new long[Victim.THREADS];

    private final Model inherited;
    private byte[] position;
    private long startUpNanos = TimeUnit.MILLISECONDS.toNanos(600);
    private int kills;
    private int killsBeforeWriting;
    private int killsInUpgrade;
    private long mostRuns;

    Killer(Path folder, long seed) throws IOException {
        store = folder.resolve("store");
        errors = folder.resolve("errors.txt");
        random = new Random(new Random(seed).nextLong());
        if (seed % 2 == 0) {
            Format1Image image = Format1Image.load(1 + (int) (seed / 2 % Format1Image.COUNT));
            image.copyTo(store);
            inherited = image.model();
        } else {
            inherited = Model.EMPTY;
        }
        for (int thread = 0; thread < Victim.THREADS; thread++) {
            expected.add(Stream.<NavigableMap<Integer, String>>generate(TreeMap::new)
                    .limit(Victim.FAMILIES.size())
                    .toList());
        }
    }

    /** The modes take turns, and every third victim is meant to die while it recovers. So are the first few of an upgrade. */
    void killOne() throws IOException, InterruptedException {
        Process victim = start(kills % 2 == 0 ? Durability.PERIODIC : Durability.SYNC);
        boolean upgrading = !inherited.equals(Model.EMPTY) && batches() == 0;
        int batches = 0;
        try (BufferedReader lines = victim.inputReader(US_ASCII)) {
            if (Victim.OPENING.equals(lines.readLine())) {
                long opening = System.nanoTime();
                if (kills % 3 == 2 || (upgrading && kills < 3)) {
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
        killsInUpgrade += upgrading && batches == 0 ? 1 : 0;
        check();
    }

    int kills() {
        return kills;
    }

    int killsBeforeWriting() {
        return killsBeforeWriting;
    }

    /** Those that came before the first write to a store of format 1 was acknowledged. */
    int killsInUpgrade() {
        return killsInUpgrade;
    }

    long batches() {
        return Arrays.stream(checked).sum();
    }

    /** The most runs that the store was seen to have. */
    long mostRuns() {
        return mostRuns;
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
            assertThat(Model.of(db))
                    .as("the cells of format 1 in %s", store)
                    .isEqualTo(inherited.liveAt(db.now().toEpochMilli()));
            for (int thread = 0; thread < Victim.THREADS; thread++) {
                check(thread, db);
            }
            family(db, Victim.FOLLOWED).ifPresent(this::follow);
            assertThat(followed).as("the last batches in the feed of %s", store).isEqualTo(checked);
        }
    }

    /** It goes on from where it was after the last kill. */
    private void follow(ColumnFamily<Integer, Integer, String> family) {
        try (var changes = position == null ? family.changes() : family.changes(position)) {
            for (var next = changes.poll(Duration.ZERO); next.isPresent(); next = changes.poll(Duration.ZERO)) {
                Change<Integer, Integer, String> change = next.get();
                if (change.kind() == Change.Kind.PUT && change.name() == Victim.LAST_BATCH) {
                    assertThat(Long.parseLong(change.value()))
                            .as("a batch in the feed of %s", store)
                            .isEqualTo(++followed[change.row()]);
                }
            }
            position = changes.position();
        }
    }

    /** Empty if the victims have died before they made it. */
    private static Optional<ColumnFamily<Integer, Integer, String>> family(Varve db, String name) {
        boolean exists =
                db.keyspaces().contains("app") && db.keyspace("app").find(name).isPresent();
        return exists ? Optional.of(db.keyspace("app").family(name, Type.INT, Type.INT, Type.UTF8)) : Optional.empty();
    }

    private void check(int thread, Varve db) {
        List<Map<Integer, String>> shown = new ArrayList<>();
        for (String name : Victim.FAMILIES) {
            Map<Integer, String> row = new TreeMap<>();
            family(db, name)
                    .ifPresent(family ->
                            family.row(thread).list().forEach(column -> row.put(column.name(), column.value())));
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
