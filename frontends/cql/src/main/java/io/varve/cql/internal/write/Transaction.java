package io.varve.cql.internal.write;

import io.varve.cql.internal.plan.Database;
import io.varve.cql.internal.plan.Outcome;
import io.varve.cql.internal.schema.Schema;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.storage.Commit;
import io.varve.cql.internal.storage.Locks;
import io.varve.cql.internal.storage.Mutation;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Commits writes together, under the locks of their partitions. */
final class Transaction {
    private record Target(Table table, ByteBuffer key) {}

    private final Database database;
    private final Schema schema;
    private final List<Step> steps;
    private final BitSet stripes = new BitSet();
    private final @Nullable Guards guards;
    private boolean readsFirst;
    private boolean counts;

    Transaction(Database database, Schema schema, List<Step> steps, boolean isBatch) {
        this.database = database;
        this.schema = schema;
        this.steps = steps;
        boolean guarded = false;
        for (Step step : steps) {
            step.keys().forEach(key -> stripes.set(Locks.stripeOf(key)));
            readsFirst |= step.write().readsFirst();
            counts |= step.write().storage().table().hasCounters();
            guarded |= step.write().guard().isGiven();
        }
        guards = guarded ? new Guards(steps, isBatch) : null;
    }

    /**
     * Null if the schema is no longer the one that the writes were planned for.
     *
     * @param givenMicros ignored by conditions and counters, whose order must be that of their commits
     */
    @Nullable
    Outcome run(@Nullable Long givenMicros) {
        Locks.Held held = database.locks().lock(stripes, readsFirst);
        try {
            if (database.catalog().current() != schema) {
                return null;
            }
            Outcome refusal = guards == null ? null : guards.refusal();
            if (refusal != null) {
                return refusal;
            }
            boolean committed;
            do {
                long micros = givenMicros == null || guards != null || counts
                        ? database.db().nextTimestampMicros()
                        : givenMicros;
                var commit = new Commit(database.db());
                fill(commit, micros);
                committed = commit.write();
            } while (!committed);
            return guards == null ? Outcome.DONE : guards.applied();
        } finally {
            held.close();
        }
    }

    private void fill(Commit commit, long micros) {
        if (steps.size() == 1 && steps.get(0).keys().size() == 1) { // Most writes need no map.
            Step step = steps.get(0);
            step.write().addTo(step.write().newMutation(commit, step.keys().get(0)), step.scope(), micros);
            return;
        }
        Map<Target, Mutation> mutations = new LinkedHashMap<>();
        for (Step step : steps) {
            Write write = step.write();
            for (byte[] key : step.keys()) {
                var target = new Target(write.storage().table(), ByteBuffer.wrap(key));
                write.addTo(
                        mutations.computeIfAbsent(target, unused -> write.newMutation(commit, key)),
                        step.scope(),
                        micros);
            }
        }
    }
}
