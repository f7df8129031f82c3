package io.varve.cql;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.varve.cql.internal.plan.Database;
import io.varve.cql.internal.type.TimeUuids;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * The steps of one request, which the tables of {@code system_traces} show once it has {@linkplain #finish finished}.
 * Thread-safe. It keeps 16 events and 16 parameters, and 1,000 characters of each text.
 */
public final class Trace {
    private static final int MAX_ITEMS = 16;
    private static final int MAX_CHARS = 1000;

    private final Database database;
    private final InetSocketAddress node;
    private final InetAddress client;
    private final String request;
    private final UUID id;
    private final Instant start;
    private final long startNanos = System.nanoTime();

    @GuardedBy("this")
    private final Map<String, String> parameters = new TreeMap<>();

    @GuardedBy("this")
    private final List<Map<String, Object>> events = new ArrayList<>();

    Trace(Database database, InetSocketAddress node, InetAddress client, String request) {
        this.database = database;
        this.node = node;
        this.client = client;
        this.request = shorten(request);
        start = database.db().now();
        id = timeUuid(start);
    }

    /** Its {@code session_id}. */
    public UUID id() {
        return id;
    }

    /** Notes something that the request was given, such as its {@code query}. */
    public synchronized void parameter(String name, String value) {
        if (parameters.size() < MAX_ITEMS) {
            parameters.put(shorten(name), shorten(value));
        }
    }

    /** Notes what has just happened on this thread. Once the trace is full, it replaces the last event. */
    public synchronized void event(String activity) {
        if (events.size() == MAX_ITEMS) {
            events.remove(MAX_ITEMS - 1);
        }
        long nanos = System.nanoTime() - startNanos;
        events.add(Map.of(
                "session_id", id,
                "event_id", timeUuid(start.plusNanos(nanos)),
                "activity", shorten(activity),
                "source", node.getAddress(),
                "source_port", node.getPort(),
                "source_elapsed", micros(nanos),
                "thread", Thread.currentThread().getName()));
    }

    /** Shows the trace, until 1,000 later ones have finished or the store closes. */
    public synchronized void finish() {
        Map<String, Object> session = Map.of(
                "session_id",
                id,
                "client",
                client,
                "command",
                "QUERY",
                "coordinator",
                node.getAddress(),
                "coordinator_port",
                node.getPort(),
                "duration",
                micros(System.nanoTime() - startNanos),
                "parameters",
                new TreeMap<>(parameters),
                "request",
                request,
                "started_at",
                Instant.ofEpochMilli(start.toEpochMilli()));
        database.traces().put(id, session, List.copyOf(events));
    }

    private UUID timeUuid(Instant time) {
        ByteBuffer bytes = ByteBuffer.wrap(TimeUuids.unique(database.uuidTimes().next(time)));
        return new UUID(bytes.getLong(), bytes.getLong());
    }

    private static int micros(long nanos) {
        return (int) Math.min(TimeUnit.NANOSECONDS.toMicros(nanos), Integer.MAX_VALUE);
    }

    private static String shorten(String text) {
        if (text.length() <= MAX_CHARS) {
            return text;
        }
        boolean splitsPair = Character.isHighSurrogate(text.charAt(MAX_CHARS - 1));
        return text.substring(0, splitsPair ? MAX_CHARS - 1 : MAX_CHARS) + "...";
    }
}
