package io.varve.cql.internal.write;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.BatchType;
import io.varve.cql.Footprint;
import io.varve.cql.internal.expr.Compiler;
import io.varve.cql.internal.expr.Value;
import io.varve.cql.internal.plan.Attempt;
import io.varve.cql.internal.plan.Call;
import io.varve.cql.internal.plan.Context;
import io.varve.cql.internal.plan.Database;
import io.varve.cql.internal.plan.Outcome;
import io.varve.cql.internal.plan.Plan;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.Schema;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.syntax.Expr;
import io.varve.cql.internal.syntax.Statement;
import io.varve.cql.internal.type.CqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One write, or a batch of them, which becomes one batch of the engine's. */
public final class WritePlan implements Plan {
    private final Context context;
    private final List<Write> writes;
    /** Null for a single write. */
    private final @Nullable BatchType batchType;

    private final Value timestamp;

    public WritePlan(Context context, Statement.Write statement) {
        this.context = context;
        writes = List.of(new Write(context, statement));
        batchType = null;
        timestamp = scope -> Value.UNSET;
    }

    public WritePlan(Context context, Statement.Writes batch) {
        this.context = context;
        writes = batch.writes().stream()
                .map(statement -> new Write(context, statement))
                .toList();
        batchType = batch.type();
        Expr given = batch.using().timestamp();
        require(batch.using().ttl() == null, "a batch takes no TTL; give one to each of its writes");
        require(
                given == null
                        || writes.stream()
                                .noneMatch(write -> write.hasOwnTimestamp()
                                        || write.guard().isGiven()
                                        || write.storage().table().hasCounters()),
                "a batch with a TIMESTAMP cannot hold a write with one of its own, with IF, or to counters");
        check(batch.type(), writes);
        KeyspaceSchema system = context.schema().keyspace("system");
        Table any = writes.isEmpty()
                ? system.table("local")
                : writes.get(0).storage().table();
        timestamp = new Compiler(system.types(), any, key -> 0, context.markers())
                .option(given, CqlType.BIGINT, "[timestamp]");
    }

    /** Runs single writes, each with its own values, as one batch. Null if the schema has changed under any of them. */
    public static @Nullable Outcome runTogether(
            Database database,
            BatchType type,
            List<Plan> plans,
            List<Call> calls,
            @Nullable Long timestampMicros,
            @Nullable Attempt attempt) {
        List<Step> steps = new ArrayList<>();
        Schema schema = database.catalog().current();
        for (Plan plan : plans) {
            if (!(plan instanceof WritePlan single) || single.batchType != null) {
                throw invalid("a batch holds only INSERT, UPDATE and DELETE");
            } else if (single.context.schema() != schema) {
                return null;
            }
            steps.add(Step.of(
                    single.writes.get(0),
                    single.context.scope(calls.get(steps.size()).values())));
        }
        check(type, steps.stream().map(Step::write).toList());
        return new WriteGroup(database, schema, steps, type)
                .run(timestampMicros, calls.isEmpty() ? null : calls.get(0).watcher(), attempt);
    }

    /** As in Cassandra, a batch on one table goes by the last of its writes that has them. */
    @Override
    public List<Integer> keyMarkers() {
        if (writes.stream().map(write -> write.storage().table()).distinct().count() != 1) {
            return List.of();
        }
        return writes.stream()
                .map(Write::keyMarkers)
                .reduce(List.of(), (earlier, later) -> later.isEmpty() ? earlier : later);
    }

    /** That of {@link #runTogether}, which refuses the plans that are no writes. */
    public static Footprint footprintTogether(List<Plan> plans) {
        return footprintOf(
                plans.stream()
                        .flatMap(plan -> plan instanceof WritePlan single ? single.writes.stream() : Stream.empty())
                        .toList(),
                Footprint.Kind.BATCH);
    }

    @Override
    public Footprint footprint(Call call) {
        if (batchType != null) {
            return footprintOf(writes, Footprint.Kind.BATCH);
        }
        boolean counts = writes.get(0).storage().table().hasCounters();
        return footprintOf(writes, counts ? Footprint.Kind.COUNTER_WRITE : Footprint.Kind.WRITE);
    }

    private static Footprint footprintOf(List<Write> writes, Footprint.Kind withoutConditions) {
        boolean conditional = writes.stream().anyMatch(write -> write.guard().isGiven());
        return new Footprint(
                conditional ? Footprint.Kind.CONDITIONAL_WRITE : withoutConditions,
                0,
                Long.MAX_VALUE,
                writes.stream().map(Write::replication).toList());
    }

    @Override
    public boolean runsInTransactions() {
        return true;
    }

    @Override
    public @Nullable Outcome run(Call call) {
        List<Step> steps = new ArrayList<>(writes.size());
        for (Write write : writes) {
            steps.add(Step.of(write, context.scope(call.values())));
        }
        Long own = batchType != null ? Write.timestampOf(timestamp, context.scope(call.values())) : null;
        require(own == null || call.attempt() == null, Write.NO_TIMESTAMP_IN_TRANSACTION);
        return new WriteGroup(context.database(), context.schema(), steps, batchType)
                .run(own != null ? own : call.timestampMicros(), call.watcher(), call.attempt());
    }

    private static void check(BatchType type, List<Write> writes) {
        long counting = writes.stream()
                .filter(write -> write.storage().table().hasCounters())
                .count();
        require(counting == 0 || type != BatchType.LOGGED, "counters need BEGIN COUNTER BATCH");
        require(
                counting == writes.size() || (counting == 0 && type != BatchType.COUNTER),
                "a batch of counters cannot hold other writes");
        require(
                writes.stream().noneMatch(Write::hasIn)
                        || writes.stream().noneMatch(write -> write.guard().isGiven()),
                "a batch with IF takes no IN");
    }
}
