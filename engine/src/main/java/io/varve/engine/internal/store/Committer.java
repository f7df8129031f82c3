package io.varve.engine.internal.store;

import io.varve.core.internal.batch.BatchReader;
import io.varve.core.internal.batch.BatchWriter;
import io.varve.error.SchemaException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The write path. One short critical section gives a batch its timestamp, its place in the log and its memtables, so
 * all three agree on the order of commits. Waiting, for memory before and for the disk after, happens outside it.
 */
public final class Committer {
    private final Object commitLock;
    private final Context context;
    private final Catalog catalog;
    private final Journal journal;
    private final Timestamps timestamps;
    private final Flusher flusher;
    private final Throttle throttle;
    private final Syncer syncer;
    private final BatchReader operations = new BatchReader();

    Committer(StoreState state, Flusher flusher, Throttle throttle, Syncer syncer) {
        commitLock = state.commitLock();
        context = state.context();
        catalog = state.catalog();
        journal = state.journal();
        timestamps = state.timestamps();
        this.flusher = flusher;
        this.throttle = throttle;
        this.syncer = syncer;
    }

    /**
     * Commits a batch if its conditions hold, and otherwise returns the first violation.
     *
     * @param done if given, the call does not wait for the disk, and this completes when the batch is visible
     */
    public @Nullable String commit(
            BatchWriter batch, List<Condition> conditions, boolean durable, @Nullable CompletableFuture<Void> done) {
        context.health().checkWritable();
        throttle.admit(batch.length());
        int steps = batch.orderOperations();
        long nowMicros = context.clock().readMicros();
        String violation;
        long sequence;
        synchronized (commitLock) {
            context.health().checkWritable();
            violation = firstViolation(conditions);
            if (violation == null && !batch.isEmpty()) {
                write(batch, steps, nowMicros, durable);
            }
            sequence = journal.applied();
            if (violation == null && done != null) {
                syncer.publishLater(sequence, done);
                return null;
            }
        }
        // A conflict waits too: the caller must be able to read the write that it lost to.
        journal.publish(sequence);
        return violation;
    }

    public long reserveTimestamp() {
        return timestamps.reserve(context.clock().readMicros());
    }

    /** Makes every commit so far durable. */
    public void sync() {
        context.health().checkWritable();
        journal.syncAndPublish(journal.applied());
    }

    private @Nullable String firstViolation(List<Condition> conditions) {
        for (int i = 0; i < conditions.size(); i++) {
            String violation = conditions.get(i).violation();
            if (violation != null) {
                context.counters().conflicts.increment();
                return violation;
            }
        }
        return null;
    }

    private void write(BatchWriter batch, int steps, long nowMicros, boolean durable) {
        IntArrayList familyIds = batch.families();
        for (int i = 0; i < familyIds.size(); i++) {
            family(familyIds.getInt(i));
        }
        batch.stamp(
                timestamps.assign(batch.assignedRowHashes(), steps, nowMicros),
                context.clock().observe(Math.floorDiv(nowMicros, 1_000)));
        long sequence = journal.append(batch.array(), batch.length());
        try {
            apply(batch, sequence);
        } catch (RuntimeException | Error e) {
            // Publishing any later batch would show this half of one. A restart replays it whole.
            throw context.health().makeReadOnly(e);
        }
        journal.markApplied(sequence, durable);
        context.counters().commits.increment();
        context.counters().committedBytes.add(batch.length());
        for (int i = 0; i < familyIds.size(); i++) {
            flusher.freezeIfFull(family(familyIds.getInt(i)));
        }
        flusher.relieveLog();
    }

    private void apply(BatchWriter batch, long sequence) {
        Family family = family(batch.families().getInt(0));
        for (operations.wrap(batch.array(), 0, batch.length()); operations.next(); ) {
            if (operations.family() != family.id()) {
                family = family(operations.family());
            }
            family.active().apply(operations, sequence);
        }
    }

    private Family family(int id) {
        Family family = catalog.find(id);
        if (family == null) {
            throw new SchemaException("the batch writes to a family that has been dropped");
        }
        return family;
    }
}
