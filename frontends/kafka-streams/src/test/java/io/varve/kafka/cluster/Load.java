package io.varve.kafka.cluster;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

/** Sends numbered writes at a steady rate from another thread, each once the one before is acknowledged. */
final class Load implements AutoCloseable {
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final AtomicInteger acknowledged = new AtomicInteger();
    private final CompletableFuture<Integer> stopped = new CompletableFuture<>();
    private volatile boolean stopping;

    Load(IntFunction<Future<?>> write) {
        thread.execute(() -> {
            try {
                for (; !stopping; TimeUnit.MILLISECONDS.sleep(2)) {
                    write.apply(acknowledged.get()).get();
                    acknowledged.incrementAndGet();
                }
                stopped.complete(acknowledged.get());
            } catch (Exception e) {
                stopped.completeExceptionally(e);
            }
        });
    }

    int acknowledged() {
        return acknowledged.get();
    }

    /** Returns how many writes were sent, all of them acknowledged. */
    int stop() {
        stopping = true;
        return stopped.join();
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
