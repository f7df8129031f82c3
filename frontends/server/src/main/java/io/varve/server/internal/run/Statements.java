package io.varve.server.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.cql.ColumnSpec;
import io.varve.cql.Cql;
import io.varve.cql.DataType;
import io.varve.cql.InvalidQueryException;
import io.varve.cql.Prepared;
import io.varve.cql.Session;
import io.varve.server.internal.wire.Refusal;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.regex.Pattern;

/** The statements that all connections share, so that each is parsed once. Thread-safe. */
public final class Statements {
    /**
     * A prepared statement, as its client was told of it.
     *
     * @param steady whether every client that has its id may be trusted to know its columns. Version 4 cannot tell a
     *     client that they have changed, and some drivers keep the old ones even after they prepare it again.
     */
    record Entry(
            ByteBuffer id, Prepared prepared, List<ColumnSpec> markers, List<ColumnSpec> columns, boolean steady) {}

    private static final int MAX_STATEMENT_CHARS = 1 << 20;
    private static final int MAX_PREPARED = 10_000;
    private static final int MAX_PREPARED_CHARS = 8 << 20;
    private static final int MAX_QUERIES = 1000;
    private static final int MAX_QUERY_CHARS = 4096;
    private static final int ID_BYTES = 16;
    /** The statements whose tables are looked up when they are prepared, and not when they run. */
    private static final Pattern ON_DATA = Pattern.compile("(?i)\\s*(select|insert|update|delete|begin)\\b");

    private final Cql cql;
    private final TextCache<ByteBuffer, Entry> prepared;
    /** Apart from the others, so that no number of them makes a client prepare again. */
    private final TextCache<List<String>, Prepared> queries =
            new TextCache<>(MAX_QUERIES, MAX_STATEMENT_CHARS, query -> query);

    Statements(Cql cql) {
        this.cql = cql;
        prepared = new TextCache<>(MAX_PREPARED, MAX_PREPARED_CHARS, Entry::prepared);
    }

    /** A statement that was sent as text. One without values has its data in that text, and will hardly come again. */
    Prepared query(Session session, String text, boolean hasValues) {
        if (!hasValues || text.length() > MAX_QUERY_CHARS) {
            return session.prepare(text);
        }
        List<String> key = List.of(keyspace(session), text);
        Prepared query = queries.get(key);
        if (query == null) {
            query = session.prepare(text);
            if (key.get(0).equals(keyspace(session))) { // Else a USE has run meanwhile.
                queries.put(key, query);
            }
        }
        return query.in(session);
    }

    Entry prepare(Session session, String text) {
        if (text.length() > MAX_STATEMENT_CHARS) {
            throw Refusal.invalid("a prepared statement has at most " + MAX_STATEMENT_CHARS + " characters, not "
                    + text.length() + "; bind its values");
        }
        // Drivers insist on the same id when they prepare again, which may be after a USE.
        if (ON_DATA.matcher(text).lookingAt()) {
            try {
                return remember("", cql.session().prepare(text));
            } catch (InvalidQueryException e) {
                // It may name a table without its keyspace. If not, it is refused again below.
            }
        }
        while (true) {
            String keyspace = keyspace(session);
            Prepared statement = session.prepare(text);
            if (keyspace.equals(keyspace(session))) { // Else a USE has run meanwhile.
                return remember(keyspace, statement);
            }
        }
    }

    /** Refuses one whose markers or columns are no longer those that were announced. */
    Entry find(ByteBuffer id) {
        Entry entry = prepared.get(id);
        if (entry == null
                || !entry.markers.equals(entry.prepared.markers())
                || !entry.columns.equals(entry.prepared.columns())) {
            throw Refusal.unprepared(id);
        }
        return entry;
    }

    private Entry remember(String keyspace, Prepared statement) {
        ByteBuffer id = idOf(keyspace, statement.toString());
        List<ColumnSpec> markers = statement.markers();
        List<ColumnSpec> columns = statement.columns();
        synchronized (prepared) {
            Entry old = prepared.get(id);
            boolean steady = old == null ? !canGrow(statement) : old.steady && old.columns.equals(columns);
            var entry = new Entry(id, statement, markers, columns, steady);
            prepared.put(id, entry);
            return entry;
        }
    }

    /** Whether an ALTER could have changed its columns while this server did not have it. */
    private static boolean canGrow(Prepared statement) {
        return statement.toString().contains("*")
                || statement.columns().stream().anyMatch(column -> hasUserType(column.type()));
    }

    private static boolean hasUserType(DataType type) {
        return type.kind() == DataType.Kind.UDT || type.parts().stream().anyMatch(Statements::hasUserType);
    }

    private static String keyspace(Session session) {
        return session.keyspace().orElse("");
    }

    /** The same on every server and after every restart. */
    private static ByteBuffer idOf(String keyspace, String text) {
        try {
            byte[] named = (keyspace.length() + ":" + keyspace + text).getBytes(UTF_8);
            return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(named), 0, ID_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }
}
