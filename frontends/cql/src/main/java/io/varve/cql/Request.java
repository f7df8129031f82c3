package io.varve.cql;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.internal.expr.Spec;
import io.varve.cql.internal.expr.Value;
import io.varve.cql.internal.plan.Attempt;
import io.varve.cql.internal.plan.Call;
import io.varve.cql.internal.plan.Outcome;
import io.varve.cql.internal.plan.Plan;
import io.varve.cql.internal.prepare.Planner;
import io.varve.cql.internal.schema.Catalog;
import io.varve.cql.internal.schema.Schema;
import io.varve.cql.internal.type.JavaValues;
import io.varve.cql.internal.write.WritePlan;
import io.varve.error.InvalidInputException;
import io.varve.error.SchemaException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement or a batch with its values, and how to run it. Immutable: each setting returns a changed copy. */
public final class Request {
    private static final int DEFAULT_PAGE_SIZE = 5000;

    @SuppressWarnings("ArrayRecordComponent") // These are never compared.
    private record Bound(Planner planner, @Nullable Object[] values) {}

    private final Session session;
    private final List<Bound> statements;
    private final @Nullable BatchType batch;
    private final int pageSize;
    private final byte @Nullable [] pagingState;
    private final @Nullable Long timestampMicros;
    private final @Nullable QueryWatcher watcher;

    private Request(
            Session session,
            List<Bound> statements,
            @Nullable BatchType batch,
            int pageSize,
            byte @Nullable [] pagingState,
            @Nullable Long timestampMicros,
            @Nullable QueryWatcher watcher) {
        this.session = session;
        this.statements = statements;
        this.batch = batch;
        this.pageSize = pageSize;
        this.pagingState = pagingState;
        this.timestampMicros = timestampMicros;
        this.watcher = watcher;
    }

    static Request of(Session session, Planner planner, @Nullable Object[] values) {
        return new Request(session, List.of(new Bound(planner, values)), null, DEFAULT_PAGE_SIZE, null, null, null);
    }

    static Request ofBatch(Session session, BatchType type, List<Request> writes) {
        require(
                writes.stream()
                        .allMatch(write -> write.session.database().equals(session.database()) && write.batch == null),
                "a batch holds only single writes to its own store");
        return new Request(
                session,
                writes.stream().map(write -> write.statements.get(0)).toList(),
                type,
                DEFAULT_PAGE_SIZE,
                null,
                null,
                null);
    }

    /** The most rows in a page: 5,000 by default. A page also ends once it has 4 MiB. */
    public Request pageSize(int rows) {
        require(rows > 0, "the page size must be above zero, not %s", rows);
        return new Request(session, statements, batch, rows, pagingState, timestampMicros, watcher);
    }

    /** Goes on after a {@link Result#pagingState} of the same statement, at a later moment, even after a restart. */
    public Request after(byte[] state) {
        return new Request(session, statements, batch, pageSize, state.clone(), timestampMicros, watcher);
    }

    /** The timestamp of writes without USING TIMESTAMP, in place of the present. Conditions, counters and transactions ignore it. */
    public Request timestampMicros(long micros) {
        require(micros != Long.MIN_VALUE, "a timestamp must be above %s", Long.MIN_VALUE);
        return new Request(session, statements, batch, pageSize, pagingState, micros, watcher);
    }

    /** Lets a watcher limit or cancel a query, or a write while it reads. Other statements ignore it. */
    public Request watchedBy(QueryWatcher value) {
        require(value != null, "the watcher is null");
        return new Request(session, statements, batch, pageSize, pagingState, timestampMicros, value);
    }

    /** What it would do if it ran now. It reads and changes nothing. */
    public Footprint footprint() {
        if (batch != null) {
            return WritePlan.footprintTogether(statements.stream()
                    .map(statement -> statement.planner.current().plan())
                    .toList());
        }
        Bound statement = statements.get(0);
        Planner.Planned planned = statement.planner.current();
        return planned.plan().footprint(call(planned, statement.values, null));
    }

    /** Returns when a write is committed, or with the first page of a query. */
    public Result execute() {
        return new Result(() -> run(null), session.database().results());
    }

    Result executeIn(Session owner, Attempt attempt) {
        require(owner.database().equals(session.database()), "the statement is of another store than the transaction");
        return new Result(() -> run(attempt), session.database().results());
    }

    private Outcome run(@Nullable Attempt attempt) {
        Outcome outcome = null;
        Catalog catalog = session.database().catalog();
        while (outcome == null) {
            if (attempt != null) {
                attempt.checkRunning();
            }
            Schema schema = catalog.current();
            try {
                outcome = batch == null ? runOne(statements.get(0), attempt) : runBatch(batch, attempt);
            } catch (InvalidInputException e) {
                throw new InvalidQueryException(String.valueOf(e.getMessage()));
            } catch (SchemaException e) { // A table was dropped under the plan, and the next plan will say so.
                if (!catalog.forgetDropped() && catalog.current() == schema) {
                    throw e;
                } else if (attempt != null) {
                    attempt.requireSameTables();
                }
            }
        }
        if (outcome.keyspace() != null) {
            session.use(outcome.keyspace());
        }
        return outcome;
    }

    private @Nullable Outcome runOne(Bound statement, @Nullable Attempt attempt) {
        Planner.Planned planned = statement.planner.current();
        if (attempt != null && !planned.plan().runsInTransactions()) {
            throw invalid(
                    "a transaction holds only SELECT, INSERT, UPDATE, DELETE and batches; run this outside it: %s",
                    statement.planner.text());
        }
        return planned.plan().run(call(planned, statement.values, attempt));
    }

    private @Nullable Outcome runBatch(BatchType type, @Nullable Attempt attempt) {
        List<Plan> plans = new ArrayList<>();
        List<Call> calls = new ArrayList<>();
        for (Bound statement : statements) {
            Planner.Planned planned = statement.planner.current();
            plans.add(planned.plan());
            calls.add(call(planned, statement.values, attempt));
        }
        return WritePlan.runTogether(session.database(), type, plans, calls, timestampMicros, attempt);
    }

    private Call call(Planner.Planned planned, @Nullable Object[] values, @Nullable Attempt attempt) {
        Spec[] markers = planned.context().markers();
        if (markers.length != values.length) {
            throw invalid("the statement has %s bind markers, but %s values are given", markers.length, values.length);
        }
        byte[][] serialized = new byte[values.length][];
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            try {
                serialized[i] = value == null
                        ? null
                        : value == Cql.UNSET
                                ? Value.UNSET
                                : markers[i].isChoices()
                                        ? JavaValues.writeChoices(markers[i].type(), value)
                                        : JavaValues.write(markers[i].type(), value);
            } catch (InvalidQueryException e) {
                throw new InvalidQueryException(
                        "the value for " + markers[i].name() + " is refused: " + e.getMessage());
            }
        }
        return new Call(serialized, pageSize, pagingState, timestampMicros, session.address(), watcher, attempt);
    }
}
