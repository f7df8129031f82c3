package io.varve.bench.system;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs work on threads of its own, which never keep a JVM alive. */
public final class Threads {
    private Threads() {}

    /** Gives each thread its number, from zero. */
    public static <T> List<CompletableFuture<T>> start(int threads, IntFunction<T> work) {
        return IntStream.range(0, threads)
                .mapToObj(number -> CompletableFuture.supplyAsync(() -> work.apply(number), Threads::startDaemon))
                .toList();
    }

    /** Waits for all, so that none still uses a store, and then throws the first failure if there was one. */
    public static <T> List<T> join(List<CompletableFuture<T>> started) {
        try {
            CompletableFuture.allOf(started.toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
        return started.stream().map(CompletableFuture::join).toList();
    }

    private static void startDaemon(Runnable task) {
        var thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
    }
}
