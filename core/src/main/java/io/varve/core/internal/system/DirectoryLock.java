package io.varve.core.internal.system;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.varve.error.StoreInUseException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import org.agrona.CloseHelper;

/**
 * Keeps other processes, and other openers in this one, out of a directory.
 *
 * <p>POSIX drops a process's lock when the process closes any descriptor of the file, so a refused second opener must
 * never have opened {@code LOCK}. It is stopped first at {@code LOCK.jvm}, by the JVM's own table of locks.
 */
final class DirectoryLock implements Handle {
    private final Deque<FileChannel> held = new ArrayDeque<>();

    private DirectoryLock() {}

    static DirectoryLock acquire(Path directory, boolean shared) throws IOException {
        var lock = new DirectoryLock();
        try {
            // A reader creates nothing: it may be on a medium that it cannot write, where no writer can be either.
            if (!shared || Files.exists(directory.resolve("LOCK.jvm"))) {
                lock.keepOutThisProcess(directory, shared);
            }
            if (!shared || Files.exists(directory.resolve("LOCK"))) {
                lock.keepOutOtherProcesses(directory, shared);
            }
            return lock;
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    @Override
    public void close() {
        while (!held.isEmpty()) {
            CloseHelper.quietClose(held.pop());
        }
    }

    /** The JVM refuses even shared locks that overlap, so readers take turns at byte 0. A writer takes all bytes. */
    private void keepOutThisProcess(Path directory, boolean shared) throws IOException {
        FileChannel guard = open(directory.resolve("LOCK.jvm"), shared);
        long ownByte = Thread.currentThread().getId();
        if (!(shared ? tryLock(guard, ownByte, 1) : tryLock(guard, 0, Long.MAX_VALUE))) {
            throw new StoreInUseException(directory + " is in use: this process already has the store open");
        }
        while (shared && !tryLock(guard, 0, 1)) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    private void keepOutOtherProcesses(Path directory, boolean shared) throws IOException {
        if (open(directory.resolve("LOCK"), shared).tryLock(0, Long.MAX_VALUE, shared) == null) {
            throw new StoreInUseException(directory + " is in use: another process has the store open");
        }
    }

    private FileChannel open(Path file, boolean shared) throws IOException {
        held.push(shared ? FileChannel.open(file, READ) : FileChannel.open(file, READ, WRITE, CREATE));
        return held.getFirst();
    }

    private static boolean tryLock(FileChannel channel, long position, long size) throws IOException {
        try {
            return channel.tryLock(position, size, true) != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }
}
