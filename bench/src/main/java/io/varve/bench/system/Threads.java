package io.varve.bench.system;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs work on threads of its own, which never keep a JVM alive. */
public final class Threads {
    /**
     * A number keeps its thread. The C library gives each new thread another malloc arena, so with a thread for each
     * round a native engine's cache would be built anew in fresh pages, and its reads would run at a third of their
     * speed.
     */
    private static final Map<Integer, Executor> BY_NUMBER = new ConcurrentHashMap<>();

    private Threads() {}

    /** Gives each thread its number, from zero. */
    public static <T> List<CompletableFuture<T>> start(int threads, IntFunction<T> work) {
        return IntStream.range(0, threads)
                .mapToObj(number -> CompletableFuture.supplyAsync(() -> work.apply(number), thread(number)))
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

    private static Executor thread(int number) {
        return BY_NUMBER.computeIfAbsent(number, unused -> Executors.newSingleThreadExecutor(Threads::daemon));
    }

    private static Thread daemon(Runnable task) {
        var thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    }
}
