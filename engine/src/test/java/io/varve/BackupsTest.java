package io.varve;

import static io.varve.SimulatedStore.ROOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.error.CorruptFileException;
import io.varve.error.InvalidInputException;
import io.varve.error.StorageException;
import io.varve.testkit.DiskOperation.Verb;
import io.varve.testkit.SimulatedDisk;
import io.varve.testkit.SimulatedScheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackupsTest {
    private static final Path SET = Path.of("/backups");
    private static final Path TARGET = Path.of("/restored");

    @AutoClose
    private final SimulatedStore store = new SimulatedStore();

    private final Backups backups = Seams.backups(SET, store.disk);
    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSecondBackupAddsOnlyWhatChangedThoughMuchIsUnflushed(boolean fromReader) {
        write(0, 300);
        store.family("f").flush();
        write(300, 600);
        List<String> first = contents(store.db);
        Backup older = create(fromReader);
        long bytesBefore = bytesIn(SET);
        write(450, 460);
        store.family("f").deleteSlice("row", Slice.between(290, 310));
        Backup newer = create(fromReader);

        assertThat(older.addedBytes()).isEqualTo(older.sizeBytes()).isGreaterThan(500_000);
        assertThat(bytesIn(SET) - bytesBefore).isBetween(newer.addedBytes(), 15_000L);
        assertThat(create(fromReader).addedBytes()).isZero();
        assertThat(backups.list()).hasSize(3).startsWith(older, newer);
        assertThat(restored(backups, older)).isEqualTo(first);
        assertThat(restored(backups, newer)).isEqualTo(contents(store.db));
    }

    @Test
    void manyBackupsBetweenTwoFlushesPileUpNoRuns() {
        for (int name = 0; name < 40; name++) {
            write(name, name + 1);
            Backup backup = backups.create(store.db);
            assertThat(restored(backups, backup)).isEqualTo(contents(store.db));
            backups.keepLast(1);
            assertThat(tablesIn(SET)).hasSizeLessThanOrEqualTo(16);
        }
    }

    @Test
    void aStoreAndItsRestoredCopyShareTheirPastAndKeepTheirOwnFutures() {
        write(0, 100);
        store.family("f").flush();
        backups.restore(backups.create(store.db), Path.of("/branch"));
        Map<Backup, List<String>> expected = new LinkedHashMap<>();
        for (Path directory : List.of(Path.of("/branch"), ROOT, Path.of("/branch"), ROOT)) {
            store.db.close();
            store.open(directory, Options.defaults());
            write(100, 102);
            expected.put(backups.create(store.db), contents(store.db));
        }

        expected.forEach((backup, contents) -> {
            assertThat(backup.addedBytes()).isLessThan(10_000);
            assertThat(restored(backups, backup)).isEqualTo(contents);
        });
    }

    @Test
    void aBackupOfAnUnwrittenCopyIsNotTakenForAnEarlierMomentOfItsSource() {
        write(0, 5);
        backups.restore(backups.create(store.db), Path.of("/copy"));
        try (Varve copy = openReader(Path.of("/copy"), store.disk)) {
            backups.create(copy);
        }
        write(5, 6);

        assertThat(restored(backups, backups.create(store.db))).isEqualTo(contents(store.db));
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void aDamagedSharedTableIsFoundIsNeverRestoredAndIsMendedByTheNextBackup(boolean flushed, boolean missing) {
        write(0, 5);
        if (flushed) {
            store.family("f").flush();
        }
        Backup first = backups.create(store.db);
        Backup second = backups.create(store.db);
        Path table = tablesIn(SET).get(0);
        if (missing) {
            store.disk.remove(table);
        } else {
            store.disk.flipByte(table, 30);
        }

        assertThat(backups.verify()).singleElement().asString().contains(table.toString(), "[1, 2]", "app.f");
        assertThat(backups.verify(second)).extracting(Damage::file).containsExactly(table);
        assertThatThrownBy(() -> backups.restore(first, TARGET))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining(table.toString());
        assertThat(store.disk.exists(TARGET)).isFalse();

        Backup third = backups.create(store.db);
        assertThat(third.addedBytes()).isEqualTo(third.sizeBytes());
        assertThat(backups.verify()).isEmpty();
        assertThat(restored(backups, first)).isEqualTo(contents(store.db));
    }

    @Test
    void aBackupWhoseOwnFileIsDamagedIsListedAndCostsNoOtherAnything() {
        write(0, 5);
        Backup first = backups.create(store.db);
        write(5, 6);
        backups.create(store.db);
        Path file = store.files(".backup").get(1);
        store.disk.flipByte(file, 20);

        Backup damaged = backups.list().get(1);
        assertThat(damaged.sizeBytes()).isZero();
        assertThat(backups.verify()).extracting(Damage::file).containsExactly(file);
        assertThatThrownBy(() -> backups.restore(damaged, TARGET)).isInstanceOf(CorruptFileException.class);
        assertThatThrownBy(() -> backups.keepLast(1)).isInstanceOf(CorruptFileException.class);
        Backup third = backups.create(store.db);
        backups.delete(damaged);
        assertThat(backups.list()).containsExactly(first, third);
        assertThat(backups.verify()).isEmpty();
    }

    @Test
    void aDamagedStoreOrAFullDiskAddsNoBackupAndLeavesNoGarbage() {
        write(0, 5);
        store.family("f").flush();
        backups.create(store.db);
        List<Path> before =
                store.disk.files().stream().filter(file -> file.startsWith(SET)).toList();

        write(5, 100);
        store.disk.setCapacity(store.disk.usedBytes() + 120_000);
        assertThatThrownBy(() -> backups.create(store.db)).isInstanceOf(StorageException.class);
        store.disk.setCapacity(SimulatedDisk.UNLIMITED);
        store.disk.flipByte(tablesIn(ROOT).get(0), 30);
        assertThatThrownBy(() -> backups.create(store.db)).isInstanceOf(CorruptFileException.class);

        assertThat(store.disk.files()).filteredOn(file -> file.startsWith(SET)).isEqualTo(before);
        assertThat(backups.verify()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {".part", "unfinished.backup"})
    void aBackupFailsIfItsDiskGarblesAFile(String suffix) {
        write(0, 5);
        store.disk.setListener(operation -> {
            if (operation.verb() == Verb.SYNC_FILE
                    && operation.path().toString().endsWith(suffix)) {
                store.disk.flipByte(operation.path(), 30);
            }
        });

        assertThatThrownBy(() -> backups.create(store.db)).isInstanceOf(CorruptFileException.class);
        assertThat(backups.list()).isEmpty();
    }

    @Test
    void pruningFreesTheTablesThatNoBackupNeeds() {
        write(0, 50);
        Backup old = backups.create(store.db);
        store.family("f").truncate();
        write(0, 1);
        Backup kept = backups.create(store.db);
        backups.keepLast(1);

        assertThat(backups.list()).containsExactly(kept);
        assertThat(tablesIn(SET)).hasSize(1);
        assertThat(restored(backups, kept)).isEqualTo(contents(store.db));
        assertThatThrownBy(() -> backups.restore(old, TARGET))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("has no backup 1");
    }

    @Test
    void aCrashInAnyStepSpoilsNoBackupAndLeavesNoHalfRestoredStore() {
        Map<Long, List<String>> expected = new HashMap<>();
        write(0, 3);
        expected.put(backups.create(store.db).id(), contents(store.db));
        store.family("f").compact();
        write(3, 6);
        expected.put(2L, contents(store.db));
        expected.put(3L, contents(store.db));
        List<SimulatedDisk> images = new ArrayList<>();
        store.disk.setListener(operation -> {
            if (operation.canFail() && operation.verb() != Verb.LIST && operation.verb() != Verb.MAP) {
                images.add(store.disk.afterKill());
                images.add(store.disk.afterPowerCut(random));
                images.add(store.disk.afterPowerCut(random));
            }
        });
        Backup second = backups.create(store.db);
        int beforePruning = images.size();
        backups.keepLast(1);
        backups.restore(second, Path.of("/target"));
        store.disk.setListener(operation -> {});

        for (SimulatedDisk image : images) {
            Backups left = Seams.backups(SET, image);
            assertThat(left.list()).extracting(Backup::id).contains(images.indexOf(image) < beforePruning ? 1L : 2L);
            if (image.exists(Path.of("/target/MANIFEST"))) {
                assertThat(Seams.verify(Path.of("/target"), image)).isEmpty();
            }
            left.create(store.db);
            SimulatedDisk later = image.afterPowerCut(random);
            Backups survivors = Seams.backups(SET, later);
            for (Backup backup : survivors.list()) {
                assertThat(restored(survivors, backup, later)).isEqualTo(expected.get(backup.id()));
            }
        }
    }

    @Test
    void everyKindOfCopyGoesOnAboveTheCommitsThatItHolds() {
        write(0, 4);
        store.family("f").flush();
        write(4, 7);
        backups.restore(backups.create(store.db), TARGET);
        store.db.checkpoint(Path.of("/checkpoint"));
        Backups.copy(store.db, Path.of("/copy"));
        store.kill();
        store.salvage(Path.of("/salvaged"));

        for (String copy : List.of("/restored", "/checkpoint", "/copy", "/salvaged")) {
            store.open(Path.of(copy), Options.defaults());
            write(7, 8);
            assertThat(store.db.store().versions().sequence().visible())
                    .as(copy)
                    .isEqualTo(8);
            store.kill();
            store.open(Path.of(copy), Options.defaults());
            assertThat(contents(store.db)).as(copy).hasSize(8);
            store.db.close();
        }
    }

    @Test
    void aRestoreKeepsTheTimestampOfALargeBatchAndTheFeedGoesOn() {
        try (var tiny = new SimulatedStore(Seams.TINY)) {
            FamilyOptions options = FamilyOptions.defaults().keepChanges(Duration.ofDays(1));
            var family = tiny.family("f", options);
            Backups set = Seams.backups(SET, tiny.disk);
            family.put("row", 0, "before");
            set.create(tiny.db);
            Batch large = tiny.db.batch();
            for (int name = 0; name < 7; name++) {
                large.put(family, "row", name, "x".repeat(10_000));
            }
            large.commit();
            family.put("row", 1, "after");
            List<Column<Integer, String>> columns = family.row("row").list();
            set.restore(set.create(tiny.db), TARGET);
            tiny.db.close();

            tiny.open(TARGET, Options.defaults());
            var restored = tiny.family("f", options);
            assertThat(restored.row("row").list()).isEqualTo(columns);
            restored.put("row", 9, "later");
            tiny.db.sync();
            try (var changes = restored.changes()) {
                for (int name : List.of(0, 0, 1, 2, 3, 4, 5, 6, 1, 9)) {
                    assertThat(changes.poll(Duration.ZERO).orElseThrow().name()).isEqualTo(name);
                }
                assertThat(changes.poll(Duration.ZERO)).isEmpty();
            }
        }
    }

    @Test
    void badDirectoriesAndCountsAreRefusedByName() {
        Backup backup = backups.create(store.db);
        Path foreign = Path.of("/foreign");
        store.disk.createDirectory(foreign);
        store.disk.writeBytes(foreign.resolve("notes.txt"), new byte[1]);
        List<Path> before = store.disk.files();
        Map<String, ThrowingCallable> calls = Map.of(
                "holds notes.txt", () -> Seams.backups(foreign, store.disk).create(store.db),
                "is a file",
                        () -> Seams.backups(foreign.resolve("notes.txt"), store.disk)
                                .list(),
                "not a directory of backups",
                        () -> Seams.backups(ROOT, store.disk).keepLast(1),
                "inside the store",
                        () -> Seams.backups(ROOT.resolve("b"), store.disk).create(store.db),
                "inside the backups", () -> backups.restore(backup, SET.resolve("r")),
                "already holds a store", () -> backups.restore(backup, ROOT),
                "there are no backups",
                        () -> Seams.backups(Path.of("/absent"), store.disk).verify(),
                "backups to keep", () -> backups.keepLast(0));

        calls.forEach((message, call) -> assertThatThrownBy(call)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message));
        assertThat(store.disk.files()).isEqualTo(before);
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no POSIX modes")
    void backupsAndRestoresAreTheirOwnersAlone(@TempDir Path temp) throws IOException {
        try (Varve db = Varve.open(temp.resolve("store"))) {
            db.keyspace("app").family("f", Type.UTF8, Type.INT, Type.UTF8).put("row", 1, "value");
            Backups real = Backups.in(temp.resolve("new/backups"));
            real.restore(real.create(db), temp.resolve("new/restored"));
        }

        try (Stream<Path> paths = Files.walk(temp.resolve("new"))) {
            assertThat(paths)
                    .hasSizeGreaterThan(8)
                    .allSatisfy(path -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                            .endsWith("------"));
        }
    }

    private Backup create(boolean fromReader) {
        if (!fromReader) {
            return backups.create(store.db);
        }
        try (Varve reader = openReader(ROOT, store.disk)) {
            return backups.create(reader);
        }
    }

    /** Columns of a kilobyte that does not compress. */
    private void write(int from, int to) {
        byte[] noise = new byte[750];
        for (int name = from; name < to; name++) {
            random.nextBytes(noise);
            store.family("f").put("row", name, Base64.getEncoder().encodeToString(noise));
        }
    }

    private List<String> restored(Backups set, Backup backup) {
        return restored(set, backup, store.disk);
    }

    private List<String> restored(Backups set, Backup backup, SimulatedDisk disk) {
        set.restore(backup, TARGET);
        assertThat(Seams.verify(TARGET, disk)).isEmpty();
        try (Varve db = openReader(TARGET, disk)) {
            return contents(db);
        } finally {
            disk.remove(TARGET);
        }
    }

    private Varve openReader(Path directory, SimulatedDisk disk) {
        Options options = Options.defaults().readOnly(true).clock(store.clock);
        return Seams.open(directory, options, disk.seenByReader(() -> {}), new SimulatedScheduler(1), Seams.NORMAL);
    }

    private List<Path> tablesIn(Path directory) {
        return store.files(".sst").stream()
                .filter(file -> file.startsWith(directory))
                .toList();
    }

    private long bytesIn(Path directory) {
        return store.disk.files().stream()
                .filter(file -> file.startsWith(directory))
                .mapToLong(store.disk::size)
                .sum();
    }

    private static List<String> contents(Varve db) {
        return SimulatedStore.values(
                db.keyspace("app").family("f", Type.UTF8, Type.INT, Type.UTF8).rows());
    }
}
