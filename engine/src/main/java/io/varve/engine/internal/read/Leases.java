package io.varve.engine.internal.read;

import io.varve.engine.internal.env.Health;
import io.varve.error.ClosedException;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * The cursors and snapshots that users hold. The store takes their pins back when it closes, or when the garbage
 * collector finds one abandoned, and says so in its log.
 */
public final class Leases {
    private final Health health;
    private final Set<Lease> open = ConcurrentHashMap.newKeySet();
    private final ReferenceQueue<Object> abandoned = new ReferenceQueue<>();

    /** Whoever uses the pinned memory synchronizes on the lease and calls {@link #checkOpen} first. */
    public final class Lease extends PhantomReference<Object> {
        private final Supplier<String> description;
        private final Runnable release;
        private volatile boolean closed;
        private volatile boolean mustBeClosed = true;

        private Lease(Object holder, Supplier<String> description, Runnable release) {
            super(holder, abandoned);
            this.description = description;
            this.release = release;
        }

        public void checkOpen() {
            health.checkOpen();
            if (closed) {
                throw new ClosedException(description.get() + " is closed");
            }
        }

        /** For one that Varve holds on a caller's behalf, and that is no leak if the store closes first. */
        public void excuse() {
            mustBeClosed = false;
        }

        /** Says whether it was still open. */
        public synchronized boolean close() {
            if (closed) {
                return false;
            }
            closed = true;
            open.remove(this);
            release.run();
            return true;
        }
    }

    public Leases(Health health) {
        this.health = health;
    }

    /** Takes pins, once nothing is left that could fail. None of the functions may refer to the holder. */
    public Lease open(Object holder, Supplier<String> description, Runnable retain, Runnable release) {
        var lease = new Lease(holder, description, release);
        int unused = lease.hashCode(); // A first hash under its lock would make the JVM allocate a monitor.
        synchronized (lease) {
            open.add(lease);
            retain.run();
        }
        if (health.isClosed()) { // Closing may have passed it by.
            lease.close();
        }
        lease.checkOpen();
        return lease;
    }

    /** For a holder that may be abandoned, which is then no leak. */
    public Lease openForCleanup(Object holder, Supplier<String> description, Runnable release) {
        Lease lease = open(holder, description, () -> {}, release);
        lease.excuse();
        return lease;
    }

    public int count() {
        return open.size();
    }

    public boolean reclaimAbandoned() {
        for (Reference<?> lease = abandoned.poll(); lease != null; lease = abandoned.poll()) {
            reclaim((Lease) lease);
        }
        return false;
    }

    public void closeAll() {
        open.forEach(Leases::reclaim);
    }

    private static void reclaim(Lease lease) {
        if (lease.close() && lease.mustBeClosed) {
            LoggerFactory.getLogger(Leases.class).warn("Leak: {} was never closed", lease.description.get());
        }
    }
}
