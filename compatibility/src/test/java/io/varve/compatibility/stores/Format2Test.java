package io.varve.compatibility.stores;

import static io.varve.Type.INT;
import static io.varve.Type.UTF8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Backups;
import io.varve.ColumnFamily;
import io.varve.Options;
import io.varve.Varve;
import io.varve.compatibility.Folders;
import io.varve.core.internal.entry.Stamp;
import io.varve.core.internal.system.LocalDisk;
import io.varve.cql.Cql;
import io.varve.engine.internal.manifest.LossMarks;
import io.varve.engine.internal.manifest.StoreDirectory;
import io.varve.testkit.TestClock;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Opens copies of what release 0.2 wrote. If this fails, mend the reader and never the stores. */
class Format2Test {
    private static final Path RECORDED = Path.of("stores", "format-2");

    private final TestClock clock = new TestClock();
    private final Options options = Options.defaults().clock(clock).createIfMissing(false);

    @TempDir
    Path temp;

    @BeforeEach
    void passAnHour() {
        clock.advance(Duration.ofHours(1));
    }

    /** Regenerating the stores would hide a change of format, so their bytes are pinned too. */
    @ParameterizedTest
    @CsvSource({"engine, 2635017556", "upgraded, 428688288", "features, 2528326560", "backups, 143433653"})
    void theRecordedFilesAreTheOriginals(String name, long checksum) throws IOException {
        assertThat(Format1Files.checksum(RECORDED.resolve(name))).isEqualTo(checksum);
    }

    @Test
    void theRecordedStoresHaveWhatNoReadCanShow() throws IOException {
        assertThat(Folders.files(RECORDED.resolve("upgraded"), ".sst"))
                .map(file -> file.getFileName().toString().contains("-"))
                .as("SSTables with the names of both formats")
                .contains(true, false);
        assertThat(Format1Files.restrictedFiles(copy("engine"))).isPositive();

        Path features = copy("features");
        assertThat(Folders.files(features, ".edits")).hasSize(1);
        var directory = new StoreDirectory(new LocalDisk(), features);
        var families = directory.read(directory.manifest()).families().values();
        assertThat(families).anyMatch(family -> family.losses().reclaimedMillis() != LossMarks.NONE.reclaimedMillis());
        assertThat(families.stream().flatMap(family -> family.runs().stream()).flatMap(run -> run.files().stream()))
                .anyMatch(file -> !file.stamp().equals(Stamp.NONE));
        try (Varve db = Varve.open(features, options.readOnly(true))) {
            assertThat(db.keyspace("logged")
                            .find("records")
                            .orElseThrow()
                            .stats()
                            .runs())
                    .isEmpty();
            assertThat(db.keyspace("flushed")
                            .find("records")
                            .orElseThrow()
                            .stats()
                            .runs())
                    .isNotEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"engine", "upgraded"})
    void allThatFormat1CouldHoldStaysWholeThroughWritesCompactionAndARestart(String name) throws IOException {
        Path store = copy(name);
        assertThat(Varve.verify(store)).isEmpty();
        try (Cql cql = Cql.open(store, options)) {
            new Format1Contents(cql.store()).check();
            new Format1Tables(cql).check();
            compact(cql.store());
            new Format1Tables(cql).change();
        }
        try (Cql cql = Cql.open(store, options)) {
            new Format1Contents(cql.store()).check();
            new Format1Tables(cql).checkChanged();
        }
    }

    @Test
    void theNewFeaturesStayWholeThroughWritesCompactionAndARestart() throws IOException {
        Path store = copy("features");
        assertThat(Varve.verify(store)).isEmpty();
        // Read-only, so that no index can be built again in place of the recorded one.
        check(store, options.readOnly(true), "live");
        try (Cql cql = Cql.open(store, options)) {
            new Format2Contents(cql).change();
            new Format2Contents(cql).check("live");
            compact(cql.store());
        }
        assertThat(Varve.verify(store)).isEmpty();
        check(store, options, "live");
    }

    @Test
    void theBackupsAreRestoredAndTheirSetGoesOn() throws IOException {
        Backups backups = Backups.in(copy("backups"));
        assertThat(backups.verify()).isEmpty();
        try (Varve db = Varve.open(copy("features"), options)) {
            var third = backups.create(db);
            assertThat(third.addedBytes()).isLessThan(third.sizeBytes());
        }
        List<String> stages = List.of("first backup", "second backup", "live");
        assertThat(backups.list()).hasSameSizeAs(stages);
        for (int i = 0; i < stages.size(); i++) {
            Path restored = temp.resolve("restored-" + i);
            backups.restore(backups.list().get(i), restored);
            check(restored, options, stages.get(i));
        }
    }

    @Test
    void salvageFindsTheLargeBatchWithoutTheManifest() throws IOException {
        Path store = copy("features");
        Files.delete(store.resolve("MANIFEST"));
        assertThat(Varve.salvage(store, temp.resolve("salvaged"))).isNotEmpty();
        try (Varve db = Varve.open(temp.resolve("salvaged"), options)) {
            assertThat(db.keyspace("files")
                            .family("bulk", INT, INT, UTF8)
                            .rows()
                            .count())
                    .isEqualTo(Format2Contents.BULK_CELLS);
        }
    }

    @Test
    @Tag("slow")
    void theRecorderStillMakesTheSameContentsButNeverOverAnotherStore() throws IOException {
        Path scratch = temp.resolve("scratch");
        assertThatThrownBy(() -> Format2Writer.write(scratch, RECORDED)).isInstanceOf(FileAlreadyExistsException.class);

        Format2Writer.write(scratch, temp.resolve("today"));
        check(temp.resolve("today").resolve("features"), options, "live");
    }

    private static void check(Path store, Options options, String stage) {
        try (Cql cql = Cql.open(store, options)) {
            new Format2Contents(cql).check(stage);
        }
    }

    private static void compact(Varve db) {
        db.keyspaces().forEach(name -> db.keyspace(name).families().forEach(ColumnFamily::compact));
    }

    private Path copy(String name) throws IOException {
        return Folders.copy(RECORDED.resolve(name), temp.resolve(name));
    }
}
