package io.varve.compatibility;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds, reads and copies the project's files. */
public final class Folders {
    public static final Path PROJECT = Path.of("..");

    private Folders() {}

    /** The files at any depth whose names end so, in order. */
    public static List<Path> files(Path folder, String ending) {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(
                            path -> Files.isRegularFile(path) && path.toString().endsWith(ending))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The folders of the modules that the root POM names. */
    public static List<Path> modules() {
        return read(PROJECT.resolve("pom.xml"))
                .lines()
                .filter(line -> line.contains("<module>"))
                .map(line -> PROJECT.resolve(line.replaceAll("</?module>", "").strip()))
                .toList();
    }

    /** The Java files of every module's {@code main} or {@code test} source. */
    public static List<Path> sources(String set) {
        return modules().stream()
                .map(module -> module.resolve("src").resolve(set).resolve("java"))
                .filter(Files::isDirectory)
                .flatMap(folder -> files(folder, ".java").stream())
                .toList();
    }

    public static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Overwrites no file. */
    public static Path copy(Path folder, Path target) throws IOException {
        for (Path file : files(folder, "")) {
            Path copy = target.resolve(folder.relativize(file));
            Files.createDirectories(copy.getParent());
            Files.copy(file, copy);
        }
        return target;
    }
}
