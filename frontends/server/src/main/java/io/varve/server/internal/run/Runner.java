package io.varve.server.internal.run;

import io.varve.cql.BatchType;
import io.varve.cql.ColumnSpec;
import io.varve.cql.Prepared;
import io.varve.cql.Request;
import io.varve.cql.Result;
import io.varve.cql.SchemaChange;
import io.varve.cql.Session;
import io.varve.server.internal.wire.Body;
import io.varve.server.internal.wire.Opcode;
import io.varve.server.internal.wire.Parameters;
import io.varve.server.internal.wire.Refusal;
import io.varve.server.internal.wire.Reply;
import io.varve.server.internal.wire.Results;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the statements of one connection. Thread-safe. Any call may block. */
public final class Runner {
    private static final List<BatchType> BATCH_TYPES = List.of(BatchType.LOGGED, BatchType.UNLOGGED, BatchType.COUNTER);

    private final Session session;
    private final Statements statements;
    private final Clocks clocks;
    private final Unpaged unpaged;
    private final Consumer<SchemaChange> onChange;

    public Runner(
            Session session, Statements statements, Clocks clocks, Unpaged unpaged, Consumer<SchemaChange> onChange) {
        this.session = session;
        this.statements = statements;
        this.clocks = clocks;
        this.unpaged = unpaged;
        this.onChange = onChange;
    }

    /** Answers a QUERY, PREPARE, EXECUTE or BATCH, given what {@link Clocks#standIn} said when it arrived. */
    public Reply run(Opcode opcode, Body body, @Nullable Long standIn) {
        return switch (opcode) {
            case QUERY -> query(body, standIn);
            case PREPARE -> prepare(body);
            case EXECUTE -> execute(body, standIn);
            case BATCH -> batch(body, standIn);
            default -> throw new IllegalArgumentException(opcode + " is no statement");
        };
    }

    private Reply query(Body body, @Nullable Long standIn) {
        String text = body.getLongString();
        Parameters parameters = Parameters.ofQuery(body);
        Prepared prepared = statements.query(session, text, parameters.values().length > 0);
        return answer(bind(prepared, parameters), parameters, standIn, List.of());
    }

    private Reply prepare(Body body) {
        Statements.Entry entry = statements.prepare(session, body.getLongString());
        return Results.prepared(entry.id(), entry.markers(), entry.prepared().partitionKeyMarkers(), entry.columns());
    }

    private Reply execute(Body body, @Nullable Long standIn) {
        Statements.Entry entry = statements.find(body.getShortBytes());
        Parameters parameters = Parameters.ofQuery(body);
        List<ColumnSpec> known = parameters.skipMetadata() && entry.steady() ? entry.columns() : List.of();
        return answer(bind(entry.prepared().in(session), parameters), parameters, standIn, known);
    }

    private Reply batch(Body body, @Nullable Long standIn) {
        int type = body.getByte();
        if (type >= BATCH_TYPES.size()) {
            throw Refusal.protocol("there is no batch type " + type);
        }
        List<Request> writes = new ArrayList<>();
        for (int left = body.getShort(); left > 0; left--) {
            writes.add(write(body));
        }
        return answer(session.batch(BATCH_TYPES.get(type), writes), Parameters.ofBatch(body), standIn, List.of());
    }

    private Request write(Body body) {
        int kind = body.getByte();
        if (kind == 1) {
            return statements.find(body.getShortBytes()).prepared().bind(Parameters.values(body, null));
        } else if (kind != 0) {
            throw Refusal.protocol("a statement in a batch is of kind 0 or 1, not " + kind);
        }
        String text = body.getLongString();
        @Nullable Object[] values = Parameters.values(body, null);
        return statements.query(session, text, values.length > 0).bind(values);
    }

    /** As in Cassandra, a named value that no marker asks for is ignored. */
    private static Request bind(Prepared prepared, Parameters parameters) {
        List<String> names = parameters.names();
        if (names == null) {
            return prepared.bind(parameters.values());
        }
        Map<String, @Nullable Object> given = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            given.put(names.get(i), parameters.values()[i]);
        }
        given.keySet()
                .retainAll(prepared.markers().stream().map(ColumnSpec::name).toList());
        return prepared.bindByName(given);
    }

    /** Leaves out the description of the columns, if they are the known ones. */
    private Reply answer(Request bound, Parameters parameters, @Nullable Long standIn, List<ColumnSpec> known) {
        Request request = configure(bound, parameters, standIn);
        Result result = request.execute();
        List<ColumnSpec> columns = result.columns();
        if (columns.isEmpty()) {
            return withoutRows(result);
        } else if (columns.get(0).name().equals("[applied]") && result.wasApplied()) {
            clocks.awaitNextMillisecond();
        }
        boolean described = !columns.equals(known);
        byte[] pagingState = result.pagingState().orElse(null);
        if (pagingState != null && parameters.pageSize() == 0) {
            Reply whole = unpaged.gather(request, result, described);
            return whole != null ? whole : answer(bound, parameters, standIn, known);
        }
        var rows = new Results.Rows(columns, described, pagingState);
        rows.add(result.page());
        return rows.reply();
    }

    private static Request configure(Request bound, Parameters parameters, @Nullable Long standIn) {
        Request request = bound.pageSize(parameters.pageSize() == 0 ? Integer.MAX_VALUE : parameters.pageSize());
        if (parameters.pagingState() != null) {
            request = request.after(parameters.pagingState());
        }
        Long timestamp = parameters.timestampMicros();
        return timestamp == null ? request : request.timestampMicros(Clocks.choose(timestamp, standIn));
    }

    private Reply withoutRows(Result result) {
        SchemaChange change = result.schemaChange().orElse(null);
        if (change != null) {
            onChange.accept(change);
            return Results.changed(change);
        }
        return result.chosenKeyspace().map(Results::keyspace).orElseGet(Results::nothing);
    }
}
