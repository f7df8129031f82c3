package io.varve.commitlog.internal;

/**
 * Syncs the log for many threads at once. One of them leads: it syncs all that has been appended, on its own thread,
 * while the others wait and appends go on.
 *
 * <p>Each sync then appends a mark, which is how replay tells damage from a torn tail. The mark lies in the pages that
 * the next sync writes anyway, so it costs no I/O, and no group is durable without the mark of the one before.
 */
final class GroupCommit {
    private final LogTail tail;
    private volatile long synced;
    private volatile long durablyMarked;
    private boolean led;

    GroupCommit(LogTail tail) {
        this.tail = tail;
        synced = tail.lastSequence();
        durablyMarked = synced;
    }

    long synced() {
        return synced;
    }

    /** Whether all that a power cut could take is the mark of the last sync. */
    boolean onlyMarkIsUnsynced() {
        long sequence = synced;
        return durablyMarked < sequence && sequence == tail.lastSequence();
    }

    void sync(long sequence) {
        if (sequence > synced && awaitLead(sequence)) {
            lead();
        }
    }

    void syncMark() {
        if (onlyMarkIsUnsynced()) {
            sync(Long.MAX_VALUE);
        }
    }

    /** Waits for a sync in progress. */
    void awaitIdle() {
        awaitLead(Long.MAX_VALUE);
        resign();
    }

    /** Returns true as the leader, or false once another leader has synced the sequence. */
    private synchronized boolean awaitLead(long sequence) {
        boolean interrupted = false;
        while (led && sequence > synced) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (sequence <= synced) {
            return false;
        }
        led = true;
        return true;
    }

    private void lead() {
        try {
            LogTail.Group group = tail.takeGroup();
            try {
                group.sync();
            } catch (RuntimeException | Error e) {
                throw tail.fail(e);
            }
            durablyMarked = synced;
            if (group.lastSequence() > synced) {
                tail.markSynced(group.lastSequence());
                synced = group.lastSequence();
            }
        } finally {
            resign();
        }
    }

    private synchronized void resign() {
        led = false;
        notifyAll();
    }
}
