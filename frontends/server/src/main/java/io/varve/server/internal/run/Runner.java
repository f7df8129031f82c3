package io.varve.server.internal.run;

import static io.varve.server.internal.wire.Notation.NOTATION;

import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants.Version;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.response.result.SetKeyspace;
import io.netty.buffer.ByteBuf;
import io.varve.cql.BatchType;
import io.varve.cql.ColumnSpec;
import io.varve.cql.Cql;
import io.varve.cql.Prepared;
import io.varve.cql.Request;
import io.varve.cql.Result;
import io.varve.cql.SchemaChange;
import io.varve.cql.Session;
import io.varve.cql.Trace;
import io.varve.server.internal.admission.Ticket;
import io.varve.server.internal.wire.Frame;
import io.varve.server.internal.wire.Parameters;
import io.varve.server.internal.wire.Refusal;
import io.varve.server.internal.wire.Reply;
import io.varve.server.internal.wire.Results;
import io.varve.server.internal.wire.Results.Metadata;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the statements of one connection. Thread-safe. */
public final class Runner {
    /** What all runners of a server use. */
    public record Shared(Statements statements, Clocks clocks, SchemaWatch schema) {
        public static Shared of(Cql cql) {
            return new Shared(new Statements(cql), new Clocks(cql.store()), new SchemaWatch(cql.session()));
        }
    }

    private static final List<BatchType> BATCH_TYPES = List.of(BatchType.LOGGED, BatchType.UNLOGGED, BatchType.COUNTER);

    private final Session session;
    private final InetAddress client;
    private final Shared shared;
    private final Statements statements;
    private final Pages pages;
    private final KnownColumns known = new KnownColumns();

    public Runner(Session session, InetAddress client, Shared shared, Pages pages) {
        this.session = session;
        this.client = client;
        this.shared = shared;
        this.pages = pages;
        statements = shared.statements;
    }

    /** Called as a request arrives. It never blocks. */
    public Exchange begin(Frame frame) {
        boolean traced = frame.asksForTrace() && frame.opcode().isStatement();
        var exchange =
                new Exchange(frame, shared.clocks.standIn(), traced ? session.trace(titleOf(frame), client) : null);
        if (traced) {
            exchange.note("Received " + frame.bytes().length + " bytes");
        }
        return exchange;
    }

    /** Answers a QUERY, PREPARE, EXECUTE or BATCH. It may block. */
    public Reply run(Exchange exchange, ByteBuf body, boolean fromGocql, Ticket ticket) {
        exchange.note("Parsing the request");
        return switch (exchange.frame().opcode()) {
            case QUERY -> query(exchange, body, ticket);
            case PREPARE -> prepare(exchange, body, fromGocql);
            case EXECUTE -> execute(exchange, body, ticket);
            case BATCH -> batch(exchange, body, ticket);
            default -> throw new IllegalArgumentException(exchange.frame().opcode() + " is no statement");
        };
    }

    /** Cassandra's, by which tools tell the kinds of request apart. */
    private static String titleOf(Frame frame) {
        return switch (frame.opcode()) {
            case PREPARE -> "Preparing CQL3 query";
            case EXECUTE -> "Execute CQL3 prepared query";
            case BATCH -> "Execute batch of CQL3 queries";
            default -> "Execute CQL3 query";
        };
    }

    private Reply query(Exchange exchange, ByteBuf body, Ticket ticket) {
        String text = NOTATION.readLongString(body);
        Parameters parameters = Parameters.ofQuery(exchange.version(), body);
        traceText(exchange, text);
        Prepared prepared = statements.query(session, parameters.keyspace(), text, parameters.values().length > 0);
        Request request = configure(exchange, bind(prepared, parameters), parameters);
        Metadata metadata = parameters.skipMetadata() ? Metadata.SKIPPED : Metadata.SENT;
        return prepared.columns().isEmpty()
                ? perform(exchange, request, ticket)
                : read(exchange, request, parameters, columns -> metadata, ticket);
    }

    private Reply prepare(Exchange exchange, ByteBuf body, boolean fromGocql) {
        var asked = (Prepare) new Prepare.Codec(exchange.version()).decode(body, NOTATION);
        traceText(exchange, asked.cqlQuery);
        Statements.Entry entry = statements.prepare(
                session, asked.keyspace, asked.cqlQuery, fromGocql && exchange.version() == Version.V4);
        known.onPrepared(entry);
        return exchange.reply(Results.prepared(
                exchange.version(),
                entry.id(),
                entry.metadataId(),
                entry.markers(),
                entry.prepared().partitionKeyMarkers(),
                entry.columns()));
    }

