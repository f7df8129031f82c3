package io.varve.crash;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.varve.ColumnFamily;
import io.varve.Durability;
import io.varve.FamilyOptions;
import io.varve.Options;
import io.varve.Seams;
import io.varve.Type;
import io.varve.Varve;
import io.varve.error.StorageException;
import io.varve.testkit.DiskOperation.Verb;
import io.varve.testkit.SimulatedDisk;
import io.varve.testkit.SimulatedScheduler;
import io.varve.testkit.TestClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** A tiny store for a history written by hand. Its families have no grace period, and are compacted only on request. */
final class Rig implements AutoCloseable {
    static final Path ROOT = Path.of("/store");
    static final String ROW = "row";
    private static final int CUTS = 16;

    final SimulatedDisk disk;
    final TestClock clock;
    final SimulatedScheduler scheduler = new SimulatedScheduler(1);
    final Varve db;

    Rig() {
        this(new SimulatedDisk(), new TestClock());
    }

    Rig(SimulatedDisk disk, TestClock clock) {
        this(ROOT, disk, clock);
    }

    Rig(Path root, SimulatedDisk disk, TestClock clock) {
        this.disk = disk;
        this.clock = clock;
        db = Seams.open(root, Options.defaults().clock(clock), disk, scheduler, Seams.TINY);
    }

    ColumnFamily<String, String, String> family(String name) {
        FamilyOptions options = FamilyOptions.defaults().gcGrace(Duration.ZERO).compactionThresholds(64, 64);
        return db.keyspace("app").family(name, Type.UTF8, Type.UTF8, Type.UTF8, options);
    }

    void put(String family, String name, String value) {
        family(family).put(ROW, name, value);
    }

    void putSynced(String family, String name, String value) {
        db.batch()
                .durability(Durability.SYNC)
                .put(family(family), ROW, name, value)
                .commit();
    }

    /** Each cell of the row, as {@code name=value}. */
    List<String> cells(String family) {
        return family(family).row(ROW).list().stream()
                .map(column -> column.name() + "=" + column.value())
                .toList();
    }

    List<Path> files(String suffix) {
        return disk.files().stream()
                .filter(file -> file.toString().endsWith(suffix))
                .toList();
    }

    Rig afterKill() {
        return new Rig(disk.afterKill(), clock);
    }

    /** Recovers from many different power cuts at this moment. */
    void afterAnyPowerCut(Consumer<Rig> check) {
        for (int seed = 0; seed < CUTS; seed++) {
            try (var recovered = new Rig(disk.afterPowerCut(new Random(seed)), clock)) {
                check.accept(recovered);
            }
        }
    }

    /** Recovers from power cuts before each disk operation of some work, and after the last. */
    void afterAnyPowerCutDuring(Runnable work, Consumer<Rig> check) {
        var random = new Random(1);
        List<SimulatedDisk> images = new ArrayList<>();
        disk.setListener(operation -> {
            for (int i = 0; i < 4; i++) {
                images.add(disk.afterPowerCut(random));
            }
        });
        work.run();
        disk.setListener(operation -> {});
        for (SimulatedDisk image : images) {
            try (var recovered = new Rig(image, clock)) {
                check.accept(recovered);
            }
        }
        afterAnyPowerCut(check);
    }

    /** Acts just before the next such operation. */
    void once(Verb verb, String suffix, Runnable action) {
        before(verb, suffix, path -> {
            disk.setListener(later -> {});
            action.run();
        });
    }

    void failOnce(Verb verb, String suffix) {
        before(verb, suffix, path -> {
            disk.setListener(later -> {});
            throw deviceFailure(path);
        });
    }

    void failAlways(Verb verb, String suffix) {
        before(verb, suffix, path -> {
            throw deviceFailure(path);
        });
    }

    static StorageException deviceFailure(Path path) {
        return new StorageException("cannot use " + path + ": Input/output error", null);
    }

    /** Inverts the first byte of a value where the log holds it. */
    void damageInLog(SimulatedDisk image, String value) {
        for (Path file : files(".log")) {
            int at = new String(image.readBytes(file), ISO_8859_1).indexOf(value);
            if (at >= 0) {
                image.flipByte(file, at);
                return;
            }
        }
        throw new AssertionError("the log does not hold " + value);
    }

    @Override
    public void close() {
        db.close();
    }

    private void before(Verb verb, String suffix, Consumer<Path> action) {
        disk.setListener(operation -> {
            if (operation.verb() == verb && operation.path().toString().endsWith(suffix)) {
                action.accept(operation.path());
            }
        });
    }
}
