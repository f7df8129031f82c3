package io.varve.threads;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A test's threads. Closing waits for those with a set amount of work, stops the rest, and throws any failure. */
final class Crew implements AutoCloseable {
    private final List<Thread> finite = new CopyOnWriteArrayList<>();
    private final List<Thread> endless = new CopyOnWriteArrayList<>();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private volatile boolean stopping;

    /** Invites another thread to run here, so that few cores still see many interleavings. */
    @SuppressWarnings("ThreadPriorityCheck") // No outcome depends on it.
    static void giveWay() {
        Thread.yield();
    }

    Thread start(Runnable work) {
        return start(work, finite);
    }

    /** Runs it at least once, and again until all that was given to {@link #start} has ended. */
    Thread repeat(Runnable work) {
        Runnable loop = () -> {
            do {
                work.run();
                giveWay();
            } while (!stopping && failure.get() == null);
        };
        return start(loop, endless);
    }

    /** Runs it again and again until it throws, which it must do in the given way. */
    void until(Class<? extends RuntimeException> ending, Runnable work) {
        start(() -> assertThatExceptionOfType(ending).isThrownBy(() -> {
            while (true) {
                work.run();
                giveWay();
            }
        }));
    }

    /** Waits for a condition, unless a thread fails first. */
    void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            rethrow();
            LockSupport.parkNanos(200_000);
        }
    }

    @Override
    public void close() {
        try {
            await(() -> finite.stream().noneMatch(Thread::isAlive));
        } finally {
            stopping = true;
        }
        await(() -> endless.stream().noneMatch(Thread::isAlive));
        rethrow();
    }

    private Thread start(Runnable work, List<Thread> group) {
        var thread = new Thread(work, "crew");
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((unused, thrown) -> failure.compareAndSet(null, thrown));
        thread.start();
        group.add(thread);
        return thread;
    }

    private void rethrow() {
        if (failure.get() != null) {
            throw new AssertionError("a thread failed: " + failure.get(), failure.get());
        }
    }
}
