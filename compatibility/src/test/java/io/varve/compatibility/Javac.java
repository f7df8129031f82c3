package io.varve.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;

/** Compiles sources that a test has made. */
public final class Javac {
    private Javac() {}

    /** Leaves the sources, which are keyed by file name, and their classes in the folder. */
    public static URLClassLoader compile(Path folder, String classPath, Map<String, String> sources)
            throws IOException {
        Files.createDirectories(folder);
        List<String> arguments =
                new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8", "-cp", classPath, "-d", folder.toString()));
        for (var source : sources.entrySet()) {
            Path file = Files.writeString(folder.resolve(source.getKey()), source.getValue());
            arguments.add(file.toString());
        }
        var messages = new StringWriter();
        var out = new PrintWriter(messages);
        int status = ToolProvider.findFirst("javac").orElseThrow().run(out, out, arguments.toArray(String[]::new));
        assertThat(status).as(messages.toString()).isZero();
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, Javac.class.getClassLoader());
    }
}
