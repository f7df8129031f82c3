package io.varve.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.core.internal.system.Disk;
import io.varve.error.StorageException;
import io.varve.error.StoreInUseException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SimulatedDiskTest {
    private static final Path ROOT = Path.of("/");
    private static final Path A = Path.of("/a");
    private static final Path B = Path.of("/b");

    private final SimulatedDisk disk = new SimulatedDisk();

    @Test
    void unsyncedSectorsAreKeptDroppedTornOrStaleEachOnItsOwn() {
        disk.writeBytes(A, bytes("0".repeat(1024)));
        Disk.WritableMapping mapping = disk.mapWritable(A);
        mapping.write(0, bytes("1".repeat(1024)), 0, 1024);
        mapping.write(0, bytes("2".repeat(1024)), 0, 1024);

        List<String> runs = outcomes(disk, image -> text(image).replaceAll("(.)\\1*", "$1"));
        assertThat(runs).contains("0", "2", "02", "20", "12").anyMatch(run -> run.length() > 2);
        assertThat(text(disk)).isEqualTo("2".repeat(1024));

        mapping.sync(0, 512);
        assertThat(outcomes(disk, SimulatedDiskTest::text))
                .allMatch(text -> text.startsWith("2".repeat(512)))
                .anyMatch(text -> text.endsWith("0"));
    }

    @Test
    void unsyncedGrowthIsLostZeroedOrGarbageAndSparesWhatWasSynced() {
        Disk.Output out = disk.create(A);
        disk.syncDirectory(ROOT);
        out.write(bytes("old"), 0, 3);
        out.sync();
        out.write(bytes("new"), 0, 3);

        assertThat(outcomes(disk, SimulatedDiskTest::text))
                .allMatch(text -> text.startsWith("old"))
                .contains("old", "oldnew", "old\0\0\0")
                .anyMatch(text -> !text.matches("old[new\0]*"));
    }

    @Test
    void unsyncedNamesAreLostEachOnItsOwnAndARenameIsAtomic() {
        disk.writeBytes(A, bytes("a"));
        disk.rename(A, Path.of("/passing"));
        disk.rename(Path.of("/passing"), B);
        disk.createDirectory(Path.of("/d"));

        assertThat(outcomes(disk, image -> String.join(" ", image.list(ROOT))))
                .containsOnly("a", "passing", "b", "a d", "d passing", "b d");
        disk.syncDirectory(ROOT);
        assertThat(outcomes(disk, image -> image.list(ROOT))).containsOnly(List.of("b", "d"));
    }

    @Test
    void aKillKeepsEverythingAndMakesNothingDurable() {
        disk.lock(ROOT, false);
        disk.create(A).write(bytes("a"), 0, 1);
        assertThatThrownBy(() -> disk.lock(ROOT, true)).isInstanceOf(StoreInUseException.class);
        SimulatedDisk killed = disk.afterKill();

        assertThat(text(killed)).isEqualTo("a");
        assertThat(List.of(disk.openHandles(), killed.openHandles())).containsExactly(2, 0);
        assertThat(outcomes(killed, image -> image.exists(A))).contains(true, false);
    }

    @Test
    void aSyncAfterAFailedOneWritesOnlyWhatWasWrittenAgain() {
        disk.writeBytes(A, bytes("0"));
        Disk.WritableMapping mapping = disk.mapWritable(A);
        mapping.write(0, bytes("1"), 0, 1);
        disk.setListener(operation -> {
            throw new StorageException("injected fault", null);
        });
        assertThatThrownBy(() -> mapping.sync(0, 1)).isInstanceOf(StorageException.class);
        disk.setListener(operation -> {});

        mapping.sync(0, 1);
        assertThat(text(disk)).isEqualTo("1");
        assertThat(outcomes(disk, SimulatedDiskTest::text)).contains("0");

        mapping.write(0, bytes("1"), 0, 1);
        mapping.sync(0, 1);
        assertThat(outcomes(disk, SimulatedDiskTest::text)).containsOnly("1");
    }

    @Test
    void aFullDiskTakesWhatFitsAndALinkTakesNoSpace() {
        disk.setCapacity(3);
        assertThatThrownBy(() -> disk.create(A).write(bytes("12345"), 0, 5)).hasMessageContaining("No space");
        assertThat(disk.link(A, B)).isTrue();

        assertThat(text(disk)).isEqualTo("123");
        assertThat(disk.afterKill().usedBytes()).isEqualTo(3);
    }

    @Test
    void aMappedFileCannotLoseItsNameAndAClosedMappingCannotBeRead() {
        disk.writeBytes(A, bytes("a"));
        Disk.Mapping mapping = disk.map(A);
        assertThatThrownBy(() -> disk.delete(A)).isInstanceOf(AssertionError.class);
        assertThatThrownBy(() -> disk.rename(A, B)).isInstanceOf(AssertionError.class);

        mapping.close();
        assertThatThrownBy(() -> mapping.read(0, new byte[1], 0, 1)).isInstanceOf(AssertionError.class);
    }

    @Test
    void neighbouringSeedsReachBothExtremes() {
        disk.writeBytes(A, bytes("0".repeat(50_000)));
        disk.mapWritable(A).write(0, bytes("1".repeat(50_000)), 0, 50_000);

        assertThat(IntStream.range(0, 20).mapToObj(seed -> text(disk.afterPowerCut(new Random(seed)))))
                .contains("0".repeat(50_000), "1".repeat(50_000));
    }

    @Test
    void oneSeedGivesOneImage() {
        disk.create(A).write(bytes("x".repeat(2000)), 0, 2000);
        disk.syncDirectory(ROOT);

        assertThat(outcomes(disk, SimulatedDiskTest::text)).isEqualTo(outcomes(disk, SimulatedDiskTest::text));
    }

    private static <T> List<T> outcomes(SimulatedDisk source, Function<SimulatedDisk, T> look) {
        var random = new Random(1);
        return Stream.generate(() -> look.apply(source.afterPowerCut(random)))
                .limit(500)
                .distinct()
                .toList();
    }

    private static String text(SimulatedDisk image) {
        return new String(image.readBytes(A), ISO_8859_1);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }
}
