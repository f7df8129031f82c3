package io.varve.cli.internal;

import io.varve.ColumnFamily;
import io.varve.Keyspace;
import io.varve.Options;
import io.varve.Varve;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Finds stores, keyspaces and families without creating any. */
final class Stores {
    private Stores() {}

    static Varve read(Path directory) {
        return Varve.open(directory, Options.defaults().readOnly(true));
    }

    static Keyspace keyspace(Varve db, String name) {
        if (!db.keyspaces().contains(name)) {
            throw missing(db + " has no keyspace " + Text.quote(name), db.keyspaces());
        }
        return db.keyspace(name);
    }

    static ColumnFamily<Object, Object, Object> family(Varve db, FamilyName name) {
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

    static List<ColumnFamily<?, ?, ?>> families(Varve db) {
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
