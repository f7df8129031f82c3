package io.varve.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Durability;
import io.varve.Options;
import io.varve.cli.internal.family.Stores;
import io.varve.cli.internal.input.TextFile;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import io.varve.cql.Cql;
import io.varve.error.VarveException;
import io.varve.server.Server;
import io.varve.server.ServerOptions;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Serves a store until the process is told to stop. */
@Command(
        name = "serve",
        description = "Serves a store to Cassandra's drivers, until Ctrl-C or SIGTERM.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class Serve implements Callable<Integer> {
    private static final int MAX_PASSWORD_FILE_CHARS = 1 << 20;

    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "DIR", description = "The store's directory, which is created if it is missing.")
    Path directory;

    @Option(names = "--port", paramLabel = "P", description = "9042 by default. 0 takes a free one.")
    int port = 9042;

    @Option(names = "--host", paramLabel = "ADDRESS", description = "The address to listen on. Loopback by default.")
    InetAddress host = InetAddress.getLoopbackAddress();

    @Option(names = "--password-file", paramLabel = "FILE", description = "Its first line is the password for clients.")
    @Nullable
    Path passwordFile;

    @Option(names = "--user", paramLabel = "NAME", description = "Who has that password: cassandra by default.")
    @Nullable
    String user;

    @Option(names = "--allow-anyone", description = "Needs no password, even where other machines can connect.")
    boolean allowAnyone;

    @Option(names = "--tls-certificate", paramLabel = "FILE", description = "A PEM chain. Clients must then use TLS.")
    @Nullable
    Path certificate;

    @Option(
            names = "--tls-key",
            paramLabel = "FILE",
            description = "The certificate's key, as unencrypted PKCS #8 PEM.")
    @Nullable
    Path key;

    @Option(names = "--sync", description = "Answers a write only once it would survive a power cut.")
    boolean sync;

    @Option(names = "--memory", paramLabel = "MIB", description = "The store's memory budget: 64 by default.")
    int memoryMebibytes = 64;

    @Option(
            names = "--max-frame",
            paramLabel = "MIB",
            description = "Of a request or an unpaged answer: 64 by default.")
    int frameMebibytes = 64;

    @Option(names = "--max-connections", paramLabel = "N", description = "1024 by default.")
    int maxConnections = 1024;

    @Override
    public Integer call() throws InterruptedException {
        checkUsage();
        ServerOptions serverOptions = serverOptions();
        Options storeOptions = Options.defaults()
                .durability(sync ? Durability.SYNC : Durability.PERIODIC)
                .memoryBytes((long) memoryMebibytes << 20)
                .onFailure(failure -> warn(String.valueOf(failure.getMessage())));
        // The JVM ends when its hooks do, so this one stays until all is closed.
        var stopping = new CountDownLatch(1);
        var closed = new Semaphore(0);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            stopping.countDown();
            closed.acquireUninterruptibly();
        }));
        try (Cql cql = Stores.noteIfNew(directory, this::warn, () -> Cql.open(directory, storeOptions));
                Server server = Server.start(cql, serverOptions)) {
            spec.commandLine().getOut().println("Serving " + Text.escape(directory.toString()) + " on " + server);
            stopping.await();
        } catch (UncheckedIOException e) {
            throw new Failure(e.getMessage() + "; --port and --host choose another address");
        } catch (VarveException e) { // Said here, since the JVM may end as soon as the hook does.
            warn(String.valueOf(e.getMessage()));
            return ExitCode.SOFTWARE;
        } finally {
            closed.release();
        }
        return ExitCode.OK;
    }

    private void checkUsage() {
        require(
                host.isLoopbackAddress() || passwordFile != null || allowAnyone,
                "other machines may reach " + host.getHostAddress()
                        + ", so give --password-file, or waive it with --allow-anyone");
        require(passwordFile == null || !allowAnyone, "--allow-anyone and --password-file contradict each other");
        require(user == null || passwordFile != null, "--user needs --password-file");
        require((certificate == null) == (key == null), "--tls-certificate and --tls-key need each other");
        require(port >= 0 && port <= 65_535, "--port is from 0 to 65535");
        require(memoryMebibytes >= 16, "--memory is at least 16");
        require(frameMebibytes >= 1 && frameMebibytes <= 256, "--max-frame is from 1 to 256");
        require(maxConnections >= 1, "--max-connections is at least 1");
    }

    private ServerOptions serverOptions() {
        ServerOptions options = ServerOptions.defaults()
                .host(host)
                .port(port)
                .allowAnyone(allowAnyone)
                .maxFrameBytes(frameMebibytes << 20)
                .maxConnections(maxConnections)
                .onWarning(this::warn);
        if (passwordFile != null) {
            options = options.password(user == null ? "cassandra" : user, readPassword(passwordFile));
        }
        if (certificate != null && key != null) {
            return options.tls(certificate, key);
        } else if (passwordFile != null && !host.isLoopbackAddress()) {
            warn("without --tls-certificate, the password crosses the network in the clear");
        }
        return options;
    }

    private static String readPassword(Path file) {
        String text;
        try (var source = new TextFile(file, UTF_8)) {
            text = source.whole(MAX_PASSWORD_FILE_CHARS);
        } catch (Failure e) { // Its advice is about options that this command lacks.
            throw new Failure(file + " is not a file of UTF-8 text that can be read");
        }
        return text.lines()
                .findFirst()
                .filter(line -> !line.isEmpty())
                .orElseThrow(() -> new Failure(file + " has no password on its first line"));
    }

    private void require(boolean holds, String message) {
        if (!holds) {
            throw new ParameterException(spec.commandLine(), message);
        }
    }

    private void warn(String message) {
        message.lines().forEach(line -> spec.commandLine().getErr().println("varve: " + Text.escape(line)));
    }
}
