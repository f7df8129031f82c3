package io.varve.cql.internal.prepare;

import io.varve.cql.Footprint;
import io.varve.cql.internal.define.Builds;
import io.varve.cql.internal.expr.Spec;
import io.varve.cql.internal.plan.Call;
import io.varve.cql.internal.plan.Context;
import io.varve.cql.internal.plan.Outcome;
import io.varve.cql.internal.plan.Plan;
import io.varve.cql.internal.schema.BuildState;
import io.varve.cql.internal.schema.Derived;
import io.varve.cql.internal.storage.Meter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A SELECT through an index or from a view. It answers only while that equals its table, and else has it built again. */
final class DerivedSelect implements Plan {
    private final Plan select;
    private final Derived derived;
    private final BuildState state;
    private final Builds builds;

    DerivedSelect(Context context, Plan select, Derived derived) {
        this.select = select;
        this.derived = derived;
        state = new BuildState(context.schema().keyspace(derived.base().keyspace()), derived);
        builds = new Builds(context.database());
    }

    @Override
    public List<Spec> columns() {
        return select.columns();
    }

    @Override
    public List<Integer> keyMarkers() {
        return select.keyMarkers();
    }

    @Override
    public Footprint footprint(Call call) {
        return select.footprint(call);
    }

    @Override
    public boolean runsInTransactions() {
        return true;
    }

    @Override
    public @Nullable Outcome run(Call call) {
        if (!state.isCurrent()) {
            if (builds.hasPassedAudit(derived)) {
                return select.run(call);
            }
            if (call.attempt() != null) { // It could not see what is built after its moment.
                throw call.attempt().restartAfter(derived.base(), () -> builds.repair(derived));
            }
            Meter.of(call.watcher()).beforeWaiting();
            builds.repair(derived);
            return null;
        }
        Outcome outcome = select.run(call);
        boolean stands = false;
        try {
            stands = state.isCurrent(); // A new build may have emptied it just before the read began.
            return stands ? outcome : null;
        } finally {
            if (!stands && outcome != null && outcome.later() != null) {
                outcome.later().close();
            }
        }
    }
}
