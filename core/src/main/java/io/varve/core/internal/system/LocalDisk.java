package io.varve.core.internal.system;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.varve.error.StorageException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/**
 * The operating system's files. An interrupt closes the {@link FileChannel} that it meets, and loses a new mapping that
 * nothing can then unmap. So streams do the writing, and mapping is done on a thread that no one else can interrupt.
 */
public final class LocalDisk implements Disk {
    private static final boolean WINDOWS = File.separatorChar == '\\';

    private interface Call<T> {
        T run() throws IOException;
    }

    private interface Action {
        void run() throws IOException;
    }

    @Override
    public Output create(Path file) {
        FileOutputStream stream = call("create", file, () -> new FileOutputStream(file.toFile()));
        return new Output() {
            @Override
            public void write(byte[] source, int offset, int length) {
                run("write", file, () -> stream.write(source, offset, length));
            }

            @Override
            public void sync() {
                run("sync", file, () -> stream.getFD().sync());
            }

            @Override
            public void close() {
                try {
                    stream.close();
                } catch (IOException ignored) {
                    // Nothing is relied on unless it was synced, and a sync reports the same faults.
                }
            }
        };
    }

    @Override
    public Mapping map(Path file) {
        return map(file, MapMode.READ_ONLY, READ);
    }

    @Override
    public WritableMapping mapWritable(Path file) {
        return map(file, MapMode.READ_WRITE, READ, WRITE);
    }

    @Override
    public void syncDirectory(Path directory) {
        if (!WINDOWS) { // It cannot open a directory.
            run("sync", directory, () -> {
                // This kind of channel ignores interrupts. A retry would not do: a failed sync is reported only once.
                try (var channel = AsynchronousFileChannel.open(directory, READ)) {
                    channel.force(true);
                }
            });
        }
    }

    @Override
    public void createDirectory(Path directory) {
        if (!isDirectory(directory)) {
            run("create", directory, () -> Files.createDirectories(directory));
        }
    }

    @Override
    public void rename(Path from, Path to) {
        run("rename", from, () -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE));
    }

    @Override
    public boolean link(Path existing, Path link) {
        try {
            Files.createLink(link, existing);
            return true;
        } catch (IOException | UnsupportedOperationException e) {
            return false; // The caller copies instead, and so meets any fault that is not about links.
        }
    }

    @Override
    public void delete(Path path) {
        run("delete", path, () -> Files.deleteIfExists(path));
    }

    @Override
    public boolean exists(Path path) {
        return Files.exists(path);
    }

    @Override
    public boolean isDirectory(Path path) {
        return Files.isDirectory(path);
    }

    @Override
    public List<String> list(Path directory) {
        return call("list", directory, () -> {
            try (Stream<Path> entries = Files.list(directory)) {
                return entries.map(path -> path.getFileName().toString())
                        .sorted()
                        .toList();
            }
        });
    }

    @Override
    public long freeBytes(Path directory) {
        return directory.toFile().getUsableSpace();
    }

    @Override
    public Handle lock(Path directory, boolean shared) {
        return call("lock", directory, () -> DirectoryLock.acquire(directory, shared));
    }

    private static LocalMapping map(Path file, MapMode mode, OpenOption... options) {
        var mapped = new CompletableFuture<LocalMapping>();
        Runnable task = () -> {
            try (FileChannel channel = FileChannel.open(file, options)) {
                mapped.complete(new LocalMapping(file, channel, mode));
            } catch (IOException | RuntimeException | Error e) {
                mapped.completeExceptionally(e);
            }
        };
        var thread = new Thread(task, "varve-map");
        thread.start();
        ThreadScheduler.join(thread);
        try {
            return mapped.join();
        } catch (CompletionException e) {
            throw failure("map", file, Objects.requireNonNull(e.getCause()));
        }
    }

    private static void run(String verb, Path path, Action action) {
        try {
            action.run();
        } catch (IOException e) {
            throw failure(verb, path, e);
        }
    }

    private static <T> T call(String verb, Path path, Call<T> call) {
        try {
            return call.run();
        } catch (IOException e) {
            throw failure(verb, path, e);
        }
    }

    static StorageException failure(String verb, Path path, Throwable cause) {
        String reason = cause instanceof FileSystemException e ? e.getReason() : cause.getMessage();
        return new StorageException(
                "cannot " + verb + " " + path + ": "
                        + (reason != null ? reason : cause.getClass().getSimpleName()),
                cause);
    }
}
