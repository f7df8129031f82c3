package io.varve.commitlog.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.varve.error.CorruptFileException;
import io.varve.error.StorageException;
import io.varve.testkit.DiskOperation;
import io.varve.testkit.SimulatedDisk;
import io.varve.testkit.SimulatedScheduler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A log on a simulated disk, with a field for its manifest. Payloads are text, one byte to a character. */
final class Rig {
    static final Path DIRECTORY = Path.of("/");
    static final int SEGMENT_BYTES = 1024;

    /** What a restart would find. */
    record Image(SimulatedDisk disk, LogExtent extent) {
        LogReplay reader() {
            return new LogReplay(disk, DIRECTORY, extent);
        }

        List<String> replay() {
            List<String> records = new ArrayList<>();
            reader().replay((sequence, bytes, offset, length) -> records.add(text(bytes, offset, length)));
            return records;
        }

        Salvaged salvage() {
            var found = new Salvaged(new ArrayList<>(), new ArrayList<>());
            reader().salvage((sequence, bytes, offset, length) -> found.sequences.add(sequence), found.damage::add);
            return found;
        }

        Image powerCut(long seed) {
            return new Image(disk.afterPowerCut(new Random(seed)), extent);
        }

        /** Starts a new log as the engine does, once all of the old one is flushed. */
        Rig restart() {
            long last = reader().replay((sequence, bytes, offset, length) -> {});
            LogExtent empty = extent.drained(last);
            CommitLog.deleteOutside(disk, DIRECTORY, empty);
            return new Rig(disk, empty, SEGMENT_BYTES, SEGMENT_BYTES);
        }

        /** Where some text first occurs in a segment. */
        int find(long segment, String text) {
            return new String(disk.readBytes(file(segment)), ISO_8859_1).indexOf(text);
        }

        Image flip(long segment, int position) {
            disk.flipByte(file(segment), position);
            return this;
        }

        Image flip(long segment, String text) {
            return flip(segment, find(segment, text));
        }
    }

    record Salvaged(List<Long> sequences, List<CorruptFileException> damage) {}

    final SimulatedDisk disk;
    final SimulatedScheduler scheduler = new SimulatedScheduler(0);
    final CommitLog log;
    volatile LogExtent extent;
    volatile Consumer<LogExtent> beforeRegister = changed -> {};

    Rig() {
        this(SEGMENT_BYTES, SEGMENT_BYTES);
    }

    Rig(int minSegmentBytes, int maxSegmentBytes) {
        this(new SimulatedDisk(), LogExtent.NEW, minSegmentBytes, maxSegmentBytes);
    }

    Rig(SimulatedDisk disk, LogExtent empty, int minSegmentBytes, int maxSegmentBytes) {
        this.disk = disk;
        extent = empty;
        log = new CommitLog(disk, DIRECTORY, scheduler, empty, minSegmentBytes, maxSegmentBytes, changed -> {
            beforeRegister.accept(changed);
            extent = changed;
        });
    }

    static Path file(long segment) {
        return SegmentFiles.path(DIRECTORY, segment);
    }

    static String text(byte[] bytes, int offset, int length) {
        return new String(bytes, offset, length, ISO_8859_1);
    }

    /** A payload of which two fit a segment of the usual size, and three do not. */
    static String half(Object name) {
        return String.format("%-400s", "<" + name + ">");
    }

    static StorageException fault() {
        return new StorageException("injected fault", null);
    }

    long append(String payload) {
        return log.append(payload.getBytes(ISO_8859_1), payload.length());
    }

    /** Appends and syncs each payload in turn. */
    Rig commit(String... payloads) {
        for (String payload : payloads) {
            log.sync(append(payload));
        }
        return this;
    }

    /** Commits {@link #half} of each number from 1 on, so that segment n holds records 2n - 1 and 2n. */
    Rig commitHalves(int count) {
        for (int i = 0; i < count; i++) {
            commit(half(log.syncedSequence() + 1));
        }
        return this;
    }

    void failWhen(Predicate<DiskOperation> chosen) {
        disk.setListener(operation -> {
            if (chosen.test(operation)) {
                throw fault();
            }
        });
    }

    void heal() {
        disk.setListener(operation -> {});
        beforeRegister = changed -> {};
    }

    /** A list that gathers the operations from now on. */
    List<DiskOperation.Verb> watch() {
        List<DiskOperation.Verb> verbs = new ArrayList<>();
        disk.setListener(operation -> verbs.add(operation.verb()));
        return verbs;
    }

    Image kill() {
        return new Image(disk.afterKill(), extent);
    }

    Image powerCut(long seed) {
        return new Image(disk.afterPowerCut(new Random(seed)), extent);
    }
}
