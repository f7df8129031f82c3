package io.varve.cql.internal.commit;

import static io.varve.cql.internal.Refusals.require;
import static java.util.Objects.requireNonNull;

import io.varve.Batch;
import io.varve.ColumnFamily;
import io.varve.Varve;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.storage.Cell;
import io.varve.cql.internal.storage.Derivation;
import io.varve.cql.internal.storage.Meter;
import io.varve.cql.internal.storage.Range;
import io.varve.cql.internal.storage.Storage;
import io.varve.cql.internal.storage.StoredPartition;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One atomic batch of mutations, with what they change in indexes and views. The caller holds the locks of their
 * partitions, unless it is a part of a transaction's {@link Draft}.
 *
 * <p>The edits that their statements have not stamped share one timestamp, which is chosen once all are known. Say it is
 * 10:00, and a client with a fast clock has stamped {@code v} 10:02. A plain {@code SET v = 1} gets 10:00 and loses, as in
 * Cassandra. {@code SET v = 1 IF v = 0} has read that cell and will report that it replaced it, so it must win: it gets
 * a microsecond past 10:02. {@code SET w = 1 IF v = 0} writes over nothing that is ahead, and gets 10:00.
 */
public final class Commit {
    /** In place of a timestamp: the commit chooses one. No write can have this as its own. */
    public static final long UNSTAMPED = Long.MIN_VALUE;

    private static final int EDIT_OVERHEAD_BYTES = 16;

    private final Varve db;
    private final boolean mustWin;
    private final Meter meter;
    private final List<Mutation> mutations = new ArrayList<>(1);
    private final Batch batch;
    private final @Nullable Draft draft;
    private boolean hasConditions;
    private long heldBytes;
    private @Nullable Instant time;

    /**
     * @param mustWin whether it depends on what it has read, and so must show whatever timestamps it meets
     * @param draft of the transaction that it is a part of, if any
     */
    public Commit(Varve db, boolean mustWin, Meter meter, @Nullable Draft draft) {
        this.db = db;
        this.mustWin = mustWin;
        this.meter = meter;
        this.draft = draft;
        batch = draft == null ? db.batch() : draft.batch();
    }

    /** Must come before the locks: a transaction that holds back these families' writers may need them. */
    public void awaitTurn(Collection<ColumnFamily<?, ?, ?>> families) {
        batch.awaitTurn(families);
    }

    /** About what its edits take on the heap. Their entries in indexes and views go straight to the batch. */
    public long heldBytes() {
        return heldBytes;
    }

    /** Frees the files of a large batch that was not committed. */
    public void discard() {
        batch.clear();
    }

    /** A partition whose reads count as this commit's work. */
    public StoredPartition partition(Storage storage, byte[] key) {
        return new StoredPartition(storage.meteredBy(meter), key, draft == null ? null : draft.moment());
    }

    /** Starts the changes to a partition, which must have no others in this commit. */
    public Mutation mutate(Storage storage, List<Derivation> derivations, byte[] key) {
        var mutation = new Mutation(this, partition(storage, key), derivations);
        mutations.add(mutation);
        return mutation;
    }

    /**
     * Reads a cell that the commit depends on. Java code takes no locks of CQL's, so where it may write, the engine is
     * told to commit only if the cell is still the same.
     */
    public @Nullable Cell watch(StoredPartition partition, byte[][] clustering, @Nullable Column column) {
        boolean isShared = draft == null && partition.storage().isOpenToJava();
        hasConditions |= isShared;
        return partition.cell(clustering, column, isShared ? batch : null);
    }

    /**
     * Gives it its place among the store's commits. The future completes when it is visible and as durable as the store
     * asks, or with a {@link io.varve.error.ConflictException} if a cell that is {@link #watch watched} has changed.
     */
    public CompletableFuture<Void> submit() {
        boolean hasDerivations = false;
        for (Mutation mutation : mutations) {
            mutation.finishCounting();
            hasDerivations |= !mutation.derivations().isEmpty();
        }
        if (hasConditions && !hasDerivations && isInProgramOrder()) {
            // Only the engine can choose a timestamp at the very moment of its test, above whatever Java code wrote.
            mutations.forEach(mutation -> mutation.edits().forEach(edit -> edit.addTo(batch, mutation.partition())));
        } else {
            assert !hasConditions || !hasDerivations : "Java code cannot write to a table that has an index or view";
            long micros = chooseTimestamp();
            while (!addWithEntries(micros)) {
                // Its turn has come already, and it holds locks by now.
                batch.clear().writtenAt(requireNonNull(time)).awaitTurn(List.of());
            }
        }
        meter.beforeWaiting();
        return batch.commitAsync();
    }

