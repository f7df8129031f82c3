package io.varve.server;

import io.varve.cql.Cql;
import io.varve.error.ClosedException;
import io.varve.error.InvalidInputException;
import io.varve.server.internal.net.Listener;
import io.varve.server.internal.net.Settings;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;

/**
 * Serves a store to Cassandra's drivers, over native protocol v4 and v5. Thread-safe. They see one node, in the data centre
 * {@value #DATACENTER}.
 *
 * <pre>{@code
 * try (Cql cql = Cql.open(Path.of("data"));
 *         Server server = Server.start(cql);
 *         CqlSession session = CqlSession.builder()
 *                 .addContactPoint(server.address())
 *                 .withLocalDatacenter(Server.DATACENTER)
 *                 .build()) {
 *     session.execute("SELECT * FROM shop.orders");
 * }
 * }</pre>
 */
public final class Server implements AutoCloseable {
    /** What a driver needs as its local data centre. */
    public static final String DATACENTER = "datacenter1";

    private final Listener listener;

    private Server(Listener listener) {
        this.listener = listener;
    }

    /** Starts with {@link ServerOptions#defaults}: on a free port of the loopback address, without a password. */
    public static Server start(Cql cql) {
        return start(cql, ServerOptions.defaults());
    }

    /**
     * Returns once clients can connect. The store stays the caller's, to use meanwhile and to close after the server.
     *
     * @throws InvalidInputException if the address is not a loopback one, and there is no password and no waiver
     * @throws ClosedException if the store is closed
     * @throws UncheckedIOException if the port is taken, or the address is not this machine's
     */
    public static Server start(Cql cql, ServerOptions options) {
        Settings settings = ServerOptions.given(options, "the options").settings();
        ServerOptions.given(cql, "the store").store().keyspaces(); // Throws if it is closed.
        return new Server(new Listener(cql, settings));
    }

    /** Where it listens, with the port that was chosen if none was given. */
    public InetSocketAddress address() {
        return listener.address();
    }

    /**
     * Stops listening, answers the requests that it has read, and ends its connections and threads. After five seconds
     * it cuts off those that remain. The store stays open. A second call does nothing.
     */
    @Override
    public void close() {
        listener.close();
    }

    /** Its address, as {@code host:port}. */
    @Override
    public String toString() {
        return Listener.text(address());
    }
}