    /** As in Cassandra, the statement stays in the keyspace that it was prepared in, whichever the request names. */
    private Reply execute(Exchange exchange, ByteBuf body, Ticket ticket) {
        byte[] id = NOTATION.readShortBytes(body);
        byte[] knownId = exchange.version() == Version.V4 ? null : NOTATION.readShortBytes(body);
        Parameters parameters = Parameters.ofQuery(exchange.version(), body);
        boolean skip = parameters.skipMetadata();
        Statements.Entry entry = statements.find(id, skip);
        traceText(exchange, entry.prepared().toString());
        Request request = configure(exchange, bind(entry.prepared().in(session), parameters), parameters);
        if (entry.columns().isEmpty()) {
            return perform(exchange, request, ticket);
        }
        Function<List<ColumnSpec>, Metadata> metadata = knownId != null
                ? columns -> KnownColumns.underVersion5(entry, columns, knownId, skip)
                : columns -> skip ? known.underVersion4(entry, columns) : Metadata.SENT;
        return read(exchange, request, parameters, metadata, ticket);
    }

    private Reply batch(Exchange exchange, ByteBuf body, Ticket ticket) {
        int type = NOTATION.readByte(body) & 0xff;
        if (type >= BATCH_TYPES.size()) {
            throw Refusal.protocol("there is no batch type " + type);
        }
        List<Function<Parameters, Request>> writes = new ArrayList<>();
        for (int left = NOTATION.readUnsignedShort(body); left > 0; left--) {
            writes.add(write(body));
        }
        Parameters parameters = Parameters.ofBatch(exchange.version(), body);
        List<Request> bound =
                writes.stream().map(write -> write.apply(parameters)).toList();
        return perform(exchange, configure(exchange, session.batch(BATCH_TYPES.get(type), bound), parameters), ticket);
    }

    /** Its keyspace comes only at the end of the batch. */
    private Function<Parameters, Request> write(ByteBuf body) {
        int kind = NOTATION.readByte(body) & 0xff;
        if (kind == 1) {
            Request bound = statements
                    .find(NOTATION.readShortBytes(body), false)
                    .prepared()
                    .bind(Parameters.values(body, null));
            return parameters -> bound;
        } else if (kind != 0) {
            throw Refusal.protocol("a statement in a batch is of kind 0 or 1, not " + kind);
        }
        String text = NOTATION.readLongString(body);
        @Nullable Object[] values = Parameters.values(body, null);
        return parameters -> statements
                .query(session, parameters.keyspace(), text, values.length > 0)
                .bind(values);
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

    private Reply read(
            Exchange exchange,
            Request request,
            Parameters parameters,
            Function<List<ColumnSpec>, Metadata> metadataOf,
            Ticket ticket) {
        ticket.beforeReading();
        exchange.note("Reading rows");
        try (Result result = request.watchedBy(ticket).execute()) {
            Metadata metadata = metadataOf.apply(result.columns());
            Reply reply = parameters.pageSize() == 0
                    ? pages.all(exchange, result, metadata, ticket)
                    : pages.one(exchange, result, metadata);
            if (exchange.trace() != null) {
                exchange.note("Read " + reply.rowCount() + " rows, in an answer of " + reply.size() + " bytes");
            }
            return reply;
        }
    }

    /** What has been done is always answered, whether or not there is room. */
    private Reply perform(Exchange exchange, Request request, Ticket ticket) {
        exchange.note("Running the statement");
        Result result = request.watchedBy(ticket).execute();
        exchange.note(result.wasApplied() ? "Done" : "The condition did not hold");
        SchemaChange change = result.schemaChange().orElse(null);
        if (change != null) {
            shared.schema.look();
            return exchange.reply(Results.changed(change), result.warnings());
        } else if (result.columns().isEmpty()) {
            Message done = result.chosenKeyspace()
                    .<Message>map(SetKeyspace::new)
                    .orElse(com.datastax.oss.protocol.internal.response.result.Void.INSTANCE);
            return exchange.reply(done, result.warnings());
        } else if (!result.wasApplied()) { // It shows the row that it met, and has written nothing.
            return pages.one(exchange, result, Metadata.SENT);
        }
        shared.clocks.awaitNextMillisecond(); // Only a write with IF has rows.
        return Pages.uncounted(exchange, result, Metadata.SENT);
    }

    private static Request configure(Exchange exchange, Request bound, Parameters parameters) {
        Trace trace = exchange.trace();
        if (trace != null) {
            trace.parameter("consistency_level", parameters.consistency().name());
            trace.parameter(
                    "serial_consistency_level", parameters.serialConsistency().name());
            if (parameters.pageSize() > 0) {
                trace.parameter("page_size", String.valueOf(parameters.pageSize()));
            }
        }
        ConsistencyRules.check(bound, parameters);
        Request request = parameters.pageSize() == 0 ? bound : bound.pageSize(parameters.pageSize());
        if (parameters.pagingState() != null) {
            request = request.after(parameters.pagingState());
        }
        Long timestamp = parameters.timestampMicros();
        return timestamp == null ? request : request.timestampMicros(Clocks.choose(timestamp, exchange.standIn()));
    }

    private static void traceText(Exchange exchange, String statement) {
        Trace trace = exchange.trace();
        if (trace != null) {
            trace.parameter("query", statement);
        }
    }
}
