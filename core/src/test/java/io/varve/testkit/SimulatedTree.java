package io.varve.testkit;

import io.varve.error.StorageException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Finds the nodes of a {@link SimulatedDisk} by path. */
record SimulatedTree(SimulatedDirectory root) {
    static StorageException failure(Path path, String reason) {
        return new StorageException("cannot use " + path + ": " + reason, null);
    }

    static String name(Path path) {
        return path.getFileName().toString();
    }

    /** The node at a path, or null. */
    SimulatedNode find(Path path) {
        SimulatedNode node = root;
        for (Path name : path.normalize()) {
            node = node instanceof SimulatedDirectory directory ? directory.entries.get(name.toString()) : null;
        }
        return node;
    }

    SimulatedFile file(Path path) {
        if (find(path) instanceof SimulatedFile file) {
            return file;
        }
        throw failure(path, "No such file");
    }

    SimulatedDirectory directory(Path path) {
        if (find(path) instanceof SimulatedDirectory directory) {
            return directory;
        }
        throw failure(path, "No such directory");
    }

    SimulatedDirectory parent(Path path) {
        return path.getParent() == null ? root : directory(path.getParent());
    }

    /** Every file, in path order. */
    Map<Path, SimulatedFile> files() {
        Map<Path, SimulatedFile> files = new TreeMap<>();
        collect(Path.of("/"), root, files);
        return files;
    }

    long usedBytes() {
        return files().values().stream()
                .distinct()
                .mapToLong(SimulatedFile::size)
                .sum();
    }

    /** A tree of one copy of each node, so that hard links stay linked. */
    SimulatedTree map(BiFunction<SimulatedNode, UnaryOperator<SimulatedNode>, SimulatedNode> copier) {
        Map<SimulatedNode, SimulatedNode> copies = new HashMap<>();
        UnaryOperator<SimulatedNode> copyOnce = new UnaryOperator<>() {
            @Override
            public SimulatedNode apply(SimulatedNode node) {
                if (!copies.containsKey(node)) {
                    copies.put(node, copier.apply(node, this));
                }
                return copies.get(node);
            }
        };
        return new SimulatedTree((SimulatedDirectory) copyOnce.apply(root));
    }

    private static void collect(Path path, SimulatedNode node, Map<Path, SimulatedFile> files) {
        if (node instanceof SimulatedDirectory directory) {
            directory.entries.forEach((name, child) -> collect(path.resolve(name), child, files));
        } else {
            files.put(path, (SimulatedFile) node);
        }
    }
}
