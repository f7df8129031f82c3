package io.varve.core.internal.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no POSIX modes")
class PermissionsTest {
    private final Disk disk = new LocalDisk();

    @TempDir
    Path directory;

    @Test
    void newFilesAndDirectoriesAreTheOwnersAloneAndAnExistingDirectoryKeepsItsMode() throws IOException {
        chmod(directory, "rwxr-xr-x");
        disk.createDirectory(directory);
        disk.lock(directory, false).close();
        disk.create(directory.resolve("file")).close();
        disk.createDirectory(directory.resolve("a/b"));

        assertThat(modeOf("")).isEqualTo("rwxr-xr-x");
        assertThat(new String[] {modeOf("LOCK"), modeOf("LOCK.jvm"), modeOf("file")})
                .containsOnly("rw-------");
        assertThat(new String[] {modeOf("a"), modeOf("a/b")}).containsOnly("rwx------");
    }

    @Test
    void aStoreThatItsOwnerHasSharedStaysSharedAsFarAsTheUmaskAllows() throws IOException {
        Files.createDirectory(directory.resolve("umask"));
        char group = modeOf("umask").charAt(3);
        disk.lock(directory, false).close();
        chmod(directory.resolve("LOCK.jvm"), "rw-r-----");
        disk.createDirectory(directory.resolve("folder"));
        disk.create(directory.resolve("folder/file")).close();

        assertThat(modeOf("folder"))
                .isEqualTo("rwx" + modeOf("umask").substring(3, 6).replace('w', '-') + "---");
        assertThat(modeOf("folder/file")).isEqualTo("rw-" + group + "-----");
    }

    private String modeOf(String name) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(directory.resolve(name)));
    }

    private static void chmod(Path path, String mode) throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
    }
}
