package io.varve.cql.internal.plan;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.Transaction;
import io.varve.cql.InvalidQueryException;
import io.varve.cql.internal.commit.Claims;
import io.varve.cql.internal.commit.Draft;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.Schema;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.storage.Moment;
import io.varve.error.ClosedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a transaction's function. Each table that it uses must keep one definition, indexes and views included,
 * from before the engine's snapshot until the commit. Otherwise it could read an index that was not yet filled, or leave
 * a new one without its writes. It belongs to one thread.
 */
public final class Attempt {
    /** Ends an attempt that cannot go on. It does so even if the function catches it. */
    public static final class Restart extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final String table;
        private final transient Runnable preparation;

        private Restart(Table table, Runnable preparation) {
            super(table + " has changed, so the transaction will run again", null, false, false);
            this.table = table.keyspace() + "." + table.name();
            this.preparation = preparation;
        }

        public String table() {
            return table;
        }

        /** Does what must come before the next attempt. */
        public void prepare() {
            preparation.run();
        }
    }

    private final Database database;
    private final Schema schema;
    private final Draft draft;
    private final Claims claims;
    private final Thread thread = Thread.currentThread();
    /** The tables that it has used, each with the queries of it, its indexes and its views that have pages left. */
    private final Map<Table, List<KeptPages>> used = new HashMap<>();

    private @Nullable Restart restart;
    private volatile boolean ended;

    /** @param schema as it was before the transaction's snapshot */
    public Attempt(Database database, Schema schema, Transaction transaction) {
        this.database = database;
        this.schema = schema;
        draft = new Draft(database.db(), transaction.batch(), Moment.of(transaction));
        claims = new Claims(transaction);
    }

    /** Calls the function, and leaves the transaction ready for its commit. */
    public <T extends @Nullable Object> T run(Supplier<T> function) {
        T result;
        try {
            result = function.get();
        } catch (RuntimeException e) {
            throw restart != null ? restart : e;
        } finally {
            ended = true;
        }
        checkWhole();
        if (claims.lock()) {
            requireSameTables();
        }
        return result;
    }

    public Moment moment() {
        return draft.moment();
    }

    public Draft draft() {
        return draft;
    }

    public Claims claims() {
        return claims;
    }

    public void checkRunning() {
        if (ended) {
            throw new ClosedException("the transaction has ended; use it, and read its results, within its function");
        }
        require(thread.equals(Thread.currentThread()), "a transaction belongs to the thread that began it");
        checkWhole();
    }

    /** Must come before a statement reads a table, or one of its indexes or views. */
    public void use(Table table) {
        if (table.form() != Table.Form.SYSTEM && !used.containsKey(table)) {
            requireIn(schema, table);
            used.put(table, new ArrayList<>(0));
        }
    }

    public void beforeWriting(Table table) {
        use(table);
        List<KeptPages> paused = used.getOrDefault(table, new ArrayList<>(0));
        paused.forEach(KeptPages::readAhead);
        paused.clear();
    }

    /** The first page of a query, with later ones that show no later write to the table. */
    public Outcome keepPages(Table table, Outcome first) {
        LaterPages later = first.later();
        if (later == null) {
            return first;
        }
        var pages = new KeptPages(this, later);
        used.getOrDefault(table, new ArrayList<>(0)).add(pages);
        return pages.after(first);
    }

    /** The caller throws the result. The preparation runs outside any transaction. */
    public Restart restartAfter(Table table, Runnable preparation) {
        restart = new Restart(table, preparation);
        return restart;
    }

    /** Throws a {@link Restart} if a table that it has used has another definition by now. */
    public void requireSameTables() {
        Schema now = database.catalog().current();
        used.keySet().forEach(table -> requireIn(now, table));
    }

    /** The catalog makes a new table object for any change to a table, its indexes or its views. */
    private void requireIn(Schema expected, Table table) {
        KeyspaceSchema keyspace = expected.keyspaces().get(table.keyspace());
        if (keyspace == null || !table.equals(keyspace.find(table.name()))) {
            throw restartAfter(table, () -> {});
        }
    }

    private void checkWhole() {
        Throwable failure = draft.failure();
        if (restart != null) {
            throw restart;
        } else if (failure != null) {
            InvalidQueryException refusal = invalid(
                    "the transaction cannot commit, because a write in it failed half way: %s", failure.getMessage());
            refusal.addSuppressed(failure);
            throw refusal;
        }
    }
}
