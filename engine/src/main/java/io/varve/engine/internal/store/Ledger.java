package io.varve.engine.internal.store;

import io.varve.engine.internal.manifest.Manifest;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The manifest of an open store, and its only commit point. Whoever changes the manifest and memory together holds
 * this object's lock over both. It comes last in the order of locks: commit lock, log, ledger.
 */
final class Ledger {
    private final Context context;
    private final Timestamps timestamps;
    private final AtomicLong nextFileId;
    private volatile Manifest current;

    Ledger(Context context, Manifest manifest, Timestamps timestamps) {
        this.context = context;
        this.timestamps = timestamps;
        current = manifest;
        nextFileId = new AtomicLong(manifest.nextFileId());
    }

    Manifest current() {
        return current;
    }

    long newFileId() {
        return nextFileId.getAndIncrement();
    }

    void update(Consumer<Manifest> change) {
        update(change, () -> {});
    }

    /**
     * Makes a change durable, and then has memory follow it. If this throws and the store is still writable, nothing
     * has changed.
     */
    synchronized void update(Consumer<Manifest> change, Runnable follow) {
        context.health().checkNotReadOnly();
        Manifest next = current.copy();
        change.accept(next);
        next.raise(0, nextFileId.get(), timestamps.highest());
        context.directory().stage(next);
        try {
            context.directory().publish();
            current = next;
            follow.run();
        } catch (RuntimeException | Error e) {
            throw context.health().makeReadOnly(e);
        }
    }
}
