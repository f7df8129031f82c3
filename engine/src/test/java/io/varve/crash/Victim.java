package io.varve.crash;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.varve.Batch;
import io.varve.ColumnFamily;
import io.varve.Compression;
import io.varve.Durability;
import io.varve.FamilyOptions;
import io.varve.Options;
import io.varve.Seams;
import io.varve.Slice;
import io.varve.Type;
import io.varve.Varve;
import io.varve.core.internal.system.LocalDisk;
import io.varve.core.internal.system.ThreadScheduler;
import io.varve.engine.internal.env.Sizes;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A process that writes until it is killed. Each thread owns one row in every family, and its batches follow from
 * their numbers, so the number of its last batch says exactly what its rows must hold. Some batches are transactions, and
 * some are too large for the log. The second family has zstd, and the third a feed.
 */
final class Victim {
    static final int THREADS = 3;
    static final List<String> FAMILIES = List.of("a", "b", "c");
    static final String FOLLOWED = "c";
    static final String OPENING = "opening";

    /** The column, in every family, that holds the number of the thread's last batch. */
    static final int LAST_BATCH = -1;

    private static final int NAMES = 200;
    private static final Sizes SMALL =
            new Sizes(320 << 10, 256 << 10, 64 << 10, 48 << 10, 512, 8 << 10, 8 << 10, 32 << 10, 256 << 10);
    private static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out);

    /** Without a value, it deletes the names from first to last. If that is all of them, it deletes a range of rows. */
    record Operation(int family, int first, int last, String value) {}

    private Victim() {}

    /** Takes the store's directory and its durability. It prints each thread and batch once that is acknowledged. */
    public static void main(String[] args) throws IOException {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> die(failure));
        Options options =
                Options.defaults().durability(Durability.valueOf(args[1])).onFailure(Victim::die);
        say(OPENING);
        Varve db = Seams.open(Path.of(args[0]), options, new LocalDisk(), new ThreadScheduler(1), SMALL);
        FamilyOptions eager = FamilyOptions.defaults().gcGrace(Duration.ZERO).compactionThresholds(2, 8);
        List<ColumnFamily<Integer, Integer, String>> families = new ArrayList<>();
        List<FamilyOptions> settings =
                List.of(eager, eager.compression(Compression.ZSTD), eager.keepChanges(Duration.ofDays(1)));
        for (String name : FAMILIES) {
            families.add(db.keyspace("app").family(name, Type.INT, Type.INT, Type.UTF8, settings.get(families.size())));
        }
        for (int thread = 0; thread < THREADS; thread++) {
            int row = thread;
            new Thread(() -> write(db, families, row)).start();
        }
        // Ends with its parent, should that die first.
        Runtime.getRuntime().halt(System.in.read());
    }

    static List<Operation> batch(int thread, long number) {
        var random = new SplittableRandom(number * THREADS + thread);
        List<Operation> operations = new ArrayList<>();
        for (int family = 0; family < FAMILIES.size(); family++) {
            if (random.nextInt(150) == 0) {
                operations.add(new Operation(family, LAST_BATCH, Integer.MAX_VALUE, null));
            }
            if (random.nextInt(4) == 0) { // A group.
                for (int first = random.nextInt(NAMES - 5), name = first; name < first + 5; name++) {
                    operations.add(new Operation(family, name, name, Long.toString(number + name)));
                }
            }
            if (random.nextInt(150) == 0) { // The batch spills here.
                int name = random.nextInt(NAMES);
                operations.add(new Operation(family, name, name, "x".repeat(SMALL.batchBytes())));
                operations.add(new Operation(family, name, name, null));
            }
            for (int left = random.nextInt(1 + 2 * family); left >= 0; left--) {
                int name = random.nextInt(NAMES);
                operations.add(
                        switch (random.nextInt(12)) {
                            case 0, 1 -> new Operation(family, name, name, null);
                            case 2 -> new Operation(family, name, name + random.nextInt(10), null);
                            default -> new Operation(family, name, name, number + "x".repeat(random.nextInt(80)));
                        });
            }
            operations.add(new Operation(family, LAST_BATCH, LAST_BATCH, Long.toString(number)));
        }
        return operations;
    }

    private static void write(Varve db, List<ColumnFamily<Integer, Integer, String>> families, int row) {
        long last = Long.parseLong(families.get(0).get(row, LAST_BATCH).orElse("0"));
        for (long number = last + 1; ; number++) {
            if (number % 5 == 0) {
                db.transact(tx -> {
                    long read = Long.parseLong(
                            tx.get(families.get(0), row, LAST_BATCH).orElseThrow());
                    return fill(tx.batch(), families, row, read + 1);
                });
            } else {
                fill(db.batch(), families, row, number).commit();
            }
            say(row + " " + number);
        }
    }

    private static Batch fill(
            Batch batch, List<ColumnFamily<Integer, Integer, String>> families, int row, long number) {
        for (Operation operation : batch(row, number)) {
            ColumnFamily<Integer, Integer, String> family = families.get(operation.family);
            if (operation.value != null) {
                batch.put(family, row, operation.first, operation.value);
            } else if (operation.first == operation.last) {
                batch.delete(family, row, operation.first);
            } else if (operation.first == LAST_BATCH) {
                batch.deleteRows(family, Slice.between(row, row));
            } else {
                batch.deleteSlice(family, row, Slice.between(operation.first, operation.last));
            }
        }
        return batch;
    }

    /** One unbuffered write, so that a kill can neither lose a line nor cut it. */
    private static void say(String line) {
        try {
            OUT.write((line + "\n").getBytes(US_ASCII));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @SuppressWarnings("CatchAndPrintStackTrace")
    private static void die(Throwable failure) {
        failure.printStackTrace();
        Runtime.getRuntime().halt(2);
    }
}
