package io.varve.cql.internal.storage;

import static io.varve.cql.internal.Refusals.invalid;

import io.varve.Batch;
import io.varve.Varve;
import io.varve.cql.internal.Limits;
import io.varve.cql.internal.storage.Derivation.Entry;
import io.varve.error.InvalidInputException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One atomic batch of mutations, with what they change in indexes and views. To learn that, it has the engine show
 * the rows as they will be: timestamps, ties and earlier deletions are then decided in the one place that reads use.
 * The caller holds the locks of the partitions.
 */
public final class Commit {
    private static final Comparator<Entry> BY_KEY = Comparator.comparing(Entry::rowKey, Arrays::compareUnsigned)
            .thenComparing(Entry::name, Arrays::compareUnsigned);

    private final Varve db;
    private final Batch batch;
    private final List<Mutation> mutations = new ArrayList<>(1);
    private @Nullable Instant time;

    public Commit(Varve db) {
        this.db = db;
        batch = db.batch();
    }

    /** One that will copy rows which have yet to be read. */
    public static Commit forCopies(Varve db) {
        var commit = new Commit(db);
        commit.time();
        return commit;
    }

    /** Starts the changes to a partition, which must have no others in this commit. */
    public Mutation mutate(Storage storage, List<Derivation> derivations, byte[] key) {
        var mutation = new Mutation(storage, derivations, key, batch);
        mutations.add(mutation);
        return mutation;
    }

    /** Returns false, having written nothing, if a counter has changed since it was read. */
    public boolean write() {
        for (Mutation mutation : mutations) {
            mutation.finish();
            if (!mutation.derivations().isEmpty()) {
                Instant fixed = time();
                Batch pending = batch;
                if (mutations.size() > 1) { // Else each preview would go through all the other mutations.
                    pending = db.batch().writtenAt(fixed);
                    mutation.copyTo(pending);
                }
                changeDerived(mutation, pending);
            }
        }
        return batch.tryCommit();
    }

    /** Adds the cells that a row gives an index or view, which may have some of them already. Returns their size. */
    public long copy(Derivation derivation, StoredRow row) {
        batch.timestampMicros(db.nextTimestampMicros());
        long bytes = 0;
        for (Entry entry : entries(derivation, row).values()) {
            put(derivation, entry);
            bytes += entry.rowKey().length + entry.name().length + entry.value().length;
        }
        return bytes;
    }

    /** Fixed before any row is read, so that a copy expires in the same millisecond as its cell. */
    private Instant time() {
        if (time == null) {
            time = db.now();
            batch.writtenAt(time);
        }
        return time;
    }

    private void changeDerived(Mutation mutation, Batch pending) {
        Slices touched = mutation.touched();
        try (RowStream earlier = mutation.storage().partition(mutation.key(), touched, null);
                RowStream later = mutation.storage().partitionAfter(pending, mutation.key(), touched)) {
            batch.timestampMicros(db.nextTimestampMicros());
            StoredRow before = earlier.next();
            StoredRow after = later.next();
            while (before != null || after != null) {
                int order = before == null
                        ? 1
                        : after == null ? -1 : Arrays.compareUnsigned(before.prefix(), after.prefix());
                for (Derivation derivation : mutation.derivations()) {
                    change(derivation, order <= 0 ? before : null, order >= 0 ? after : null);
                }
                before = order <= 0 ? earlier.next() : before;
                after = order >= 0 ? later.next() : after;
            }
        } catch (InvalidInputException e) {
            throw invalid(
                    "with its changes to the indexes and views of %s, the write is too large: %s",
                    mutation.storage().table(), e.getMessage());
        }
    }

    private void change(Derivation derivation, @Nullable StoredRow before, @Nullable StoredRow after) {
        Map<Entry, Entry> gone = entries(derivation, before);
        for (Entry entry : entries(derivation, after).values()) {
            Entry old = gone.remove(entry);
            if (old == null
                    || old.expiryMillis() != entry.expiryMillis()
                    || !Arrays.equals(old.value(), entry.value())) {
                put(derivation, entry);
            }
        }
        gone.values().forEach(entry -> batch.delete(derivation.family(), entry.rowKey(), entry.name()));
    }

    private void put(Derivation derivation, Entry entry) {
        long ttlMillis = entry.expiryMillis() == Cell.NEVER
                ? 0
                : Math.min(entry.expiryMillis() - time().toEpochMilli(), Limits.TTL_SECONDS * 1000L);
        batch.ttl(Duration.ofMillis(ttlMillis)).put(derivation.family(), entry.rowKey(), entry.name(), entry.value());
    }

    /** Two elements of a list may give the same cell, which then lives as long as either. */
    private static Map<Entry, Entry> entries(Derivation derivation, @Nullable StoredRow row) {
        Map<Entry, Entry> entries = new TreeMap<>(BY_KEY);
        if (row != null) {
            derivation.entries(
                    row,
                    entry -> entries.merge(
                            entry, entry, BinaryOperator.maxBy(Comparator.comparingLong(Entry::expiryMillis))));
        }
        return entries;
    }
}
