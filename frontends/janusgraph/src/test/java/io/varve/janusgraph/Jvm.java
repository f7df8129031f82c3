package io.varve.janusgraph;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A fresh JVM with the tests' class path and no flag. */
final class Jvm {
    private Jvm() {}

    static ProcessBuilder running(String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }
}
