package io.varve.cql.internal.write;

import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.internal.expr.Compiler;
import io.varve.cql.internal.expr.Scope;
import io.varve.cql.internal.expr.Spec;
import io.varve.cql.internal.plan.Database;
import io.varve.cql.internal.schema.Derived;
import io.varve.cql.internal.schema.Index;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.Types;
import io.varve.cql.internal.schema.View;
import io.varve.cql.internal.storage.Commit;
import io.varve.cql.internal.storage.Derivation;
import io.varve.cql.internal.storage.IndexStorage;
import io.varve.cql.internal.storage.RowStream;
import io.varve.cql.internal.storage.Slices;
import io.varve.cql.internal.storage.Source;
import io.varve.cql.internal.storage.Storage;
import io.varve.cql.internal.storage.StoredRow;
import io.varve.cql.internal.storage.TokenRange;
import io.varve.cql.internal.storage.ViewStorage;
import io.varve.cql.internal.syntax.Relation;
import io.varve.cql.internal.where.Where;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens indexes and views for writing, and fills new ones. */
public final class Derivations {
    private static final int ROWS_PER_STEP = 1000;
    private static final int BYTES_PER_STEP = 1 << 20;

    private final Database database;
    private final Storage base;
    private final Derivation derivation;
    private @Nullable StoredRow last;
    private boolean finished;

    private Derivations(Database database, KeyspaceSchema keyspace, Derived derived) {
        this.database = database;
        base = new Storage(keyspace, derived.base());
        derivation = of(database, keyspace, derived, base);
    }

    /** Refuses a view whose WHERE does not fit its table. */
    public static Predicate<StoredRow> filterOf(Database database, KeyspaceSchema keyspace, View view, Source base) {
        var compiler = new Compiler(new Types(keyspace.name(), Map.of()), view.base(), base::token, new Spec[0]);
        Where where = Where.of(
                view.where().stream()
                        .filter(each -> each.operator() != Relation.Operator.IS_NOT)
                        .toList(),
                compiler);
        require(
                compiler.isConstant(),
                "a view's WHERE must always mean the same, so it cannot hold an aggregate, a random value or the time");
        return Where.filter(
                Stream.concat(where.onPartitionKey().stream(), where.onClustering().stream())
                        .toList(),
                new Scope(database.db(), new byte[0][]));
    }

    /**
     * Copies the table's rows into an index or view that writes keep up already. Writes wait only for one step at a
     * time. A step copies the rows as they are, so after a crash it can simply start again.
     */
    public static void fill(Database database, KeyspaceSchema keyspace, Derived derived) {
        var filling = new Derivations(database, keyspace, derived);
        while (!filling.finished) {
            database.locks().withAll(filling::step);
        }
    }

    static Derivation of(Database database, KeyspaceSchema keyspace, Derived derived, Storage base) {
        return derived instanceof View view
                ? new ViewStorage(keyspace, view, filterOf(database, keyspace, view, base))
                : new IndexStorage(keyspace, (Index) derived, base);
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
