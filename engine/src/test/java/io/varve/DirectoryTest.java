package io.varve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.core.internal.bytes.Bytes;
import io.varve.error.InvalidInputException;
import io.varve.error.NotAStoreException;
import io.varve.error.ReadOnlyException;
import io.varve.error.StoreInUseException;
import io.varve.error.UnsupportedFormatException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a store makes of a real directory. */
class DirectoryTest {
    @TempDir
    Path temp;

    @Test
    void aDirectoryThatHoldsSomethingElseIsLeftAlone() throws IOException {
        for (String name : List.of("notes.txt", "MANIFEST", "log")) {
            Path directory = Files.createDirectory(temp.resolve("with-" + name));
            Path file = Files.writeString(directory.resolve(name), "mine");

            assertThatThrownBy(() -> Varve.open(directory))
                    .isInstanceOf(NotAStoreException.class)
                    .hasMessageContaining(name);
            assertThatThrownBy(() -> Varve.open(file))
                    .isInstanceOf(NotAStoreException.class)
                    .hasMessageContaining("is a file");
            assertThat(filesUnder(directory)).containsExactly(file);
        }
    }

    @Test
    void onlyAWritableOpenCreatesAStore() {
        Path missing = temp.resolve("a/b");
        for (Options options :
                List.of(Options.defaults().readOnly(true), Options.defaults().createIfMissing(false))) {
            assertThatThrownBy(() -> Varve.open(missing, options)).isInstanceOf(NotAStoreException.class);
        }
        assertThatThrownBy(() -> Varve.verify(missing)).isInstanceOf(NotAStoreException.class);
        assertThat(temp).isEmptyDirectory();

        Varve.open(missing).close();
        assertThat(Varve.verify(missing)).isEmpty();
    }

    @Test
    void aDirectoryInUseIsRefusedUntilItIsClosed() {
        try (Varve db = Varve.open(temp)) {
            users(db).put("row", "name", "value");
            assertThatThrownBy(() -> Varve.open(temp)).isInstanceOf(StoreInUseException.class);
            assertThatThrownBy(() -> Varve.open(temp, Options.defaults().readOnly(true)))
                    .isInstanceOf(StoreInUseException.class);
            assertThatThrownBy(() -> Varve.verify(temp)).isInstanceOf(StoreInUseException.class);
        }
        try (Varve db = Varve.open(temp)) {
            assertThat(users(db).get("row", "name")).hasValue("value");
        }
    }

    @Test
    void aNewerFormatIsRefusedAndNotTakenForDamage() throws IOException {
        Varve.open(temp).close();
        byte[] manifest = Files.readAllBytes(temp.resolve("MANIFEST"));
        Bytes.putInt(manifest, 8, 2);
        Bytes.putInt(manifest, manifest.length - 4, Bytes.crc32c(manifest, 0, manifest.length - 4));
        Files.write(temp.resolve("MANIFEST"), manifest);

        assertThatThrownBy(() -> Varve.open(temp))
                .isInstanceOf(UnsupportedFormatException.class)
                .hasMessageContainingAll("MANIFEST", "version 2");
        assertThat(temp.resolve("MANIFEST")).hasBinaryContent(manifest);
    }

    @Test
    void namesNeverReachAPathAndTheirCaseCounts() throws IOException {
        Path root = temp.resolve("store");
        List<String> names = List.of("users", "Users", "../../escape", "/tmp/x", "CON", "a\\b", "名字");
        try (Varve db = Varve.open(root)) {
            names.forEach(name -> db.keyspace(name.replace('.', '_'))
                    .family(name, Type.INT, Type.INT, Type.UTF8)
                    .put(1, 1, name));
            assertThatThrownBy(() -> db.keyspace("a.b"))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("dot");
            assertThatThrownBy(() -> db.keyspace("a\nb")).hasMessageContaining("control character");
            assertThatThrownBy(() -> db.keyspace("k".repeat(256))).hasMessageContaining("255");
        }
        try (Varve db = Varve.open(root)) {
            for (String name : names) {
                assertThat(db.keyspace(name.replace('.', '_'))
                                .family(name, Type.INT, Type.INT, Type.UTF8)
                                .get(1, 1))
                        .hasValue(name);
            }
        }
        assertThat(filesUnder(temp))
                .allMatch(file -> root.relativize(file)
                        .toString()
                        .matches("MANIFEST|LOCK(\\.jvm)?|family-\\d.(SCHEMA|\\d+\\.sst)"));
    }

    @Test
    void aReadOnlyStoreKeepsItsMomentAndRefusesWrites() {
        try (Varve db = Varve.open(temp)) {
            users(db).put("row", "name", "old");
        }
        try (Varve reader = Varve.open(temp, Options.defaults().readOnly(true));
                Varve another = Varve.open(temp, Options.defaults().readOnly(true));
                Varve writer = Varve.open(temp)) {
            users(writer).put("row", "name", "new");
            users(writer).compact();

            assertThat(users(reader).get("row", "name")).hasValue("old");
            assertThat(users(another).rows().count()).isOne();
            assertThatThrownBy(() -> users(reader).put("row", "name", "x")).isInstanceOf(ReadOnlyException.class);
            assertThatThrownBy(() -> users(reader).compact()).isInstanceOf(ReadOnlyException.class);
            assertThatThrownBy(() -> users(reader).drop()).isInstanceOf(ReadOnlyException.class);
            assertThat(reader.keyspace("absent").families()).isEmpty();
        }
    }

    @Test
    void aCheckpointOpensWithoutItsLockFiles() throws IOException {
        Path backup = temp.resolve("backup");
        try (Varve db = Varve.open(temp.resolve("store"))) {
            db.keyspace("empty");
            db.checkpoint(backup);
        }
        Files.delete(backup.resolve("LOCK"));
        Files.delete(backup.resolve("LOCK.jvm"));
        try (Varve restored = Varve.open(backup, Options.defaults().readOnly(true))) {
            assertThat(restored.keyspaces()).containsExactly("empty");
        }
    }

    @Test
    void aSmallStoreTakesLittleDisk() throws IOException {
        try (Varve db = Varve.open(temp)) {
            users(db).put("row", "name", "value");
            assertThat(filesUnder(temp).stream()
                            .mapToLong(file -> file.toFile().length())
                            .sum())
                    .isLessThan(1 << 20);
        }
    }

    private static ColumnFamily<String, String, String> users(Varve db) {
        return db.keyspace("app").family("Users", Type.UTF8, Type.UTF8, Type.UTF8);
    }

    private static List<Path> filesUnder(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }
}
