package io.varve.cql.internal.plan;

import io.varve.Varve;
import io.varve.cql.internal.commit.Locks;
import io.varve.cql.internal.expr.UniqueMicros;
import io.varve.cql.internal.schema.Catalog;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.schema.View;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What all plans on one store share.
 *
 * @param audits by the qualified name of its family, whether an index or view that cannot be built again agrees with
 *     its table. Only a read-only store has any, so they stay true
 */
public record Database(
        Varve db,
        Catalog catalog,
        Locks locks,
        OpenResults results,
        UniqueMicros uuidTimes,
        Traces traces,
        Map<String, Boolean> audits) {
    public static Database of(Varve db) {
        return new Database(
                db,
                new Catalog(db),
                new Locks(),
                new OpenResults(Duration.ofMinutes(1), Duration.ofHours(1)),
                new UniqueMicros(),
                new Traces(),
                new ConcurrentHashMap<>());
    }

    /** Changes keyspaces or types. A write that is under way stays valid, or finds its table gone, so none is stopped. */
    public void change(Runnable change) {
        try {
            catalog.change(change);
        } finally {
            locks.retain(this::hasTable);
        }
    }

    /** Changes one table or view, between two writes to that table. It must add no index or view. */
    public void change(String keyspace, String name, Runnable change) {
        KeyspaceSchema before = catalog.current().keyspaces().get(keyspace);
        View view = before == null ? null : before.views().get(name);
        String table = view == null ? name : view.base().name();
        locks.whileLocked(keyspace, table, () -> catalog.change(keyspace, name, change));
        if (!hasTable(keyspace, table)) {
            locks.forget(keyspace, table);
        }
    }

    /** Adds an index or view to a table, between two writes to it. */
    public void addTo(Table table, Runnable change) {
        locks.whileLocked(table.keyspace(), table.name(), () -> catalog.change(change));
    }

    private boolean hasTable(String keyspace, String table) {
        KeyspaceSchema found = catalog.current().keyspaces().get(keyspace);
        return found != null && found.tables().containsKey(table);
    }
}
