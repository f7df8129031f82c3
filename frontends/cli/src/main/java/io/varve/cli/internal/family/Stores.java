package io.varve.cli.internal.family;

import io.varve.ColumnFamily;
import io.varve.Keyspace;
import io.varve.Options;
import io.varve.Varve;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Finds stores, keyspaces and families without creating any. */
public final class Stores {
    private Stores() {}

    public static Varve read(Path directory) {
        return Varve.open(directory, Options.defaults().readOnly(true));
    }

    public static Keyspace keyspace(Varve db, String name) {
        if (!db.keyspaces().contains(name)) {
            throw missing(db + " has no keyspace " + Text.quote(name), db.keyspaces());
        }
        return db.keyspace(name);
    }

    public static ColumnFamily<Object, Object, Object> family(Varve db, FamilyName name) {
        return find(db, name)
                .orElseThrow(() -> missing(
                        db + " has no family " + Text.quote(name.toString()),
                        families(db).stream().map(Object::toString).toList()));
    }

    static Optional<ColumnFamily<Object, Object, Object>> find(Varve db, FamilyName name) {
        return db.keyspaces().contains(name.keyspace())
                ? db.keyspace(name.keyspace()).find(name.family()).map(Stores::untyped)
                : Optional.empty();
    }

    public static List<ColumnFamily<?, ?, ?>> families(Varve db) {
        return db.keyspaces().stream()
                .flatMap(keyspace -> db.keyspace(keyspace).families().stream())
                .toList();
    }

    @SuppressWarnings("unchecked") // The family checks the class of each value that it is given.
    static ColumnFamily<Object, Object, Object> untyped(ColumnFamily<?, ?, ?> family) {
        return (ColumnFamily<Object, Object, Object>) family;
    }

    private static Failure missing(String message, List<String> present) {
        return new Failure(message + "; it has " + (present.isEmpty() ? "none" : Text.quoteAll(present)));
    }
}
