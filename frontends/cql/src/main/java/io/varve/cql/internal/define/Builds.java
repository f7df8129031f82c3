package io.varve.cql.internal.define;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.ColumnFamily;
import io.varve.cql.InvalidQueryException;
import io.varve.cql.internal.commit.Audit;
import io.varve.cql.internal.commit.Backfill;
import io.varve.cql.internal.plan.Database;
import io.varve.cql.internal.schema.BuildState;
import io.varve.cql.internal.schema.Derived;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.StoredSchema;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.storage.Derivation;
import io.varve.cql.internal.storage.Storage;
import io.varve.cql.internal.write.Derivations;
import io.varve.error.InvalidInputException;
import io.varve.error.ReadOnlyException;
import io.varve.error.VarveException;
import java.util.Optional;

/**
 * Builds indexes and views: when they are created, and again whenever their {@link BuildState} says that they may differ
 * from their table. A build has three steps, and a crash between any two leaves it to start over.
 *
 * <ol>
 *   <li>Between two writes to the table, the family is made empty and marked as being filled. Writes keep it up from
 *       then on, and Java code can write to neither family.
 *   <li>{@link Backfill} copies the table, while writes go on.
 *   <li>The family is marked as complete, with the epochs of step 1.
 * </ol>
 *
 * <p>Builds are changes of schema, and so run one at a time, under the database's monitor.
 */
public record Builds(Database database) {
    /** Does what a crash, a salvage, the clock or an upgrade has left to do. What fails is logged, and stays to do. */
    public void recover() {
        Attempts.attempt("drop the indexes and views whose table is gone", this::dropOrphans);
        for (KeyspaceSchema keyspace : database.catalog().current().keyspaces().values()) {
            for (Table table : keyspace.tables().values()) {
                if (keyspace.families().containsKey(table.name())) {
                    recover(table);
                }
            }
        }
    }

    /**
     * Builds it again unless it equals its table, or waits for the thread that does so. A read-only store can only
     * audit one of format 1. Throws why it can do neither.
     */
    public void repair(Derived derived) {
        synchronized (database) {
            database.catalog().refresh(derived.base().keyspace(), derived.base().name());
            try {
                find(derived).filter(found -> !stateOf(found).isCurrent()).ifPresent(this::rebuild);
            } catch (ReadOnlyException e) {
                require(
                        stateOf(derived).isOfFormat1()
                                && database.audits().computeIfAbsent(auditKey(derived), unused -> audit(derived)),
                        "%s may differ from %s, and must be built again; open the store for writing (%s)",
                        derived.name(),
                        derived.base(),
                        e.getMessage());
            }
        }
    }

    /** Whether {@link #repair} could not build it, and found that it agrees with its table as it is. */
    public boolean hasPassedAudit(Derived derived) {
        return database.audits().getOrDefault(auditKey(derived), false);
    }

    /** Frees their names, so that nothing new starts with their cells. */
    void dropOrphans() {
        database.catalog().orphans().forEach(orphan -> database.change(orphan::drop));
    }

    /** If it cannot be filled, it is dropped, and nothing has changed. */
    void create(Derived derived) {
        Table table = derived.base();
        try {
            long[] stamp = new long[1];
            database.addTo(table, () -> {
                manage(table);
                stored(table).save(derived);
                stamp[0] = database.db().nextTimestampMicros();
            });
            fill(derived, stamp[0]);
        } catch (RuntimeException | Error e) {
            cleanUp(e, () -> drop(derived));
            throw e;
        }
    }

    /** Finishes an index or view whose CREATE was cut short, and which a failure has kept from being finished since. */
    void finishCreating(Derived derived) {
        if (!derived.built()) {
            rebuild(derived);
        }
    }

    /** Builds what a table lacks, and gives it back to Java code if it has no index or view. It never throws. */
    void recover(Table table) {
        release(table);
        for (Derived derived : keyspaceOf(table).derivedOf(table)) {
            if (!stateOf(derived).isCurrent()) {
                Attempts.attempt("build " + derived.name() + " on " + table, () -> rebuild(derived));
            }
        }
    }

