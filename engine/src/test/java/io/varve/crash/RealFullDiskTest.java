package io.varve.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Durability;
import io.varve.KeyValues;
import io.varve.Options;
import io.varve.Type;
import io.varve.Varve;
import io.varve.error.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Fills a real file system of 32 to 256 MiB, such as a tmpfs, whose mount point is in {@code -Dvarve.smallDisk}. */
@Tag("scale")
@EnabledIfSystemProperty(named = RealFullDiskTest.PROPERTY, matches = ".+")
@ExtendWith(Quiet.class)
class RealFullDiskTest {
    static final String PROPERTY = "varve.smallDisk";
    private static final int VALUE_BYTES = 1000;

    private int written;

    static final class OnTheSmallDisk implements TempDirFactory {
        @Override
        public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext context) throws IOException {
            return Files.createTempDirectory(Path.of(System.getProperty(PROPERTY)), "varve");
        }
    }

    @ParameterizedTest
    @EnumSource(Durability.class)
    void aFullDiskLosesNothingAndWritingResumesWhenSpaceReturns(
            Durability durability, @TempDir(factory = OnTheSmallDisk.class) Path folder) throws IOException {
        long size = Files.getFileStore(folder).getTotalSpace();
        assertThat(size).as("the size of the file system to fill").isBetween(32L << 20, 256L << 20);
        Path ballast = Files.write(folder.resolve("ballast"), new byte[(int) (size * 2 / 3)]);
        Options options = Options.defaults().durability(durability).memoryBytes(16 << 20);

        try (Varve db = Varve.open(folder.resolve("store"), options)) {
            assertThatThrownBy(() -> write(db, Integer.MAX_VALUE)).isInstanceOf(StorageException.class);
            assertThat(written).isGreaterThan(1000);
            requireAllWritten(db);
        }
        Path lastBytes = folder.resolve("the last bytes");
        assertThatThrownBy(() -> Files.write(lastBytes, new byte[(int) size / 3]))
                .isInstanceOf(IOException.class);

        try (Varve db = Varve.open(folder.resolve("store"), options)) {
            requireAllWritten(db);
            assertThatThrownBy(() -> write(db, 1)).isInstanceOf(StorageException.class);

            Files.delete(ballast);
            write(db, 1000);
            db.awaitCompactions();
            requireAllWritten(db);
        }
        try (Varve db = Varve.open(folder.resolve("store"), options)) {
            requireAllWritten(db);
        }
    }

    private void write(Varve db, int count) {
        KeyValues<Integer, byte[]> values = values(db);
        for (int i = 0; i < count; i++) {
            values.put(written, value(written));
            written++;
        }
    }

    private void requireAllWritten(Varve db) {
        KeyValues<Integer, byte[]> values = values(db);
        for (int key = 0; key < written; key++) {
            assertThat(values.get(key).orElseThrow()).isEqualTo(value(key));
        }
        assertThat(values.get(written)).isEmpty();
    }

    private static KeyValues<Integer, byte[]> values(Varve db) {
        return db.keyspace("app").keyValues("values", Type.INT, Type.BYTES);
    }

    private static byte[] value(int key) {
        byte[] value = new byte[VALUE_BYTES];
        new Random(key).nextBytes(value);
        return value;
    }
}
