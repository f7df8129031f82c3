package io.varve.core.internal.system;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.varve.error.StoreInUseException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.agrona.CloseHelper;

/**
 * Keeps other processes, and other openers in this one, out of a directory.
 *
 * <p>POSIX drops a process's lock when the process closes any descriptor of the file, so a refused second opener must
 * never have opened {@code LOCK}. It is stopped first at {@code LOCK.jvm}, by the JVM's own table of locks.
 */
final class DirectoryLock implements Disk.Handle {
    private final Deque<AutoCloseable> held = new ArrayDeque<>();

    private DirectoryLock() {}

    static DirectoryLock acquire(Path directory, boolean shared) throws IOException {
        var lock = new DirectoryLock();
        try {
            lock.take(directory.resolve("LOCK.jvm"), !shared, true);
            lock.take(directory.resolve("LOCK"), !shared, shared);
            return lock;
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    private void take(Path file, boolean create, boolean shared) throws IOException {
        if (!create && !Files.exists(file)) {
            return; // No writer has it open, and a reader may be on a medium that it cannot write.
        }
        FileChannel channel = create ? FileChannel.open(file, READ, WRITE, CREATE) : FileChannel.open(file, READ);
        held.push(channel);
        FileLock lock;
        try {
            lock = channel.tryLock(0, Long.MAX_VALUE, shared);
        } catch (OverlappingFileLockException e) {
            throw new StoreInUseException(file.getParent() + " is in use: this process already has the store open");
        }
        if (lock == null) {
            throw new StoreInUseException(file.getParent() + " is in use: another process has the store open");
        }
    }

    @Override
    public void close() {
        while (!held.isEmpty()) {
            CloseHelper.quietClose(held.pop());
        }
    }
}
