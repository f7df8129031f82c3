package io.varve.cql.internal.define;

import io.varve.cql.internal.plan.Database;
import io.varve.cql.internal.schema.Derived;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.storage.Commit;
import io.varve.cql.internal.storage.Derivation;
import io.varve.cql.internal.storage.RowStream;
import io.varve.cql.internal.storage.Slices;
import io.varve.cql.internal.storage.Storage;
import io.varve.cql.internal.storage.StoredRow;
import io.varve.cql.internal.storage.TokenRange;
import io.varve.cql.internal.write.Derivations;
import org.jspecify.annotations.Nullable;

/**
 * Copies a table's rows into an index or view that writes keep up already. Writes wait only for one step at a time. A
 * step copies the rows as they are, so after a crash it can simply start again.
 */
final class Filling {
    private static final int ROWS_PER_STEP = 1000;
    private static final int BYTES_PER_STEP = 1 << 20;

    private final Database database;
    private final Storage base;
    private final Derivation derivation;
    private @Nullable StoredRow last;
    private boolean finished;

    Filling(Database database, KeyspaceSchema keyspace, Derived derived) {
        this.database = database;
        base = new Storage(keyspace, derived.base());
        derivation = Derivations.of(database, keyspace, derived, base);
    }

    void run() {
        while (!finished) {
            database.locks().withAll(this::step);
        }
    }

    private void step() {
        var commit = Commit.forCopies(database.db());
        long bytes = 0;
        try (RowStream rows = last == null
                ? base.scan(TokenRange.ALL, null, Slices.ALL, null)
                : base.scanAfter(TokenRange.ALL, last.partition().key(), last.prefix(), Slices.ALL, null)) {
            // A resumed partition shows its static cells again, so only a row can end a step.
            for (int count = 0;
                    !finished && ((count < ROWS_PER_STEP && bytes < BYTES_PER_STEP) || count < 2);
                    count++) {
                last = rows.next();
                finished = last == null;
                bytes += last == null ? 0 : commit.copy(derivation, last);
            }
        }
        commit.write();
    }
}
