package io.varve.server.internal.run;

import io.varve.cql.ColumnSpec;
import io.varve.server.internal.run.Statements.Entry;
import io.varve.server.internal.wire.Refusal;
import io.varve.server.internal.wire.Results.Metadata;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Sees to it that one client never reads rows by the columns that a prepared statement had before an ALTER. Thread-safe.
 *
 * <p>Under version 5 each request says which columns the client knows. Under version 4 none does, all clients share a
 * statement's id, and drivers differ:
 *
 * <ul>
 *   <li>The Java and Python drivers insist on the same id when they prepare again, but read the metadata that comes with
 *       rows. So that is sent although they ask to skip it, unless the columns cannot have changed.
 *   <li>gocql ignores such metadata, but takes a new id. So its ids depend on the columns, and one from before an ALTER is
 *       unprepared for every client, goroutine and later server. See {@link Statements#prepare}.
 *   <li>In case another driver ignores it, each connection must itself prepare a statement whose columns have changed.
 * </ul>
 */
final class KnownColumns {
    /** Forgetting one costs only another PREPARE. */
    private static final int MAX_REMEMBERED = 256;

    /** Those of {@link Entry#change} that this connection has prepared. */
    private final Set<Long> changes = ConcurrentHashMap.newKeySet();

    void onPrepared(Entry entry) {
        if (entry.change() != Entry.UNCHANGED) {
            if (changes.size() >= MAX_REMEMBERED) {
                changes.clear();
            }
            changes.add(entry.change());
        }
    }

    /** For a client of version 4 that asks to skip the metadata. An ALTER may have come while the query ran. */
    Metadata underVersion4(Entry entry, List<ColumnSpec> columns) {
        if (!columns.equals(entry.columns())
                || (entry.change() != Entry.UNCHANGED && !changes.contains(entry.change()))) {
            throw Refusal.unprepared(entry.id());
        }
        return entry.steady() ? Metadata.SKIPPED : Metadata.SENT;
    }

    static Metadata underVersion5(Entry entry, List<ColumnSpec> columns, byte[] knownId, boolean skip) {
        byte[] id = columns.equals(entry.columns()) ? entry.metadataId() : Statements.metadataIdOf(columns);
        if (!Arrays.equals(id, knownId)) {
            return new Metadata(true, id);
        }
        return skip ? Metadata.SKIPPED : Metadata.SENT;
    }
}
