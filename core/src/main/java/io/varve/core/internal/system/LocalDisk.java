package io.varve.core.internal.system;

import io.varve.error.StorageException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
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

    private interface ChannelCall<T> {
        T run(FileChannel channel) throws IOException;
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
        ChannelCall<Mapping> map = channel -> new LocalMapping(file, channel, FileChannel.MapMode.READ_ONLY);
        return withChannel("map", file, map, StandardOpenOption.READ);
    }

    @Override
    public WritableMapping mapWritable(Path file) {
        ChannelCall<WritableMapping> map = channel -> new LocalMapping(file, channel, FileChannel.MapMode.READ_WRITE);
        return withChannel("map", file, map, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }

    @Override
    public void syncDirectory(Path directory) {
        if (!WINDOWS) { // It cannot open a directory.
            force(directory);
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

    /**
     * This kind of channel ignores interrupts. Trying again would not do: the kernel reports a failed sync only once.
     */
    private static void force(Path path) {
        run("sync", path, () -> {
            try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(path, StandardOpenOption.READ)) {
                channel.force(true);
            }
        });
    }

    private static <T> T withChannel(String verb, Path path, ChannelCall<T> call, OpenOption... options) {
        var task = new FutureTask<T>(() -> {
            try (FileChannel channel = FileChannel.open(path, options)) {
                return call.run(channel);
            }
        });
        var thread = new Thread(task, "varve-map");
        thread.start();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    thread.join();
                    return task.get();
                } catch (InterruptedException e) {
                    interrupted = true;
                } catch (ExecutionException e) {
                    throw failure(verb, path, Objects.requireNonNull(e.getCause()));
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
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
