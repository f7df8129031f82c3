package io.varve.bench.system;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A new folder, which closing deletes with all that it holds. */
public record ScratchFolder(Path path) implements AutoCloseable {
    public static ScratchFolder in(Path parent) {
        try {
            return new ScratchFolder(Files.createTempDirectory(Files.createDirectories(parent), "varve-bench-"));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot make a folder in " + parent + ": " + e, e);
        }
    }

    public static Path systemParent() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    @Override
    public void close() {
        try (Stream<Path> paths = Files.walk(path)) {
            for (Path each : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(each);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot delete " + path + ": " + e, e);
        }
    }
}
