package io.varve.engine.internal.store;

import io.varve.core.internal.system.Scheduler;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Work that its owner does itself, unless an idle thread has taken it first. So the owner never waits in a queue. */
final class Errand<T> {
    private final Supplier<T> work;
    private volatile boolean taken;
    private @Nullable T result;
    private @Nullable Throwable failure;

    Errand(Supplier<T> work) {
        this.work = work;
    }

    void offerTo(Scheduler scheduler, Scheduler.Lane lane) {
        scheduler.execute(lane, () -> {
            if (!taken) {
                runOnce();
            }
        });
    }

    /** Does the work or waits for it, and throws what it threw. */
    synchronized T finish() {
        runOnce();
        Failures.rethrow(failure);
        return Objects.requireNonNull(result);
    }

    /** Ensures that the work is not running and never will be, and undoes it if it was done. */
    synchronized void cancel(Consumer<T> undo) {
        taken = true;
        if (result != null) {
            undo.accept(result);
        }
    }

    private synchronized void runOnce() {
        if (!taken) {
            taken = true;
            try {
                result = work.get();
            } catch (RuntimeException | Error e) {
                failure = e;
            }
        }
    }
}
