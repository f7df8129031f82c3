package io.varve.cli.internal.family;

import io.varve.ColumnFamily;
import io.varve.Keyspace;
import io.varve.Options;
import io.varve.Varve;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import io.varve.cql.Cql;
import io.varve.cql.internal.inspect.StoredTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Finds stores, keyspaces and families without creating any. */
public final class Stores {
    private Stores() {}

    public static Varve read(Path directory) {
        return Varve.open(directory, Options.defaults().readOnly(true));
    }

    /** For writing, but a mistyped directory does not become a store. */
    public static Options existing() {
        return Options.defaults().createIfMissing(false);
    }

    /** Opens a store, and says so if that has created it: the directory may have been mistyped. */
    public static <T> T noteIfNew(Path directory, Consumer<String> notes, Supplier<T> open) {
        String[] entries = directory.toFile().list();
        T store = open.get();
        if (entries == null || entries.length == 0) {
            notes.accept("created a new store at " + directory.toAbsolutePath());
        }
        return store;
    }

    /** Whether only CQL knows what its cells mean. Any other family shows as a table too, but is plain without it. */
    public static boolean isMadeByCql(ColumnFamily<?, ?, ?> family) {
        return family.options().properties().containsKey("cql");
    }

    public static Cql readCql(Path directory) {
        return Cql.open(directory, Options.defaults().readOnly(true));
    }

    /** The name as it is stored: as it was typed, or else as CQL would read it. */
    public static FamilyName stored(Varve db, FamilyName typed) {
        var folded = new FamilyName(inCql(typed.keyspace()), inCql(typed.family()));
        return find(db, typed).isEmpty() && find(db, folded).isPresent() ? folded : typed;
    }

    public static String storedKeyspace(Varve db, String typed) {
        return db.keyspaces().contains(typed) ? typed : inCql(typed);
    }

    public static StoredTable table(Cql cql, FamilyName typed) {
        FamilyName name = stored(cql.store(), typed);
        return StoredTable.find(cql, name.keyspace(), name.family())
                .orElseThrow(() -> missing(
                        cql.store() + " has no table " + Text.quote(name.toString()),
                        families(cql.store()).stream()
                                .filter(family -> !isOwnedByCql(family.name()))
                                .map(Object::toString)
                                .toList()));
    }

    /** Whether CQL keeps this name for an index, or for a keyspace's own settings. */
    static boolean isOwnedByCql(String family) {
        return family.startsWith("index:") || family.equals("cql:keyspace");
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

    public static Optional<ColumnFamily<Object, Object, Object>> find(Varve db, FamilyName name) {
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
    public static ColumnFamily<Object, Object, Object> untyped(ColumnFamily<?, ?, ?> family) {
        return (ColumnFamily<Object, Object, Object>) family;
    }

    private static String inCql(String name) {
        return name.matches("\".+\"") ? name.substring(1, name.length() - 1) : name.toLowerCase(Locale.ROOT);
    }

    private static Failure missing(String message, List<String> present) {
        return new Failure(message + "; it has " + (present.isEmpty() ? "none" : Text.quoteAll(present)));
    }
}
