package io.varve.cql.internal.schema;

import io.varve.ColumnFamily;
import io.varve.FamilyOptions;
import io.varve.Keyspace;
import io.varve.Varve;
import io.varve.error.SchemaException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** The current schema, as loaded from the store. Thread-safe. */
public final class Catalog {
    private final Varve db;
    private final Map<String, KeyspaceSchema> system = SystemSchema.keyspaces();
    /** The options of each family when its keyspace was loaded. They hold all that the schema is made of. */
    private final Map<String, Map<String, FamilyOptions>> loadedFrom = new HashMap<>();

    private volatile Schema current = new Schema(system);

    public Catalog(Varve db) {
        this.db = db;
        refresh();
    }

    public Schema current() {
        return current;
    }

    /** Takes in what has changed in the store's schema, through CQL or Java, and says whether anything has. */
    public synchronized boolean refresh() {
        Map<String, KeyspaceSchema> keyspaces = new HashMap<>(system);
        loadedFrom.keySet().retainAll(db.keyspaces());
        boolean changed = false;
        for (String name : db.keyspaces()) {
            if (SystemSchema.isSystem(name)) {
                continue;
            }
            Keyspace keyspace = db.keyspace(name);
            Map<String, FamilyOptions> options =
                    keyspace.families().stream().collect(Collectors.toMap(ColumnFamily::name, ColumnFamily::options));
            boolean same = options.equals(loadedFrom.get(name));
            keyspaces.put(name, same ? current.keyspace(name) : new StoredSchema(keyspace).load());
            loadedFrom.put(name, options);
            changed |= !same;
        }
        changed |= !keyspaces.keySet().equals(current.keyspaces().keySet());
        if (changed) {
            current = new Schema(keyspaces);
        }
        return changed;
    }

    /**
     * Loads anew each keyspace in which Java code has dropped a family, even if it made the same again. Says whether
     * there was one.
     */
    public synchronized boolean forgetDropped() {

        for (KeyspaceSchema keyspace : current.keyspaces().values()) {
            if (keyspace.families().values().stream().anyMatch(Catalog::isDropped)) {
                loadedFrom.remove(keyspace.name());
            }
        }
        return refresh();
    }

    /** Changes the store's schema, and takes that in before any other thread can see half of it. */
    public synchronized void change(Runnable change) {
        try {
            change.run();
        } finally {
            refresh();
        }
    }

    private static boolean isDropped(ColumnFamily<?, ?, ?> family) {
        try {
            family.stats();
            return false;
        } catch (SchemaException e) {
            return true;
        }
    }
}
