package io.varve.bench.scale;

import io.varve.bench.system.Threads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Watches work that runs on other threads. */
final class Sampling {
    private static final long PERIOD_NANOS = 20_000_000;

    private Sampling() {}

    /** Samples at least once and then until all have ended, and throws their failure if they have one. */
    static <T> List<T> during(List<CompletableFuture<T>> work, Runnable sample) {
        do {
            sample.run();
            LockSupport.parkNanos(PERIOD_NANOS);
        } while (!work.stream().allMatch(CompletableFuture::isDone));
        return Threads.join(work);
    }
}
