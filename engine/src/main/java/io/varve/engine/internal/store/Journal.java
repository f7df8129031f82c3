package io.varve.engine.internal.store;

import io.varve.commitlog.internal.CommitLog;
import io.varve.commitlog.internal.LogExtent;
import io.varve.engine.internal.manifest.Manifest;
import io.varve.error.ReadOnlyException;
import io.varve.error.StorageException;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The commit log and the three stages of a batch's sequence number: applied to the memtables, durable, and visible.
 *
 * <p>A log that was replayed is never appended to. Its batches are flushed, one manifest update drops it, and only then
 * does a new log start. So a torn tail, or pages lost by a failed sync, can never lie beneath later writes.
 */
final class Journal {
    private final Context context;
    private final Ledger ledger;
    private final AtomicLong visible = new AtomicLong();
    private volatile @Nullable CommitLog log;
    private volatile long applied;
    private volatile long lastDurableCommit;
    private volatile boolean replayed;

    Journal(Context context, Ledger ledger) {
        this.context = context;
        this.ledger = ledger;
    }

    long applied() {
        return applied;
    }

    long visible() {
        return visible.get();
    }

    /** False until the log of an earlier run has been flushed and dropped. */
    boolean isStarted() {
        return log != null;
    }

    CommitLog log() {
        return Objects.requireNonNull(log);
    }

    boolean hasUnsynced() {
        CommitLog current = log;
        return current != null && current.syncedSequence() < applied;
    }

    long sizeBytes() {
        CommitLog current = log;
        return current == null ? 0 : current.sizeBytes();
    }

    /** Called under the commit lock. */
    long append(byte[] batch, int length) {
        try {
            return log().append(batch, length);
        } catch (StorageException e) {
            throw e;
        } catch (RuntimeException | Error e) { // The record may be in the log, though no memtable has it.
            throw context.health().makeReadOnly(e);
        }
    }

    /** Called under the commit lock, once a batch is in the memtables. */
    void markApplied(long sequence, boolean durable) {
        if (durable) {
            lastDurableCommit = sequence;
        }
        applied = sequence;
    }

    /** Shows readers everything up to an applied batch, once each batch among them that must be durable is. */
    void publish(long sequence) {
        if (visible.get() < sequence) {
            sync(Math.min(sequence, lastDurableCommit));
            visible.accumulateAndGet(sequence, Math::max);
        }
    }

    void syncAndPublish(long sequence) {
        sync(sequence);
        publish(sequence);
    }

    /** Before the log starts there is nothing to do: recovery syncs the old log before it reads it. */
    void sync(long sequence) {
        CommitLog current = log;
        if (current == null || sequence <= current.syncedSequence()) {
            return;
        }
        try {
            current.sync(sequence);
        } catch (StorageException | ReadOnlyException e) {
            throw context.health().makeReadOnly(e);
        }
    }

    void endReplay(long lastSequence) {
        applied = lastSequence;
        visible.set(lastSequence);
        replayed = true;
    }

    boolean isReplayed() {
        return replayed;
    }

    /** Whether the old log has been replayed, and stands until the next flush. */
    boolean awaitsRestart() {
        return replayed && log == null;
    }

    /** Drops the old log from a manifest in which all of it is flushed. */
    void dropOldLog(Manifest manifest) {
        manifest.log(manifest.log().drained(applied));
    }

    /** Starts a new log, once the manifest names no segment. */
    void start() {
        LogExtent empty =
                ledger.current().log().withLogId(ThreadLocalRandom.current().nextLong());
        CommitLog.deleteOutside(context.pool().disk(), context.directory().log(), empty);
        log = new CommitLog(
                context.pool().disk(),
                context.directory().log(),
                context.scheduler(),
                empty,
                context.sizes().minSegmentBytes(),
                context.sizes().maxSegmentBytes(),
                extent -> ledger.update(manifest -> manifest.log(extent)));
    }

    /** Frees the segments that hold nothing after a flushed sequence. */
    void release(long throughSequence) {
        CommitLog current = log;
        if (current != null) {
            current.release(throughSequence);
        }
    }

    /** If everything was flushed, the next open has no log to read. */
    void close(boolean allFlushed) {
        CommitLog current = log;
        if (current == null) {
            return;
        }
        current.close();
        if (allFlushed && !ledger.current().log().isEmpty()) {
            ledger.update(manifest -> manifest.log(current.drained()));
        }
    }
}
