package io.varve.server.internal.wire;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the bytes of the requests and answers that a server holds. No connection gets more than half of the limit, and
 * each has a little outside it, so that small statements go on whatever other clients hold. Thread-safe.
 */
public final class Buffers {
    private static final int OWN_BYTES = 128 << 10;

    private final long limitBytes;
    private final AtomicLong sharedBytes = new AtomicLong();

    public Buffers(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    public Share newShare() {
        return new Share();
    }

    /** What one connection holds. Thread-safe. */
    public final class Share {
        private long heldBytes;
        private boolean closed;

        private Share() {}

        public synchronized boolean hasRoomFor(long bytes) {
            long wanted = heldBytes + bytes;
            return wanted <= OWN_BYTES
                    || (wanted <= limitBytes / 2
                            && sharedBytes.get() + shared(wanted) - shared(heldBytes) <= limitBytes);
        }

        /** Counts bytes whether or not there is room. A negative number gives them back. */
        public synchronized void add(long bytes) {
            long change = shared(heldBytes + bytes) - shared(heldBytes);
            heldBytes += bytes;
            if (change != 0 && !closed) {
                sharedBytes.addAndGet(change);
            }
        }

        /** Gives all back, and takes nothing from the others from now on. */
        public synchronized void close() {
            if (!closed) {
                closed = true;
                sharedBytes.addAndGet(-shared(heldBytes));
            }
        }

        /** The answer for when there is no room. */
        public Refusal refusal() {
            return Refusal.overloaded("the server has " + limitBytes + " bytes for requests and answers, half of them"
                    + " for one connection, and they do not suffice now; try again, or with less at once");
        }
    }

    private static long shared(long heldBytes) {
        return Math.max(0, heldBytes - OWN_BYTES);
    }
}
