package io.varve.core.internal.system;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.varve.error.StoreInUseException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps other processes, and other openers in this one, out of a directory.
 *
 * <p>An opener in this process is stopped at {@link #GUARD}, by the JVM's own table of locks. All class loaders share
 * that table, and reading the file does not disturb it. Only an opener that passes touches the {@link LockFile}.
 */
final class DirectoryLock implements Handle {
    static final String GUARD = "LOCK.jvm";
    private static final String LOCK = "LOCK";

    @GuardedBy("this")
    private final Deque<AutoCloseable> held = new ArrayDeque<>();

    private DirectoryLock() {}

    static DirectoryLock acquire(Path directory, boolean shared, LockKeeper keeper) throws IOException {
        var lock = new DirectoryLock();
        try {
            // A reader creates nothing: it may be on a medium that it cannot write, where no writer can be either.
            if (!shared || Files.exists(directory.resolve(GUARD))) {
                lock.keepOutThisProcess(directory, shared);
            }
            if (!shared || Files.exists(directory.resolve(LOCK))) {
                lock.keepOutOtherProcesses(directory, shared, keeper);
            }
            return lock;
        } catch (IOException | RuntimeException | Error e) {
            lock.close();
            throw e;
        }
    }

    @Override
    public synchronized void close() {
        while (!held.isEmpty()) {
            Quietly.close(held.pop());
        }
    }

    /** The JVM refuses even shared locks that overlap, so readers take turns at byte 0. A writer takes all bytes. */
    private void keepOutThisProcess(Path directory, boolean shared) throws IOException {
        Path file = directory.resolve(GUARD);
        FileChannel guard = hold(shared ? FileChannel.open(file, READ) : openOrCreate(file));
        long ownByte = Thread.currentThread().getId();
        if (!(shared ? tryLock(guard, ownByte, 1) : tryLock(guard, 0, Long.MAX_VALUE))) {
            throw new StoreInUseException(directory + " is in use: this process already has the store open");
        }
        while (shared && !tryLock(guard, 0, 1)) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    private void keepOutOtherProcesses(Path directory, boolean shared, LockKeeper keeper) throws IOException {
        Path path = directory.resolve(LOCK);
        if (!shared) {
            openOrCreate(path).close();
        }
        LockFile file = hold(new LockFile(path, shared));
        if (!file.tryAcquire()) {
            throw new StoreInUseException(directory + " is in use: another process has the store open");
        }
        hold(keeper.keep(file));
    }

    private synchronized <T extends AutoCloseable> T hold(T resource) {
        held.push(resource);
        return resource;
    }

    private static FileChannel openOrCreate(Path file) throws IOException {
        return FileChannel.open(file, Set.of(READ, WRITE, CREATE), Permissions.ofNewFile(file));
    }

    private static boolean tryLock(FileChannel channel, long position, long size) throws IOException {
        try {
            return channel.tryLock(position, size, true) != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }
}