    /** Adds it to its draft. False if the table has an index or view, and some of the puts are hidden at once. */
    public boolean stage() {
        Draft target = requireNonNull(draft);
        mutations.forEach(Mutation::finishCounting);
        long micros = target.stamp(chooseTimestamp());
        nowMillis();
        long sizeBefore = batch.size();
        try {
            // Only its own writes can hide an unstamped edit, and no compaction sees one without the other.
            return addWithEntries(micros);
        } catch (RuntimeException | Error e) {
            if (batch.size() != sizeBefore) {
                target.fail(e);
            }
            throw e;
        }
    }

    /** The time from which its TTLs run. Once asked for it is fixed, so that what must expire together does. */
    long nowMillis() {
        if (time == null) {
            time = draft == null ? db.now() : draft.time();
            batch.writtenAt(time);
        }
        return time.toEpochMilli();
    }

    void count(long editBytes) {
        heldBytes += EDIT_OVERHEAD_BYTES + editBytes;
    }

    /** False if some edits would have been hidden. They are then gone from their mutations, but not from the batch. */
    private boolean addWithEntries(long micros) {
        EntryWriter entries = null;
        boolean allShow = true;
        for (Mutation mutation : mutations) {
            if (mutation.derivations().isEmpty()) {
                mutation.addTo(batch, micros);
                continue;
            }
            entries = entries != null ? entries : new EntryWriter(batch, db.nextTimestampMicros(), nowMillis());
            Set<Edit> hidden = new Upkeep(mutation, micros, nowMillis(), entries, meter).run();
            allShow &= hidden.isEmpty() || !mutation.edits().removeIf(hidden::contains);
        }
        return allShow;
    }

    /** Whether it would do the same if each edit were stamped above the one before, as the engine stamps them. */
    private boolean isInProgramOrder() {
        for (Mutation mutation : mutations) {
            List<Edit> edits = mutation.edits();
            long cells = edits.stream()
                    .filter(Edit.OfColumn.class::isInstance)
                    .map(edit -> ByteBuffer.wrap(((Edit.OfColumn) edit).name()))
                    .distinct()
                    .count();
            if ((edits.size() > 1 && cells < edits.size())
                    || edits.stream().anyMatch(edit -> edit.givenMicros() != UNSTAMPED)) {
                return false;
            }
        }
        return true;
    }

    private long chooseTimestamp() {
        long micros = UNSTAMPED;
        long droppedMicros = Long.MIN_VALUE;
        for (Mutation mutation : mutations) {
            micros = Math.max(micros, mustWin ? winningTimestamp(mutation) : nextTimestamp(mutation));
            for (Edit edit : mutation.edits()) {
                Column column = edit instanceof Edit.OfColumn ofColumn ? ofColumn.column() : null;
                if (column != null) {
                    droppedMicros = Math.max(droppedMicros, column.slot().droppedMicros());
                }
            }
        }
        // A column that was dropped while the clock was ahead, and added again, hides all up to that time.
        if (micros == UNSTAMPED || micros > droppedMicros) {
            return micros;
        }
        micros = Math.max(micros, db.nextTimestampMicros());
        require(
                !mustWin || micros > droppedMicros,
                "the write would be hidden, as a column of it was dropped with the timestamp %s and added again",
                droppedMicros);
        return micros;
    }

    /** Each range is read, so they are kept as narrow as the edits. */
    private static long winningTimestamp(Mutation mutation) {
        long micros = UNSTAMPED;
        for (Range range : Range.normalize(mutation.edits().stream()
                .filter(edit -> edit.givenMicros() == UNSTAMPED)
                .map(mutation::rangeOf)
                .toList())) {
            micros = Math.max(micros, mutation.partition().winningTimestampMicros(range));
        }
        return micros;
    }

    /** Nothing is read unless the clock has jumped, so one range serves for all the edits of a row. */
    private static long nextTimestamp(Mutation mutation) {
        long micros = UNSTAMPED;
        byte[] row = null;
        Range span = null;
        for (Edit edit : mutation.edits()) {
            if (edit.givenMicros() != UNSTAMPED) {
                continue;
            }
            byte[] editsRow = edit instanceof Edit.OfColumn ofColumn ? ofColumn.row() : null;
            if (span != null && row != null && Arrays.equals(row, editsRow)) {
                span = span.spanning(mutation.rangeOf(edit).low());
                continue;
            } else if (span != null) {
                micros = Math.max(micros, mutation.partition().nextTimestampMicros(span));
            }
            row = editsRow;
            span = mutation.rangeOf(edit);
        }
        return span == null ? micros : Math.max(micros, mutation.partition().nextTimestampMicros(span));
    }
}
