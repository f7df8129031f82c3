package io.varve.cql;

import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.internal.plan.Database;
import io.varve.cql.internal.plan.Transactions;
import io.varve.cql.internal.prepare.Planner;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements, and remembers the keyspace that USE chose. Thread-safe. A statement that is refused throws a
 * {@link CqlException} and changes nothing; a store that fails throws the engine's exceptions.
 */
public final class Session {
    private final Database database;
    private final InetSocketAddress address;
    private volatile @Nullable String keyspace;

    Session(Database database, InetSocketAddress address) {
        this.database = database;
        this.address = address;
    }

    /** Short for {@code prepare(statement).bind(values).execute()}. */
    public Result execute(String statement, @Nullable Object... values) {
        return prepare(statement).execute(values);
    }

    /** Parses and checks a statement, to run it many times. Names in it stay in the keyspace that is chosen now. */
    public Prepared prepare(String statement) {
        require(statement != null, "the statement is null");
        return new Prepared(this, new Planner(database, keyspace, statement));
    }

    /** The same, for names in a keyspace that USE has not chosen. It is given bare, without quotes, and must exist. */
    public Prepared prepareIn(String keyspace, String statement) {
        require(keyspace != null && statement != null, "the keyspace or the statement is null");
        if (!database.catalog().current().keyspaces().containsKey(keyspace)) {
            database.catalog().refresh(); // Java code may have made it.
        }
        String existing = database.catalog().current().keyspace(keyspace).name();
        return new Prepared(this, new Planner(database, existing, statement));
    }

    /** Starts the trace of a request that a server has got from a client. */
    public Trace trace(String request, InetAddress client) {
        require(request != null && client != null, "the request or the client is null");
        return new Trace(database, address, client, request);
    }

    /** Writes, each with its own values, that run as one batch. Their own settings do not count. */
    public Request batch(BatchType type, List<Request> writes) {
        return Request.ofBatch(this, type, List.copyOf(writes));
    }

    /**
     * Runs statements as one serializable transaction, and returns what the function did. If a rival changes what they
     * read, the function runs again, so it should have no other effect. If it throws, nothing is written. It does not
     * starve: after a few attempts, the writers of its tables wait for it.
     *
     * @throws io.varve.error.ConflictException if the function keeps changing what it reads by statements outside the
     *     transaction. Its family is the table or view, and its row and column are CQL text
     */
    public <T extends @Nullable Object> T transact(Function<? super CqlTransaction, T> work) {
        require(work != null, "the function is null");
        return new Transactions<T>(database, attempt -> work.apply(new CqlTransaction(this, attempt))).run();
    }

    /** The keyspace that USE has chosen, if any. */
    public Optional<String> keyspace() {
        return Optional.ofNullable(keyspace);
    }

    Database database() {
        return database;
    }

    InetSocketAddress address() {
        return address;
    }

    void use(String chosen) {
        keyspace = chosen;
    }
}
