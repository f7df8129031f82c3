package io.varve.core.internal.system;

import static io.varve.core.internal.system.DiskErrors.failure;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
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
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operating system's files.
 *
 * <p>Java's ways to sync are not the same call on every system. On macOS only {@code F_FULLFSYNC} empties the drive's
 * cache, and only a channel's {@code force} issues it. Windows cannot open a directory, and Java renames there without
 * writing through. So these are the calls that are made:
 *
 * <pre>
 *               Linux    macOS                    Windows
 * a file        fsync    F_FULLFSYNC              FlushFileBuffers
 * a mapping     msync    msync and F_FULLFSYNC    FlushViewOfFile and FlushFileBuffers
 * a directory   fsync    F_FULLFSYNC              none, but a file is flushed again once it is renamed
 * </pre>
 *
 * An interrupt closes the {@link FileChannel} that it meets, and loses a new mapping that nothing can then unmap. So
 * streams do the writing, and mapping is done on a thread that no one else can interrupt. Syncs go through an
 * {@link AsynchronousFileChannel}, whose {@code force} is the same system call, made on the caller's thread, but
 * ignores interrupts. A retry would not do: a failed sync is reported only once.
 */
public final class LocalDisk implements Disk {
    /** Files that are only read leave this many mappings to the JVM and the application, and are not mapped then. */
    private static final int MAPPINGS_LEFT_BY_READERS = 4096;
    /** The log cannot do without its few, so it may go further. */
    private static final int MAPPINGS_LEFT_BY_WRITERS = 256;
    /** A file that cannot be mapped is copied to memory up to this size, and above it takes a descriptor. */
    private static final int MAX_COPIED_BYTES = 16 << 10;

    private static final int MAX_RENAME_TRIES = 1_000;
    private static final long RENAME_PAUSE_NANOS = 2_000_000;

    private final Platform platform;
    private final ProcessLimits limits;
    private final LockKeeper lockKeeper = new LockKeeper();

    private interface Call<T> {
        T run() throws IOException;
    }

    private interface Action {
        void run() throws IOException;
    }

    public LocalDisk() {
        this(Platform.current(), new ProcessLimits(Path.of("/proc")));
    }

    LocalDisk(Platform platform, ProcessLimits limits) {
        this.platform = platform;
        this.limits = limits;
    }

    @Override
    public Output create(Path file) {
        return call("create", file, () -> {
            // On Windows such a channel starts threads that never end, and the stream's own sync is enough.
            AsynchronousFileChannel syncChannel = platform == Platform.WINDOWS
                    ? null
                    : AsynchronousFileChannel.open(file, Set.of(WRITE, CREATE), null, Permissions.ofNewFile(file));
            try {
                return new LocalOutput(file, new FileOutputStream(file.toFile()), syncChannel);
            } catch (IOException | RuntimeException e) {
                Quietly.close(syncChannel);
                throw e;
            }
        });
    }

    @Override
    public Mapping map(Path file) {
        return call(
                "map",
                file,
                () -> limits.tryTakeMapping(MAPPINGS_LEFT_BY_READERS)
                        ? map(file, MapMode.READ_ONLY, null, READ)
                        : openUnmapped(file));
    }

    @Override
    public WritableMapping mapWritable(Path file) {
        return call("map", file, () -> {
            if (!limits.tryTakeMapping(MAPPINGS_LEFT_BY_WRITERS)) {
                throw new IOException("the process has nearly all the mappings that vm.max_map_count allows");
            }
            AsynchronousFileChannel syncChannel =
                    platform == Platform.MACOS ? AsynchronousFileChannel.open(file, WRITE) : null;
            try {
                return map(file, MapMode.READ_WRITE, syncChannel, READ, WRITE);
            } catch (RuntimeException | Error e) {
                Quietly.close(syncChannel);
                throw e;
            }
        });
    }

    @Override
    public void syncDirectory(Path directory) {
        if (platform != Platform.WINDOWS) {
            run("sync", directory, () -> {
                try (var channel = AsynchronousFileChannel.open(directory, READ)) {
                    channel.force(true);
                }
            });
        }
    }

    /** Only Windows needs the right to write for it. */
    @Override
    public void syncExisting(Path file) {
        if (isDirectory(file)) {
            syncDirectory(file);
            return;
        }
        run("sync", file, () -> {
            try (var channel = AsynchronousFileChannel.open(file, platform == Platform.WINDOWS ? WRITE : READ)) {
                channel.force(true);
            }
        });
    }

    @Override
    public void createDirectory(Path directory) {
        if (!isDirectory(directory)) {
            run("create", directory, () -> Files.createDirectories(directory, Permissions.ofNewDirectory(directory)));
        }
    }

    @Override
    public void rename(Path from, Path to) {
        run("rename", from, () -> move(from, to));
        if (platform == Platform.WINDOWS) {
            run("sync", to, () -> {
                try (var renamed = new RandomAccessFile(to.toFile(), "rw")) {
                    renamed.getFD().sync();
                }
            });
        }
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
        return call("lock", directory, () -> DirectoryLock.acquire(directory, shared, lockKeeper));
    }

    /** Windows replaces no file while a reader has it open, which one that copies a manifest does for a moment. */
    private void move(Path from, Path to) throws IOException {
        for (int tries = 1; ; tries++) {
            try {
                Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
                return;
            } catch (FileSystemException e) {
                if (platform != Platform.WINDOWS || tries == MAX_RENAME_TRIES || !exists(from) || !exists(to)) {
                    throw e;
                }
                LockSupport.parkNanos(RENAME_PAUSE_NANOS);
            }
        }
    }

    private Mapping openUnmapped(Path file) throws IOException {
        long size = Files.size(file);
        if (size <= MAX_COPIED_BYTES) {
            try (var input = new FileInputStream(file.toFile())) {
                return new CopiedFile(input.readNBytes((int) size));
            }
        }
        if (!limits.tryTakeDescriptor()) {
            throw new IOException("the process has nearly all the mappings that vm.max_map_count allows,"
                    + " and half the descriptors that ulimit -n allows");
        }
        return new UnmappedFile(file, size);
    }

    private static LocalMapping map(
            Path file, MapMode mode, @Nullable AsynchronousFileChannel syncChannel, OpenOption... options) {
        var mapped = new CompletableFuture<LocalMapping>();
        Runnable task = () -> {
            try (FileChannel channel = FileChannel.open(file, options)) {
                mapped.complete(new LocalMapping(file, channel, mode, syncChannel));
            } catch (IOException | RuntimeException | Error e) {
                mapped.completeExceptionally(e);
            }
        };
        var thread = new Thread(task, "varve-map");
        try {
            thread.start();
        } catch (OutOfMemoryError e) { // The system allows no more threads.
            throw failure("map", file, e);
        }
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
}
