package io.varve.crash;

import io.varve.ColumnFamily;
import io.varve.Compression;
import io.varve.FamilyOptions;
import io.varve.Rows;
import io.varve.SuperColumnFamily;
import io.varve.Type;
import io.varve.Varve;
import java.time.Duration;
import java.util.Map;

/** The families of a simulated store, each named after its constant. */
enum Kind {
    PLAIN("app", 1),
    VERSIONS("app", 3),
    /** The model's column {@code n} is subcolumn {@code n % SUBCOLUMNS} of super column {@code n / SUBCOLUMNS}. */
    SUPER("app", 1),
    /** It has a manager and a feed, unless it comes from a store of format 1. */
    ACCOUNTS("bank", 1),
    /** It keeps its changes from the start, so replaying them must give its cells. */
    FOLLOWED("app", 1);

    static final int SUBCOLUMNS = 3;
    static final String REVISION = "revision";
    /** The property that spells out all the other options. A family of format 1 lacks it until it is altered. */
    private static final String WRITTEN = "written";

    private static final String MANAGER = "the bank";

    final String keyspace;
    final int versions;

    Kind(String keyspace, int versions) {
        this.keyspace = keyspace;
        this.versions = versions;
    }

    /** Each alteration raises the revision, which the options record and depend on. */
    @SuppressWarnings("EnumOrdinal") // Any mix of the two will do.
    FamilyOptions options(int revision) {
        FamilyOptions options = FamilyOptions.defaults()
                .versions(versions)
                .gcGrace(Duration.ofSeconds((ordinal() + revision) % 2))
                .compactionThresholds(2 + revision % 2, 4)
                .compactionWindow(Duration.ofSeconds((ordinal() + revision / 2 + 1) % 2))
                .compression((ordinal() + revision) % 3 == 0 ? Compression.ZSTD : Compression.LZ4)
                .keepChanges(Duration.ofDays(this == FOLLOWED || this == ACCOUNTS ? 1 : revision % 2));
        options = this == ACCOUNTS ? options.managedBy(MANAGER) : options;
        return options.properties(Map.of(REVISION, Integer.toString(revision), WRITTEN, options.toString()));
    }

    /** It checks that the options are all as they were written. */
    int revisionIn(Varve db) {
        FamilyOptions options = family(db).options();
        String written = options.properties().get(WRITTEN);
        if (written != null && !written.equals(options.properties(Map.of()).toString())) {
            throw new AssertionError(this + " has the options " + options);
        }
        return Integer.parseInt(options.properties().get(REVISION));
    }

    void create(Varve db) {
        if (this == SUPER) {
            db.keyspace(keyspace).superFamily(name(), Type.INT, Type.INT, Type.INT, Type.UTF8, options(0));
        } else {
            db.keyspace(keyspace).family(name(), Type.INT, Type.INT, Type.UTF8, options(0));
        }
    }

    boolean existsIn(Varve db) {
        return db.keyspaces().contains(keyspace)
                && db.keyspace(keyspace).find(name()).isPresent();
    }

    ColumnFamily<?, ?, ?> family(Varve db) {
        return this == SUPER ? superColumns(db).flat() : columns(db);
    }

    Rows<Integer, Integer, ?> rows(Varve db) {
        return this == SUPER ? superColumns(db) : columns(db);
    }

    ColumnFamily<Integer, Integer, String> columns(Varve db) {
        var family = db.keyspace(keyspace).family(name(), Type.INT, Type.INT, Type.UTF8);
        return this == ACCOUNTS ? family.asManager(MANAGER) : family;
    }

    SuperColumnFamily<Integer, Integer, Integer, String> superColumns(Varve db) {
        return db.keyspace(keyspace).superFamily(name(), Type.INT, Type.INT, Type.INT, Type.UTF8);
    }
}
