package io.varve;

import io.varve.core.internal.batch.Target;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.KeyRange;
import io.varve.engine.internal.env.LatencyRecorder;
import io.varve.engine.internal.read.Condition;
import io.varve.engine.internal.read.PointRead;
import io.varve.engine.internal.read.Scan;
import io.varve.engine.internal.read.Scratch;
import io.varve.engine.internal.read.Violation;
import io.varve.engine.internal.store.Store;
import io.varve.engine.internal.transaction.ReadSet;
import io.varve.engine.internal.transaction.Retries;
import io.varve.engine.internal.version.Family;
import io.varve.engine.internal.version.ReadView;
import io.varve.engine.internal.version.StoreSnapshot;
import io.varve.engine.internal.write.HiddenWrites;
import io.varve.engine.internal.write.Outcome;
import io.varve.error.ClosedException;
import io.varve.error.VarveException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One attempt of {@link Varve#transact}. It reads the store at one moment, under its own writes, which no one else sees
 * until it commits. It belongs to one thread, and is of no use once the function that was given it has returned.
 *
 * <p>Only reads through {@link #get} and {@link #read} count. What it has written and not committed shows with
 * provisional timestamps.
 */
public final class Transaction {
    private final Varve db;
    private final long sequence;
    private final Snapshot snapshot;
    private final ReadSet reads;
    private final Batch batch;
    private final Set<Family> mustWinIn = new HashSet<>();
    private final List<Runnable> endings = new ArrayList<>();
    private boolean ended;

    /** It reads commits that still wait for the disk, and waits only at its end, so that rivals share their syncs. */
    private Transaction(Varve db, boolean stopsTime) {
        this.db = db;
        StoreSnapshot taken = db.store().versions().snapshots().ofAllIncludingUnsynced();
        sequence = taken.sequence();
        snapshot = Snapshot.forTransaction(db, taken);
        reads = new ReadSet(snapshot::pin, stopsTime);
        batch = new Batch(db, this);
    }

    /** The newest live value. */
    public <R, N, V> Optional<V> get(Columns<R, N, V> family, R row, N name) {
        checkRunning();
        Family stored = db.own(family);
        Scratch scratch = db.scratches().take();
        Target column = family.layout.column(row, name, scratch);
        Entry cell;
        try (ReadView view = snapshot.pin(stored)) {
            cell = PointRead.at(stored, view, column, scratch);
            reads.addGet(
                    stored, column, cell, view.nowMillis(), batch.contents().scratch());
        }
        if (batch.contents().mayWriteRowOf(column)) {
            try (ReadView view = batch.preview(family, () -> snapshot.pin(stored))) {
                cell = PointRead.at(stored, view, column, scratch);
            }
        }
        V value = cell == null ? null : family.valueType.valueOf(cell);
        db.scratches().putBack(scratch);
        return Optional.ofNullable(value);
    }

    /** The value of an entry. */
    public <K, V> Optional<V> get(KeyValues<K, V> map, K key) {
        return get(Check.notNull(map, "the family").family(), key, KeyValues.COLUMN);
    }

    /**
     * The same query, as a read of this transaction. The commit needs its answer to be unchanged as far as it was read,
     * so a column that has appeared there counts too.
     */
    public <R, N, V> Query<R, N, V> read(Query<R, N, V> query) {
        checkRunning();
        return Check.notNull(query, "the query").at(snapshot).including(batch);
    }

    /** As {@link Batch#put(Columns, Object, Object, Object)}. */
    public <R, N, V> Transaction put(Columns<R, N, V> family, R row, N name, V value) {
        batch.put(family, row, name, value);
        return this;
    }

    /** As {@link Batch#put(Columns, Object, Object, Object, Duration)}. */
    public <R, N, V> Transaction put(Columns<R, N, V> family, R row, N name, V value, Duration ttl) {
        batch.put(family, row, name, value, ttl);
        return this;
    }

    /** As {@link Batch#put(KeyValues, Object, Object)}. */
    public <K, V> Transaction put(KeyValues<K, V> map, K key, V value) {
        batch.put(map, key, value);
        return this;
    }

    /** As {@link Batch#putAll}. */
    public <R, N, V> Transaction putAll(Columns<R, N, V> family, R row, Map<? extends N, ? extends V> columns) {
        batch.putAll(family, row, columns);
        return this;
    }

    /** As {@link Batch#delete(Columns, Object, Object)}. */
    public <R, N> Transaction delete(Columns<R, N, ?> family, R row, N name) {
        batch.delete(family, row, name);
        return this;
    }

    /** As {@link Batch#delete(KeyValues, Object)}. */
    public <K> Transaction delete(KeyValues<K, ?> map, K key) {
        batch.delete(map, key);
        return this;
    }

    /** As {@link Batch#deleteSlice}. */
    public <R, N> Transaction deleteSlice(Rows<R, N, ?> family, R row, Slice<N> slice) {
        batch.deleteSlice(family, row, slice);
        return this;
    }

    /** As {@link Batch#deleteRow}. */
    public <R> Transaction deleteRow(Rows<R, ?, ?> family, R row) {
        batch.deleteRow(family, row);
        return this;
    }

    /** As {@link Batch#deleteRows(Rows, Slice)}. */
    public <R> Transaction deleteRows(Rows<R, ?, ?> family, Slice<R> keys) {
        batch.deleteRows(family, keys);
        return this;
    }

    /**
     * The batch that gathers its writes, for the other forms of them, a timestamp or a durability. The transaction
     * commits it. If a condition that is added to it does not hold, the transaction throws and does not run again.
     */
    public Batch batch() {
        checkRunning();
        return batch;
    }

    /**
     * For a layer that takes its writes' timestamps from {@link Rows#winningTimestampMicros}. If a rival's write would
     * hide one of them in this family, read or not, the function runs again.
     */
    public Transaction requireWinningIn(Rows<?, ?, ?> family) {
        checkRunning();
        Family stored = db.own(family);
        if (mustWinIn.add(stored)) { // Own timestamps are tested wherever a condition reaches.
            reads.conditions().add(new Condition(stored, KeyRange.ALL, true, latest -> null));
        }
        return this;
    }

    /**
     * For a layer that commits under locks of its own, to release them. The action runs once this attempt has its place
     * among the commits or has failed, before any wait for the disk or for another attempt.
     */
    public Transaction onEnd(Runnable action) {
        checkRunning();
        endings.add(Check.notNull(action, "the action"));
        return this;
    }

    static <T extends @Nullable Object> T run(Varve db, Function<? super Transaction, T> work) {
        Store store = db.store();
        T result;
        Outcome outcome;
        LatencyRecorder latency = store.context().counters().commitLatency;
        long started;
        try (var retries = new Retries(store.committer().priority())) {
            while (true) {
                var attempt = new Transaction(db, retries.holdsWriters());
                try {
                    result = attempt.call(work);
                    started = latency.start();
                    outcome = attempt.commit();
                } finally {
                    attempt.end();
                }
                Violation violation = outcome.violation();
                if (violation == null
                        || !attempt.hasLostRace(violation)
                        || !retries.tryAgain(attempt.reads.conditions())) {
                    break;
                }
            }
        }
        store.log().publish(outcome.sequence());
        latency.stop(started);
        Violation violation = outcome.violation();
        if (violation != null) {
            throw Conflicts.of("the transaction was not written", violation);
        }
        return result;
    }

    void checkRunning() {
        if (ended) {
            throw new ClosedException("the transaction has ended");
        }
    }

    /** What notes the scans of a query that includes the batch, unless the caller has pointed it at another moment. */
    Scan.@Nullable Observer observer(Family family, @Nullable Snapshot at, ReadView view) {
        return at != snapshot
                ? null
                : selection -> ended
                        ? reach -> {}
                        : reads.addQuery(
                                family, selection, view, !batch.contents().hasSpilled());
    }

    /** What the function throws may tell of what it read, which must then be sure to last. */
    private <T extends @Nullable Object> T call(Function<? super Transaction, T> work) {
        try {
            return work.apply(this);
        } catch (RuntimeException e) {
            try {
                db.store().log().publish(sequence);
            } catch (VarveException another) {
                e.addSuppressed(another);
            }
            throw e;
        }
    }

    private Outcome commit() {
        BatchContents contents = batch.contents();
        contents.checkWhole();
        if (batch.size() == 0 && contents.conditions.isEmpty()) {
            return new Outcome(sequence, null);
        }
        contents.conditions.addAll(0, reads.conditions());
        return batch.commitUnpublished();
    }

    private boolean hasLostRace(Violation violation) {
        return ReadSet.isAtFault(violation)
                || (HiddenWrites.isAtFault(violation) && mustWinIn.contains(violation.family()));
    }

    private void end() {
        ended = true;
        reads.close();
        batch.contents().clear();
        snapshot.close();
        endings.forEach(Runnable::run);
    }
}
