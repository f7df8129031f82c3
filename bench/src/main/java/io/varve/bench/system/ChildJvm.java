package io.varve.bench.system;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A fresh JVM on this one's class path, with a folder of its own. Neither outlives the run, even after Ctrl-C. */
public record ChildJvm(Class<?> main, List<String> flags, Path parentFolder) {
    /** Passes a path for data and then the arguments, hands over each line of output, and returns the exit status. */
    public int run(List<?> arguments, Consumer<String> output) throws IOException {
        var started = new CompletableFuture<Process>();
        var cleanedUp = new CompletableFuture<Boolean>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            CompletableFuture.anyOf(started, cleanedUp).join();
            if (started.isDone()) {
                started.join().destroyForcibly();
            }
            cleanedUp.join();
        }));
        try (ScratchFolder folder = ScratchFolder.in(parentFolder)) {
            Process child = new ProcessBuilder(command(folder.path(), arguments))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            started.complete(child);
            try (BufferedReader lines = child.inputReader(StandardCharsets.UTF_8)) {
                lines.lines().forEach(output);
                return child.onExit().join().exitValue();
            } finally {
                child.destroyForcibly().onExit().join();
            }
        } finally {
            cleanedUp.complete(true);
        }
    }

    private List<String> command(Path folder, List<?> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        command.add("-Djava.io.tmpdir=" + folder); // For the native libraries that it unpacks.
        command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.add(folder.resolve("data").toString());
        arguments.forEach(each -> command.add(each instanceof Enum<?> constant ? constant.name() : each.toString()));
        return command;
    }
}
