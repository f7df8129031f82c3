package io.varve.bench.system;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/** A fresh JVM on this one's class path, with a folder of its own. Neither outlives the run, even after Ctrl-C. */
public record ChildJvm(Class<?> main, List<String> flags, Path parentFolder) {
    /** Passes the folder and then the arguments, hands over each line of output, and returns the exit status. */
    public int run(List<?> arguments, Consumer<String> output) throws IOException {
        var cleanedUp = new CountDownLatch(1);
        try (ScratchFolder folder = ScratchFolder.in(parentFolder)) {
            Process child = new ProcessBuilder(command(folder.path(), arguments))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(child, cleanedUp)));
            try (BufferedReader lines = child.inputReader(StandardCharsets.UTF_8)) {
                lines.lines().forEach(output);
                return child.onExit().join().exitValue();
            } finally {
                child.destroyForcibly().onExit().join();
            }
        } finally {
            cleanedUp.countDown();
        }
    }

    private List<String> command(Path folder, List<?> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName(), folder.toString()));
        arguments.forEach(each -> command.add(each instanceof Enum<?> constant ? constant.name() : each.toString()));
        return command;
    }

    private static void stop(Process child, CountDownLatch cleanedUp) {
        child.destroyForcibly();
        try {
            cleanedUp.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
