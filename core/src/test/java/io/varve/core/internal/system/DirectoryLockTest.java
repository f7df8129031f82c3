package io.varve.core.internal.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.varve.error.StoreInUseException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryLockTest {
    private static final String LOCKED = "locked";
    private static final String ANOTHER_PROCESS = "is in use: another process has the store open";

    private final Disk disk = new LocalDisk();
    private final List<AutoCloseable> held = new ArrayList<>();

    @TempDir
    Path directory;

    /** Tries for the lock, prints the outcome, and holds on until its input ends. */
    static final class OtherProcess {
        public static void main(String[] args) throws IOException {
            try {
                Handle lock = new LocalDisk().lock(Path.of(args[0]), Boolean.parseBoolean(args[1]));
                System.out.println(LOCKED);
                System.in.readAllBytes();
                lock.close();
            } catch (StoreInUseException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    @AfterEach
    void letGo() {
        CloseHelper.closeAll(held);
        held.clear();
    }

    @Test
    void aSecondOpenerInThisProcessIsRefusedUntilTheFirstCloses() {
        Handle first = disk.lock(directory, false);
        assertRefused(directory, false, "this process already has");
        assertRefused(directory.resolve("."), true, "this process already has");
        first.close();

        held.add(disk.lock(directory, false));
        first.close();
        assertRefused(directory, false, "this process already has");
    }

    @Test
    void aRefusedOpenerDoesNotDropTheLockForOtherProcesses() throws Exception {
        held.add(disk.lock(directory, false));
        assertRefused(directory, false, "this process");
        assertRefused(directory, true, "this process");
        assertThat(lockInOtherProcess(false)).endsWith(ANOTHER_PROCESS);
        assertThat(lockInOtherProcess(true)).endsWith(ANOTHER_PROCESS);
    }

    @Test
    void aReaderInAnotherProcessAdmitsReadersAndKeepsWritersOutUntilItEnds() throws Exception {
        disk.lock(directory, false).close();
        assertThat(lockInOtherProcess(true)).isEqualTo(LOCKED);
        assertRefused(directory, false, ANOTHER_PROCESS);
        disk.lock(directory, true).close();

        letGo();
        held.add(disk.lock(directory, false));
    }

    @Test
    void aSecondReaderInThisProcessWaitsForItsTurnWhileAWriterIsRefused() throws Exception {
        disk.lock(directory, false).close();
        held.add(disk.lock(directory, true));
        var second = new FutureTask<>(() -> disk.lock(directory, true));
        var thread = new Thread(second);
        thread.start();
        while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
            LockSupport.parkNanos(100_000);
        }
        assertThat(second).isNotDone();
        assertRefused(directory, false, "this process");

        letGo();
        held.add(second.get());
        assertThat(lockInOtherProcess(false)).endsWith(ANOTHER_PROCESS);
    }

    @Test
    void onlyAWriterCreatesFiles() {
        disk.lock(directory, true).close();
        assertThat(disk.list(directory)).isEmpty();
        disk.lock(directory, false).close();
        assertThat(disk.list(directory)).isNotEmpty().allMatch(name -> name.startsWith("LOCK"));
    }

    private void assertRefused(Path path, boolean shared, String reason) {
        assertThatExceptionOfType(StoreInUseException.class)
                .isThrownBy(() -> disk.lock(path, shared))
                .withMessageContainingAll(directory.toString(), reason);
    }

    private String lockInOtherProcess(boolean shared) throws Exception {
        var classPath = new ArrayList<String>();
        for (Class<?> type : List.of(OtherProcess.class, LocalDisk.class, CloseHelper.class)) {
            classPath.add(Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString());
        }
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        String.join(File.pathSeparator, classPath),
                        OtherProcess.class.getName(),
                        directory.toString(),
                        String.valueOf(shared))
                .start();
        held.add(() -> {
            process.getOutputStream().close();
            assertThat(process.waitFor()).isZero();
        });
        return process.inputReader(UTF_8).readLine();
    }
}
