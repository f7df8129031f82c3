package io.varve.core.internal.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.error.StoreInUseException;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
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
    void letGo() throws Exception {
        for (AutoCloseable each : held) {
            each.close();
        }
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
        startAndAwaitItsWaiting(second);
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

    @Test
    void aWriterThatKeepsReadingItsOwnFilesStillKeepsEveryoneOut() throws Exception {
        held.add(disk.lock(directory, false));
        keepReadingTheFiles();
        assertThat(lockInOtherProcess(false)).endsWith(ANOTHER_PROCESS);
        assertThat(lockInOtherProcess(true)).endsWith(ANOTHER_PROCESS);
        assertRefused(directory, false, "this process");
        assertRefused(directory, true, "this process");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aWriterThatIsNotRenewingItsDroppedLockIsKnownByItsDescriptor() throws Exception {
        Path path = Files.createFile(directory.resolve("LOCK"));
        try (var file = new LockFile(path, false)) {
            assertThat(file.tryAcquire()).isTrue();
            Files.readAllBytes(path);
            assertThat(lockInOtherProcess(false)).endsWith(ANOTHER_PROCESS);
        }
        assertThat(lockInOtherProcess(false)).isEqualTo(LOCKED);
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It never drops a lock, so owners are not asked")
    void anOpenerThatCannotSeeTheOwnerIsRefusedOnceTheOwnerAnswers() throws Exception {
        LockOwner unseen = nameOwnerInAnotherContainer();
        var opening = new FutureTask<>(() -> disk.lock(directory, false));
        startAndAwaitItsWaiting(opening);
        Files.writeString(directory.resolve("LOCK"), unseen.format() + "answers 1\n", StandardOpenOption.WRITE);
        assertThatThrownBy(opening::get).cause().hasMessageEndingWith(ANOTHER_PROCESS);
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It never drops a lock, so owners are not asked")
    void aWriterAnswersWhoeverTakesItsDroppedLockAndThenTakesItBack() throws Exception {
        Path path = Files.createFile(directory.resolve("LOCK"));
        try (var file = new LockFile(path, false)) {
            assertThat(file.tryAcquire()).isTrue();
            String text = Files.readString(path);
            Files.writeString(path, "", StandardOpenOption.TRUNCATE_EXISTING); // So that a reader is let in.
            assertThat(lockInOtherProcess(true)).isEqualTo(LOCKED);
            Files.writeString(path, text);

            file.renew();
            assertThat(Files.readString(path)).isEqualTo(text.replace("answers 0", "answers 1"));

            letGo();
            Files.writeString(path, "", StandardOpenOption.TRUNCATE_EXISTING); // So that only the system's lock counts.
            file.renew();
            assertThat(lockInOtherProcess(true)).endsWith(ANOTHER_PROCESS);
        }
    }

    @Test
    @Tag("slow")
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It never drops a lock, so owners are not asked")
    void anOwnerInAnotherContainerThatNeverAnswersIsTakenForDead() throws Exception {
        nameOwnerInAnotherContainer();
        held.add(disk.lock(directory, false));
        assertThat(lockInOtherProcess(false)).endsWith(ANOTHER_PROCESS);
    }

    @Test
    void aKilledWriterLeavesNoLock() throws Exception {
        Process writer = startOtherProcess(false);
        assertThat(writer.inputReader(UTF_8).readLine()).isEqualTo(LOCKED);
        writer.destroyForcibly().waitFor();
        assertThatNoException().isThrownBy(() -> disk.lock(directory, false).close());
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void anOwnerIsGoneIfItsPidHasPassedToAnotherProcessOrToTheOpener() throws Exception {
        LockOwner self = LockOwner.thisProcess(Files.createFile(directory.resolve("LOCK")));
        Process unrelated = new ProcessBuilder("cat").start();
        held.add(unrelated::destroy);
        var owner = new LockOwner(unrelated.pid(), self.pidSpace(), self.fileKey());
        assertThat(owner.seenBy(self)).isEqualTo(LockOwner.State.GONE);
        assertThat(self.seenBy(self)).isEqualTo(LockOwner.State.GONE);
    }

    @Test
    void aCopyOfALockedDirectoryIsNotLocked(@TempDir Path copy) throws Exception {
        assertThat(lockInOtherProcess(false)).isEqualTo(LOCKED);
        for (String name : disk.list(directory)) {
            Files.copy(directory.resolve(name), copy.resolve(name));
        }
        assertThatNoException().isThrownBy(() -> disk.lock(copy, false).close());
    }

    @Test
    void anOpenerFromAnotherClassLoaderIsRefusedAfterTheFilesWereRead() throws Exception {
        held.add(disk.lock(directory, false));
        readTheFiles();
        URL[] code = {codeOf(LocalDisk.class)};
        try (var loader = new URLClassLoader(code, ClassLoader.getPlatformClassLoader())) {
            Class<?> type = loader.loadClass(LocalDisk.class.getName());
            Object otherDisk = type.getConstructor().newInstance();
            assertThatThrownBy(() ->
                            type.getMethod("lock", Path.class, boolean.class).invoke(otherDisk, directory, false))
                    .cause()
                    .hasMessageContaining("this process already has");
        }
        assertThat(lockInOtherProcess(false)).endsWith(ANOTHER_PROCESS);
    }

    /** It has this process's pid, as the first processes of two containers do. */
    private LockOwner nameOwnerInAnotherContainer() throws IOException {
        Path path = Files.createFile(directory.resolve("LOCK"));
        LockOwner self = LockOwner.thisProcess(path);
        var owner = new LockOwner(self.pid(), "another container", self.fileKey());
        Files.writeString(path, owner.format() + "answers 0\n");
        return owner;
    }

    private void keepReadingTheFiles() {
        var stop = new AtomicBoolean();
        var reading = new FutureTask<>(() -> {
            while (!stop.get()) {
                readTheFiles();
                LockSupport.parkNanos(100_000);
            }
            return null;
        });
        new Thread(reading).start();
        held.add(() -> {
            stop.set(true);
            reading.get();
        });
    }

    private void readTheFiles() throws IOException {
        for (String name : disk.list(directory)) {
            Files.readAllBytes(directory.resolve(name));
        }
    }

    private static void startAndAwaitItsWaiting(Runnable task) {
        var thread = new Thread(task);
        thread.start();
        while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
            LockSupport.parkNanos(100_000);
        }
    }

    private static URL codeOf(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }

    private void assertRefused(Path path, boolean shared, String reason) {
        assertThatExceptionOfType(StoreInUseException.class)
                .isThrownBy(() -> disk.lock(path, shared))
                .withMessageContainingAll(directory.toString(), reason);
    }

    private String lockInOtherProcess(boolean shared) throws Exception {
        Process process = startOtherProcess(shared);
        held.add(() -> {
            process.getOutputStream().close();
            assertThat(process.waitFor()).isZero();
        });
        return process.inputReader(UTF_8).readLine();
    }

    private Process startOtherProcess(boolean shared) throws Exception {
        var classPath = new ArrayList<String>();
        for (Class<?> type : List.of(OtherProcess.class, LocalDisk.class)) {
            classPath.add(Path.of(codeOf(type).toURI()).toString());
        }
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        String.join(File.pathSeparator, classPath),
                        OtherProcess.class.getName(),
                        directory.toString(),
                        String.valueOf(shared))
                .start();
    }
}
