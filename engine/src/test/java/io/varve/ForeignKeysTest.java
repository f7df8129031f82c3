package io.varve;

import static io.varve.SimulatedStore.ROOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.engine.internal.manifest.Manifest;
import io.varve.engine.internal.manifest.Schema;
import io.varve.engine.internal.manifest.Settings;
import io.varve.engine.internal.manifest.StoreDirectory;
import io.varve.error.CorruptFileException;
import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every checksum holds, but the manifest describes other keys than the files have, as after a mixed-up restore. */
class ForeignKeysTest {
    private static final Path FOLDER = ROOT.resolve("family-1");

    @AutoClose
    private final SimulatedStore store = new SimulatedStore();

    @BeforeEach
    void writeARunAndALog() {
        store.family("f").put("row", 1, "flushed");
        store.family("f").flush();
        store.family("f").put("row", 2, "logged");
        store.kill();
    }

    @Test
    void keysOfAnotherTypeAreDamageInTheFamilysFolder() {
        describeAs("uuid", 1);
        ColumnFamily<?, ?, ?> family = open();

        assertNamesTheFolder(() -> family.rows().list());
        try (var cursor = family.rows().cursor()) {
            assertThat(cursor.next()).isTrue();
            assertNamesTheFolder(cursor::row);
            assertNamesTheFolder(cursor::name);
        }
    }

    @Test
    void aLoggedKeyWithoutItsVersionIsDamageInItsSegment() {
        describeAs("utf8", 3);
        Path segment = store.files(".log").get(0);

        assertThatThrownBy(this::open)
                .isInstanceOfSatisfying(
                        CorruptFileException.class, e -> assertThat(e.file()).isEqualTo(segment));
        assertThat(store.verify()).isNotEmpty().allMatch(damage -> damage.file().equals(segment));
        assertThat(store.salvage(Path.of("/salvaged")))
                .anyMatch(damage -> damage.file().equals(segment));
    }

    @Test
    void flushedKeysWithoutVersionsFailReadsAndCompactionsAndAreASalvagesLoss() {
        open();
        store.close();
        describeAs("utf8", 3);

        assertThat(store.salvage(Path.of("/salvaged")))
                .hasSize(2)
                .allMatch(damage -> damage.losesData() && damage.file().startsWith(FOLDER));
        ColumnFamily<?, ?, ?> family = open();
        assertNamesTheFolder(() -> family.rows().count());
        assertNamesTheFolder(family::compact);
    }

    private void describeAs(String keyType, int versions) {
        var directory = new StoreDirectory(store.disk, ROOT);
        Manifest manifest = directory.read(directory.manifest());
        Settings settings = FamilyOptions.defaults().versions(versions).stored();
        manifest.put(manifest.family(1)
                .with(new Schema("app", "f", Schema.Shape.STANDARD, keyType, keyType, "utf8", settings)));
        directory.write(manifest);
    }

    private ColumnFamily<?, ?, ?> open() {
        store.open(ROOT, Options.defaults());
        return store.db.keyspace("app").find("f").orElseThrow();
    }

    private static void assertNamesTheFolder(ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        CorruptFileException.class, e -> assertThat(e.file()).isEqualTo(FOLDER));
    }
}
