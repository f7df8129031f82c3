package io.varve.janusgraph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.FamilyOptions;
import io.varve.Type;
import io.varve.Varve;
import io.varve.error.ClosedException;
import io.varve.error.CorruptFileException;
import io.varve.error.NotAStoreException;
import io.varve.error.StoreInUseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.PermanentBackendException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManagerTest extends StoreFixture {
    @TempDir
    Path other;

    @Test
    void managersShareADirectoryUntilTheLastCloses() throws BackendException {
        var second = new VarveStoreManager(configuration(directory.resolve(".")));
        assertThat(second.getName()).isEqualTo(manager.getName());
        second.openDatabase(STORE).mutate(buffer("k"), List.of(entry("c", "v")), List.of(), begin());
        second.close();
        second.close();
        assertThat(row("k")).containsExactly("c=v");

        manager.close();
        try (Varve db = Varve.open(directory)) {
            assertThat(db.keyspaces()).containsExactly("janusgraph");
        }
    }

    /** Graphs on disk depend on this, so it never changes. */
    @Test
    void aStoreIsAFamilyWithTheSameBytes() throws BackendException {
        put("k", "c", "v");
        manager.close();
        try (Varve db = Varve.open(directory)) {
            var options = FamilyOptions.defaults().gcGrace(Duration.ZERO);
            var family = db.keyspace("janusgraph").family(STORE, Type.BYTES, Type.BYTES, Type.BYTES, options);
            assertThat(family.get(new byte[] {'k'}, new byte[] {'c'}).orElseThrow())
                    .containsExactly('v');
        }
    }

    @Test
    void aSharedDirectoryHasOneSetOfSettings() {
        assertThatThrownBy(() -> new VarveStoreManager(configuration(directory, "storage.varve.durability", "sync")))
                .isInstanceOf(PermanentBackendException.class)
                .hasMessageContainingAll("PERIODIC", "SYNC");
    }

    @Test
    void badSettingsAreRefused() {
        assertThatThrownBy(() -> new VarveStoreManager(configuration(other, "storage.varve.durability", "never")))
                .hasMessage("storage.varve.durability must be periodic or sync, not never");
        assertThatThrownBy(() -> new VarveStoreManager(configuration(other, "storage.varve.memory-mib", 15)))
                .isInstanceOf(PermanentBackendException.class)
                .hasMessageContaining("memory budget");
    }

    @Test
    void aDirectoryThatHoldsSomethingElseIsRefused() throws IOException {
        Files.writeString(other.resolve("notes.txt"), "mine");

        assertThatThrownBy(() -> new VarveStoreManager(configuration(other)))
                .isInstanceOf(PermanentBackendException.class)
                .hasCauseInstanceOf(NotAStoreException.class);
    }

    @Test
    void aStoreThatIsOpenElsewhereIsRefused() {
        try (Varve db = Varve.open(other)) {
            assertThatThrownBy(() -> new VarveStoreManager(configuration(Path.of(db.toString()))))
                    .isInstanceOf(PermanentBackendException.class)
                    .hasCauseInstanceOf(StoreInUseException.class);
        }
    }

    @Test
    void clearingDropsTheGraphAndNoOtherKeyspace() throws BackendException {
        put("k", "c", "v");
        manager.close();
        try (Varve db = Varve.open(directory)) {
            db.keyspace("app").keyValues("notes", Type.UTF8, Type.UTF8).put("a", "b");
        }
        reopen();
        assertThat(manager.exists()).isTrue();

        manager.clearStorage();
        manager.clearStorage();
        assertThat(manager.exists()).isFalse();
        store = manager.openDatabase(STORE);
        assertThat(row("k")).isEmpty();
        manager.close();
        try (Varve db = Varve.open(directory)) {
            assertThat(db.keyspace("app")
                            .keyValues("notes", Type.UTF8, Type.UTF8)
                            .get("a"))
                    .contains("b");
        }
    }

    @Test
    void clearingWithoutDroppingLeavesTheStoresUsable() throws BackendException {
        reopen("storage.drop-on-clear", false);
        put("k", "c", "v");
        manager.clearStorage();
        put("k", "d", "w");

        assertThat(manager.exists()).isTrue();
        assertThat(row("k")).containsExactly("d=w");
    }

    @Test
    void aCheckpointHoldsWhatWasCommitted() throws BackendException {
        put("k", "c", "v");
        manager.checkpoint(other);
        put("k", "d", "w");
        directory = other;
        reopen();

        assertThat(row("k")).containsExactly("c=v");
    }

    @Test
    void briefOpeningsDoNotPileUpFiles() throws BackendException, IOException {
        for (int opening = 0; opening < 30; opening++) {
            put("k", "c" + opening, "v");
            reopen();
        }

        assertThat(row("k")).hasSize(30);
        manager.close();
        try (Stream<Path> files = Files.walk(directory)) {
            assertThat(files.filter(file -> file.toString().endsWith(".sst"))).hasSizeLessThan(15);
        }
    }

    @Test
    void damageIsAPermanentFailure() throws BackendException, IOException {
        put("k", "c", "v".repeat(20));
        manager.close();
        try (Stream<Path> files = Files.walk(directory)) {
            Path table = files.filter(file -> file.toString().endsWith(".sst"))
                    .findFirst()
                    .orElseThrow();
            byte[] bytes = Files.readAllBytes(table);
            bytes[20] ^= 1;
            Files.write(table, bytes);
        }
        reopen();

        assertThatThrownBy(() -> row("k"))
                .isInstanceOf(PermanentBackendException.class)
                .hasCauseInstanceOf(CorruptFileException.class);
    }

    @Test
    void useAfterCloseIsAPermanentFailure() {
        manager.close();

        assertThatThrownBy(() -> put("k", "c", "v"))
                .isInstanceOf(PermanentBackendException.class)
                .hasCauseInstanceOf(ClosedException.class);
    }

    @Test
    void anInterruptBreaksNothing() throws BackendException {
        reopen("storage.varve.durability", "SYNC");
        put("k", "c", "1");
        Thread.currentThread().interrupt();
        try {
            put("k", "d", "2");
            assertThat(row("k")).containsExactly("c=1", "d=2");
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }
}
