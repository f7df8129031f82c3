package io.varve.server.internal.run;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.varve.cql.Row;
import io.varve.cql.SchemaChange;
import io.varve.cql.SchemaChange.Action;
import io.varve.cql.SchemaChange.Target;
import io.varve.cql.Session;
import io.varve.error.VarveException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells listeners how the schema has changed. It compares descriptions, so it sees what was done over the wire, by CQL
 * in process and through the Java API alike. Thread-safe.
 */
public final class SchemaWatch {
    private record Item(Target target, String keyspace, String name) {
        static Item ofKeyspace(String keyspace) {
            return new Item(Target.KEYSPACE, keyspace, "");
        }
    }

    private static final String COLUMNS =
            "SELECT column_name FROM system_schema.columns WHERE keyspace_name = ? AND table_name = ?";

    private final Session session;
    private final Set<Consumer<SchemaChange>> listeners = ConcurrentHashMap.newKeySet();

    @GuardedBy("this")
    private Map<Item, String> known = Map.of();

    /** That of the known definitions, or null if the schema changed while they were read. */
    @GuardedBy("this")
    private @Nullable UUID knownVersion;

    SchemaWatch(Session session) {
        this.session = session;
    }

    /** It hears only of later changes, and must not block. This call may. */
    public synchronized void add(Consumer<SchemaChange> listener) {
        catchUp();
        listeners.add(listener);
    }

    /** Never blocks. */
    public void remove(Consumer<SchemaChange> listener) {
        listeners.remove(listener);
    }

    /** Tells of what has changed since the last look. May block. */
    public synchronized void look() {
        try {
            if (!listeners.isEmpty()) {
                catchUp();
            }
        } catch (VarveException e) {
            // The store has closed or failed, and the clients' own statements will say so.
        }
    }

    @GuardedBy("this")
    private void catchUp() {
        UUID version = version();
        if (version.equals(knownVersion)) {
            return;
        }
        Map<Item, String> present = describe();
        knownVersion = version.equals(version()) ? version : null;
        for (Item item : known.keySet()) {
            boolean wentWithItsKeyspace =
                    item.target != Target.KEYSPACE && !present.containsKey(Item.ofKeyspace(item.keyspace));
            if (!present.containsKey(item) && !wentWithItsKeyspace) {
                tell(Action.DROPPED, item);
            }
        }
        for (Map.Entry<Item, String> entry : present.entrySet()) {
            String before = known.get(entry.getKey());
            if (!entry.getValue().equals(before)) {
                tell(before != null ? Action.UPDATED : Action.CREATED, entry.getKey());
            }
        }
        known = present;
    }

    private UUID version() {
        Row local = session.execute("SELECT schema_version FROM system.local")
                .first()
                .orElseThrow();
        return requireNonNull(local.get(0, UUID.class));
    }

    /** Each item comes after those that it needs. An index follows its table, and counts as a part of it. */
    private Map<Item, String> describe() {
        Map<Item, String> definitions = new LinkedHashMap<>();
        Item table = null;
        for (Row row : session.execute("DESCRIBE SCHEMA")) {
            String keyspace = text(row, "keyspace_name");
            String name = unquote(text(row, "name"));
            Item item = switch (text(row, "type")) {
                case "keyspace" -> Item.ofKeyspace(keyspace);
                case "type" -> new Item(Target.TYPE, keyspace, name);
                case "table" -> {
                    table = new Item(Target.TABLE, keyspace, name);
                    yield table;
                }
                case "index" -> requireNonNull(table);
                default -> new Item(Target.TABLE, keyspace, name);
            };
            definitions.merge(item, text(row, "create_statement"), String::concat);
            if (text(row, "type").equals("materialized_view")) { // One that selects * gains its table's new columns.
                session.execute(COLUMNS, keyspace, name)
                        .forEach(column -> definitions.merge(item, text(column, "column_name"), String::concat));
            }
        }
        return definitions;
    }

    private void tell(Action action, Item item) {
        var change = new SchemaChange(action, item.target, item.keyspace, item.name);
        listeners.forEach(listener -> listener.accept(change));
    }

    private static String text(Row row, String column) {
        return requireNonNull(row.get(column, String.class));
    }

    private static String unquote(String name) {
        return name.startsWith("\"") ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
    }
}
