package io.varve.server.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.cql.ColumnSpec;
import io.varve.cql.Cql;
import io.varve.cql.DataType;
import io.varve.cql.InvalidQueryException;
import io.varve.cql.Prepared;
import io.varve.cql.Session;
import io.varve.server.internal.wire.Refusal;
import io.varve.server.internal.wire.Results;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The statements that all connections share, so that each is parsed once. Thread-safe. */
public final class Statements {
    /**
     * A prepared statement, as its client was told of it.
     *
     * @param metadataId stands for its columns, under version 5
     * @param pinned whether its id depends on its markers and columns
     * @param steady whether every client that has its id may be trusted to know its columns
     * @param change a number that is new whenever it is prepared with other columns than before
     */
    @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
    record Entry(
            byte[] id,
            Prepared prepared,
            List<ColumnSpec> markers,
            List<ColumnSpec> columns,
            byte[] metadataId,
            boolean pinned,
            boolean steady,
            long change) {
        static final long UNCHANGED = 0;
    }

    private static final int MAX_STATEMENT_CHARS = 1 << 20;
    private static final int MAX_PREPARED = 10_000;
    private static final int MAX_PREPARED_CHARS = 8 << 20;
    private static final int MAX_QUERIES = 1000;
    private static final int MAX_QUERY_CHARS = 4096;
    private static final int ID_BYTES = 16;
    /** The statements whose tables are looked up when they are prepared, and not when they run. */
    private static final Pattern ON_DATA = Pattern.compile("(?i)\\s*(select|insert|update|delete|begin)\\b");

    private final Cql cql;
    private final AtomicLong changes = new AtomicLong();
    private final TextCache<ByteBuffer, Entry> prepared;
    /** Apart from the others, so that no number of them makes a client prepare again. */
    private final TextCache<List<String>, Prepared> queries =
            new TextCache<>(MAX_QUERIES, MAX_STATEMENT_CHARS, query -> query);

    Statements(Cql cql) {
        this.cql = cql;
        prepared = new TextCache<>(MAX_PREPARED, MAX_PREPARED_CHARS, Entry::prepared);
    }

    /**
     * A statement that was sent as text. One without values has its data in that text, and will hardly come again.
     *
     * @param given the request's own keyspace, if it has one
     */
    Prepared query(Session session, @Nullable String given, String text, boolean hasValues) {
        if (!hasValues || text.length() > MAX_QUERY_CHARS) {
            return parse(session, given, text);
        }
        List<String> key = List.of(keyspace(session, given), text);
        Prepared query = queries.get(key);
        if (query == null) {
            query = parse(session, given, text);
            if (key.get(0).equals(keyspace(session, given))) { // Else a USE has run meanwhile.
                queries.put(key, query);
            }
        }
        return query.in(session);
    }

    /** @param pinned whether the id is to depend on the markers and columns too, for the reason in {@link KnownColumns} */
    Entry prepare(Session session, @Nullable String given, String text, boolean pinned) {
        if (text.length() > MAX_STATEMENT_CHARS) {
            throw Refusal.invalid("a prepared statement has at most " + MAX_STATEMENT_CHARS + " characters, not "
                    + text.length() + "; bind its values");
        }
        // Drivers insist on the same id when they prepare again, which may be after a USE.
        if (given == null && ON_DATA.matcher(text).lookingAt()) {
            try {
                return remember("", cql.session().prepare(text), pinned);
            } catch (InvalidQueryException e) {
                // It may name a table without its keyspace. If not, it is refused again below.
            }
        }
        while (true) {
            String keyspace = keyspace(session, given);
            Prepared statement = parse(session, given, text);
            if (keyspace.equals(keyspace(session, given))) { // Else a USE has run meanwhile.
                return remember(keyspace, statement, pinned);
            }
        }
    }

    /**
     * Refuses one whose markers or columns are no longer those that were announced. A pinned one would get another id,
     * which not every driver takes, so its columns count only for a client that will not be sent them.
     */
    Entry find(byte[] id, boolean skipsMetadata) {
        Entry entry = prepared.get(ByteBuffer.wrap(id));
        if (entry == null
                || !entry.markers.equals(entry.prepared.markers())
                || ((skipsMetadata || !entry.pinned) && !entry.columns.equals(entry.prepared.columns()))) {
            throw Refusal.unprepared(id);
        }
        return entry;
    }

    static byte[] metadataIdOf(List<ColumnSpec> columns) {
        return digest(Results.describe(columns));
    }

    private static Prepared parse(Session session, @Nullable String given, String text) {
        return given == null ? session.prepare(text) : session.prepareIn(given, text);
    }

    private Entry remember(String keyspace, Prepared statement, boolean pinned) {
        List<ColumnSpec> markers = statement.markers();
        List<ColumnSpec> columns = statement.columns();
        byte[] metadataId = metadataIdOf(columns);
        byte[] named = (keyspace.length() + ":" + keyspace + statement).getBytes(UTF_8);
        byte[] id = pinned ? digest(metadataId, metadataIdOf(markers), named) : digest(named);
        synchronized (prepared) {
            Entry old = prepared.get(ByteBuffer.wrap(id));
            boolean changed = old != null && !old.columns.equals(columns);
            boolean steady = old == null ? pinned || !canGrow(statement) : old.steady && !changed;
            long change = changed ? changes.incrementAndGet() : old == null ? Entry.UNCHANGED : old.change;
            var entry = new Entry(id, statement, markers, columns, metadataId, pinned, steady, change);
            prepared.put(ByteBuffer.wrap(id), entry);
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

    private static String keyspace(Session session, @Nullable String given) {
        return given != null ? given : session.keyspace().orElse("");
    }

    /** The same on every server and after every restart. */
    private static byte[] digest(byte[]... parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (byte[] part : parts) {
                digest.update(part);
            }
            return Arrays.copyOf(digest.digest(), ID_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }
}
