package io.varve.cql.internal.write;

import io.varve.ColumnFamily;
import io.varve.cql.BatchType;
import io.varve.cql.QueryWatcher;
import io.varve.cql.internal.commit.Commit;
import io.varve.cql.internal.commit.Locks;
import io.varve.cql.internal.commit.Mutation;
import io.varve.cql.internal.plan.Attempt;
import io.varve.cql.internal.plan.Database;
import io.varve.cql.internal.plan.Outcome;
import io.varve.cql.internal.schema.Schema;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.storage.Meter;
import io.varve.error.ConflictException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Commits writes together. It holds the locks of their partitions until the batch has its place among the commits, and
 * waits for the disk afterwards, so that many writers of one partition share a sync. The next writer therefore reads
 * what may not be durable yet. Its own commit follows that one, and an answer that wrote nothing waits as if it had.
 */
final class WriteGroup {
    private record Target(Table table, ByteBuffer key) {}

    private final Database database;
    private final Schema schema;
    private final List<Step> steps;
    private final List<Locks.Stripe> stripes = new ArrayList<>(1);
    private final List<ColumnFamily<?, ?, ?>> families;
    private final @Nullable Guards guards;
    private final @Nullable BatchType batchType;
    private List<String> warnings = List.of();
    private boolean readsFirst;
    private boolean counts;

    WriteGroup(Database database, Schema schema, List<Step> steps, @Nullable BatchType batchType) {
        this.database = database;
        this.schema = schema;
        this.steps = steps;
        this.batchType = batchType;
        boolean guarded = false;
        for (Step step : steps) {
            step.keys().forEach(key -> stripes.add(step.write().locks().stripeOf(key)));
            readsFirst |= step.write().readsFirst();
            counts |= step.write().storage().table().hasCounters();
            guarded |= step.write().guard().isGiven();
        }
        guards = guarded ? new Guards(steps, batchType != null) : null;
        families = steps.size() == 1
                ? steps.get(0).write().families()
                : steps.stream()
                        .flatMap(step -> step.write().families().stream())
                        .distinct()
                        .toList();
    }

    /**
     * Null if the schema is no longer the one that the writes were planned for.
     *
     * @param givenMicros ignored by conditions, counters and transactions, whose order must be that of their commits
     */
    @Nullable
    Outcome run(@Nullable Long givenMicros, @Nullable QueryWatcher watcher, @Nullable Attempt attempt) {
        Meter meter = readsFirst ? Meter.of(watcher) : Meter.NONE;
        if (attempt != null) {
            return stage(attempt, meter, watcher);
        }
        boolean mustWin = guards != null || counts;
        while (true) {
            Outcome refusal;
            CompletableFuture<Void> committed;
            var commit = new Commit(database.db(), mustWin, meter, null);
            commit.awaitTurn(families);
            Locks.Held held = Locks.lock(stripes, readsFirst);
            try {
                if (database.catalog().current() != schema) {
                    return null;
                }
                meter.beforeReading(); // With the locks held, so that those who wait for them hold up no query.
                refusal = guards == null ? null : guards.refusal(commit);
                if (refusal == null) {
                    fill(commit, givenMicros == null || mustWin ? Commit.UNSTAMPED : givenMicros, watcher);
                    committed = commit.submit();
                } else {
                    meter.beforeWaiting();
                    committed = database.db().batch().commitAsync();
                }
            } finally {
                held.close();
                commit.discard();
            }
            if (await(committed)) {
                return refusal != null ? refusal : applied();
            }
        }
    }

    private Outcome stage(Attempt attempt, Meter meter, @Nullable QueryWatcher watcher) {
        for (Step step : steps) {
            step.write().requireNoTimestamp(step.scope());
            attempt.beforeWriting(step.write().storage().table());
        }
        meter.beforeReading();
        var commit = new Commit(database.db(), true, meter, attempt.draft());
        Outcome refusal = guards == null ? null : guards.refusal(commit);
        if (refusal != null) {
            return refusal;
        }
        fill(commit, Commit.UNSTAMPED, watcher);
        attempt.claims().add(stripes, families);
        commit.stage();
        return applied();
    }

    private Outcome applied() {
        Outcome outcome = guards == null ? Outcome.DONE : guards.applied();
        return warnings.isEmpty() ? outcome : outcome.withWarnings(warnings);
    }

    /** False if nothing was written, because Java code changed a cell that had been read. */
    private static boolean await(CompletableFuture<Void> committed) {
        try {
            committed.join();
            return true;
        } catch (CompletionException e) {
            if (e.getCause() instanceof ConflictException) {
                return false;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void fill(Commit commit, long micros, @Nullable QueryWatcher watcher) {
        var tally = new Tally(commit, watcher);
        if (steps.size() == 1 && steps.get(0).keys().size() == 1) { // Most writes need no map.
            Step step = steps.get(0);
            step.write().addTo(step.write().newMutation(commit, step.keys().get(0)), step.scope(), micros, tally);
            return;
        }
        Map<Target, Mutation> mutations = new LinkedHashMap<>();
        for (Step step : steps) {
            Write write = step.write();
            tally.startWrite();
            for (byte[] key : step.keys()) {
                var target = new Target(write.storage().table(), ByteBuffer.wrap(key));
                write.addTo(
                        mutations.computeIfAbsent(target, unused -> write.newMutation(commit, key)),
                        step.scope(),
                        micros,
                        tally);
            }
        }
        if (batchType != null) {
            warnings = BatchWarnings.of(batchType, mutations.values());
        }
    }
}
