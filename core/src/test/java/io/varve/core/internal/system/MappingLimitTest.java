package io.varve.core.internal.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import io.varve.error.CorruptFileException;
import io.varve.error.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A disk in a process that is short of mappings, as told by a stand-in for {@code /proc}. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no limit on mappings")
class MappingLimitTest {
    private static final int LIMIT = 10_000;
    private static final int SMALL = 1000;
    private static final int LARGE = 100_000;

    @TempDir
    Path proc;

    @TempDir
    Path directory;

    @Test
    void filesAreMappedWhileThereIsRoomAndNoLongerOnceOthersHaveTakenIt() throws IOException {
        Disk disk = diskWith(9000, 1024);
        Path file = write(SMALL);
        try (Disk.Mapping first = disk.map(file)) {
            assertThat(first).isInstanceOf(LocalMapping.class);
        }
        leaveMappings(600);
        for (int i = 0; i < 32; i++) {
            disk.map(file).close();
        }
        try (Disk.Mapping later = disk.map(file)) {
            assertThat(later).isInstanceOf(CopiedFile.class);
        }
    }

    @Test
    void aFileThatIsNotMappedStaysReadableThroughDeletionAndInterrupts() throws IOException {
        Disk disk = diskWith(600, 1024);
        for (int size : new int[] {SMALL, LARGE}) {
            Path file = write(size);
            byte[] expected = Arrays.copyOfRange(Files.readAllBytes(file), 10, size);
            byte[] read = new byte[size - 10];
            Thread.currentThread().interrupt();
            try (Disk.Mapping unmapped = disk.map(file)) {
                disk.delete(file);
                unmapped.read(10, read, 0, read.length);
                assertThat(unmapped).isNotInstanceOf(LocalMapping.class);
                assertThat(unmapped.size()).isEqualTo(size);
                assertThatIndexOutOfBoundsException().isThrownBy(() -> unmapped.read(11, read, 0, read.length));
            } finally {
                assertThat(Thread.interrupted()).isTrue();
            }
            assertThat(read).isEqualTo(expected);
        }
    }

    @Test
    void aFileThatIsCutWhileReadByDescriptorIsReportedAsDamage() throws IOException {
        Path file = write(LARGE);
        try (Disk.Mapping unmapped = diskWith(600, 1024).map(file)) {
            Files.write(file, new byte[1]);
            assertThatExceptionOfType(CorruptFileException.class).isThrownBy(() -> unmapped.read(0, new byte[2], 0, 2));
        }
    }

    @Test
    void halfOfTheDescriptorsAreLeftToTheApplicationAndSmallFilesNeedNone() throws IOException {
        Disk disk = diskWith(600, 4);
        Files.createFile(proc.resolve("self/fd/0"));
        Files.createFile(proc.resolve("self/fd/1"));
        Path large = write(LARGE);
        assertThatExceptionOfType(StorageException.class)
                .isThrownBy(() -> disk.map(large))
                .withMessageContainingAll(large.toString(), "vm.max_map_count", "ulimit -n");
        try (Disk.Mapping small = disk.map(write(SMALL))) {
            assertThat(small.size()).isEqualTo(SMALL);
        }
    }

    @Test
    void aWritableMappingIsRefusedOnlyWhenTheJvmNeedsWhatIsLeft() throws IOException {
        Path file = write(SMALL);
        diskWith(600, 1024).mapWritable(file).close();
        Disk disk = diskWith(200, 1024);
        assertThatExceptionOfType(StorageException.class)
                .isThrownBy(() -> disk.mapWritable(file))
                .withMessageContainingAll(file.toString(), "vm.max_map_count");
    }

    private Disk diskWith(int mappingsLeft, int descriptorLimit) throws IOException {
        Files.createDirectories(proc.resolve("self/fd"));
        Files.writeString(Files.createDirectories(proc.resolve("sys/vm")).resolve("max_map_count"), LIMIT + "\n");
        Files.writeString(
                proc.resolve("self/limits"), "Max open files    " + descriptorLimit + "    524288    files\n");
        leaveMappings(mappingsLeft);
        return new LocalDisk(Platform.current(), new ProcessLimits(proc));
    }

    private void leaveMappings(int left) throws IOException {
        Files.writeString(proc.resolve("self/maps"), "a mapping\n".repeat(LIMIT - left));
    }

    private Path write(int size) throws IOException {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return Files.write(directory.resolve("file-" + size), bytes);
    }
}
