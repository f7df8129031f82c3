package io.varve.cql.internal.schema;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.varve.ColumnFamily;
import io.varve.Varve;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.pcollections.TreePMap;

/**
 * The current schema, as loaded from the store. Thread-safe. Java code changes families without telling it, so it looks
 * at the store again before a change of schema, and when a statement is refused.
 */
public final class Catalog {
    private final Varve db;

    @GuardedBy("this")
    private final Map<String, KeyspaceLoader> loaders = new HashMap<>();

    private volatile Schema current = new Schema(TreePMap.from(SystemSchema.keyspaces()));

    public Catalog(Varve db) {
        this.db = db;
        refresh();
    }

    public Schema current() {
        return current;
    }

    /** Takes in what has changed in the store's schema, through CQL or Java, and says whether anything has. */
    public boolean refresh() {
        return refreshAll(false);
    }

    /** Like {@link #refresh()}, but also notices a family that Java code has dropped and made again as it was. */
    public boolean forgetDropped() {
        return refreshAll(true);
    }

    /** Takes in what has changed in one table or view, at a cost that does not grow with the other tables. */
    public synchronized void refresh(String keyspace, String table) {
        current = db.keyspaces().contains(keyspace)
                ? update(current, keyspace, loader -> loader.refresh(table))
                : remove(current, keyspace);
    }

    /** Changes the store's schema, and takes that in before any other thread can see half of it. */
    public synchronized void change(Runnable change) {
        try {
            change.run();
        } finally {
            refresh();
        }
    }

    /** The same, for a change to one table or view that adds no index or view to it. */
    public synchronized void change(String keyspace, String table, Runnable change) {
        try {
            change.run();
        } finally {
            refresh(keyspace, table);
        }
    }

    /** The families of the indexes and views whose table is gone. */
    public synchronized List<ColumnFamily<?, ?, ?>> orphans() {
        return loaders.values().stream()
                .flatMap(loader -> loader.orphans().stream())
                .toList();
    }

    private synchronized boolean refreshAll(boolean probe) {
        Schema before = current;
        Set<String> stored = Set.copyOf(db.keyspaces());
        for (String name : List.copyOf(loaders.keySet())) {
            if (!stored.contains(name)) {
                current = remove(current, name);
            }
        }
        for (String name : stored) {
            current = update(current, name, loader -> loader.refreshAll(probe));
        }
        return current != before;
    }

    /** The schema itself if the keyspace has not changed, so that its plans stay current. */
    @GuardedBy("this")
    private Schema update(Schema schema, String keyspace, Predicate<KeyspaceLoader> hasChanged) {
        if (SystemSchema.hides(keyspace)) {
            return schema;
        }
        KeyspaceLoader loader = loaders.get(keyspace);
        if (loader == null) {
            loader = new KeyspaceLoader(db.keyspaceOnDemand(keyspace));
            loader.refreshAll(false);
            loaders.put(keyspace, loader);
        } else if (!hasChanged.test(loader)) {
            return schema;
        }
        return schema.with(loader.schema());
    }

    @GuardedBy("this")
    private Schema remove(Schema schema, String keyspace) {
        if (loaders.remove(keyspace) == null) {
            return schema;
        }
        KeyspaceSchema system = SystemSchema.keyspaces().get(keyspace);
        return system != null ? schema.with(system) : schema.without(keyspace);
    }
}
