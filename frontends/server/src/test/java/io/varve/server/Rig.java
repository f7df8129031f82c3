package io.varve.server;

import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.METADATA_SCHEMA_WINDOW;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.METADATA_TOPOLOGY_WINDOW;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.RECONNECTION_BASE_DELAY;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.REQUEST_TIMEOUT;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.config.ProgrammaticDriverConfigLoaderBuilder;
import io.varve.Options;
import io.varve.cql.Cql;
import io.varve.cql.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** A server on a free loopback port, whose store has the keyspace {@code ks}. */
public final class Rig implements AutoCloseable {
    public static final String REPLICATION = " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}";
    /** For what should happen at once, so that a test fails where it would hang. */
    static final Duration PATIENCE = Duration.ofSeconds(30);

    final BlockingQueue<String> warnings = new LinkedBlockingQueue<>();
    private final Path folder;
    private final Options storeOptions;
    private final ServerOptions serverOptions;
    Cql cql;
    Server server;

    Rig(Path folder) {
        this(folder, ServerOptions.defaults());
    }

    Rig(Path folder, ServerOptions options) {
        this(folder, Options.defaults(), options);
    }

    public Rig(Path folder, Options storeOptions, ServerOptions serverOptions) {
        this.folder = folder;
        this.storeOptions = storeOptions.memoryBytes(64 << 20);
        this.serverOptions = serverOptions.onWarning(warnings::add);
        open(0);
        cql.session().execute("CREATE KEYSPACE ks" + REPLICATION);
    }

    /** In process, in {@code ks}. */
    Session run(String... statements) {
        Session session = cql.session();
        session.execute("USE ks");
        for (String statement : statements) {
            session.execute(statement);
        }
        return session;
    }

    /** Has done STARTUP. */
    Wire wire() {
        return new Wire(server.address()).start();
    }

    /** A driver that never pauses, and waits long for a busy machine. */
    public CqlSessionBuilder driver(UnaryOperator<ProgrammaticDriverConfigLoaderBuilder> settings) {
        ProgrammaticDriverConfigLoaderBuilder config = DriverConfigLoader.programmaticBuilder()
                .withDuration(METADATA_SCHEMA_WINDOW, Duration.ZERO)
                .withDuration(METADATA_TOPOLOGY_WINDOW, Duration.ZERO)
                .withDuration(RECONNECTION_BASE_DELAY, Duration.ofMillis(50))
                .withDuration(REQUEST_TIMEOUT, PATIENCE)
                .withDuration(DefaultDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT, PATIENCE)
                .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, PATIENCE)
                .withInt(NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                .withInt(NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0);
        return CqlSession.builder()
                .addContactPoint(server.address())
                .withLocalDatacenter(Server.DATACENTER)
                .withConfigLoader(settings.apply(config).build());
    }

    CqlSession connect() {
        return driver(settings -> settings).withKeyspace("ks").build();
    }

    String nextWarning() throws InterruptedException {
        return warnings.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    /** On the same port. */
    void restart() {
        close();
        open(server.address().getPort());
    }

    @Override
    public void close() {
        server.close();
        cql.close();
    }

    private void open(int port) {
        cql = Cql.open(folder, storeOptions);
        server = Server.start(cql, serverOptions.port(port));
    }
}