    /** Drops it, if it is there. */
    void drop(Derived derived) {
        Table table = derived.base();
        ColumnFamily<?, ?, ?> family = keyspaceOf(table).families().get(derived.familyName());
        if (family != null) {
            change(table, family::drop);
        }
        release(table);
    }

    /** Lets Java code write to a table that has lost its last index or view. */
    private void release(Table table) {
        ColumnFamily<?, ?, ?> family = keyspaceOf(table).family(table.name());
        if (keyspaceOf(table).derivedOf(table).isEmpty() && BuildState.isManaged(family)) {
            Attempts.attempt(
                    "give " + table + " back to the Java API",
                    () -> change(table, () -> family.alter(family.options().unmanaged())));
        }
    }

    private void rebuild(Derived derived) {
        Table table = derived.base();
        long[] stamp = new long[1];
        change(table, () -> {
            manage(table);
            ColumnFamily<?, ?, ?> family = keyspaceOf(table).family(derived.familyName());
            family.alter(BuildState.filling(family.options()));
            family.truncate();
            stamp[0] = database.db().nextTimestampMicros();
        });
        try {
            fill(derived, stamp[0]);
        } catch (RuntimeException | Error e) {
            if (e instanceof InvalidQueryException && !derived.built()) {
                cleanUp(e, () -> drop(derived)); // Its CREATE never returned, and would have been refused.
            } else { // The next build starts over, and the disk may be full.
                cleanUp(e, () -> keyspaceOf(table).family(derived.familyName()).truncate());
            }
            throw e;
        }
    }

    private void fill(Derived derived, long timestampMicros) {
        Table table = derived.base();
        KeyspaceSchema keyspace = keyspaceOf(table);
        var base = new Storage(keyspace, table);
        Derivation derivation = Derivations.of(database, keyspace, derived, base);
        String epochs = derivation.state().epochsNow();
        try {
            if (derived.hasEntries()) {
                new Backfill(database.db(), base, derivation, timestampMicros).run();
            }
        } catch (InvalidQueryException | InvalidInputException e) {
            throw invalid("a row of %s cannot be in %s: %s", table, derived.name(), e.getMessage());
        }
        change(table, () -> StoredSchema.markBuilt(derivation.family(), epochs));
    }

    private boolean audit(Derived derived) {
        KeyspaceSchema keyspace = keyspaceOf(derived.base());
        var base = new Storage(keyspace, derived.base());
        return Audit.agrees(database.db(), base, Derivations.of(database, keyspace, derived, base));
    }

    private static String auditKey(Derived derived) {
        return derived.base().keyspace() + "." + derived.familyName();
    }

    /** Also if it is managed already: after this, no compaction that is under way reveals a late write to the table. */
    private void manage(Table table) {
        ColumnFamily<?, ?, ?> family = keyspaceOf(table).family(table.name());
        String manager = family.options().manager().orElse(BuildState.MANAGER);
        require(
                manager.equals(BuildState.MANAGER),
                "%s is managed by %s, whose writes no index or view could follow",
                table,
                manager);
        family.alter(family.options().managedBy(manager));
    }

    /** The index or view of that name in the current schema. */
    private Optional<Derived> find(Derived derived) {
        return Optional.ofNullable(database.catalog()
                        .current()
                        .keyspaces()
                        .get(derived.base().keyspace()))
                .stream()
                .flatMap(keyspace -> keyspace.derivedOf(derived.base()).stream())
                .filter(each -> each.familyName().equals(derived.familyName()))
                .findAny();
    }

    private BuildState stateOf(Derived derived) {
        return new BuildState(keyspaceOf(derived.base()), derived);
    }

    private void change(Table table, Runnable change) {
        database.change(table.keyspace(), table.name(), change);
    }

    private KeyspaceSchema keyspaceOf(Table table) {
        return database.catalog().current().keyspace(table.keyspace());
    }

    private StoredSchema stored(Table table) {
        return new StoredSchema(database.db().keyspace(table.keyspace()));
    }

    private static void cleanUp(Throwable failure, Runnable cleaning) {
        try {
            cleaning.run();
        } catch (VarveException e) {
            failure.addSuppressed(e);
        }
    }
}
