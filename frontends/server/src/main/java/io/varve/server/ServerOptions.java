package io.varve.server;

import io.varve.error.InvalidInputException;
import io.varve.server.internal.net.Password;
import io.varve.server.internal.net.Settings;
import io.varve.server.internal.net.Tls;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * How a server listens. Immutable: each method returns a changed copy, or throws {@link InvalidInputException} for a
 * value that is null or out of range.
 */
public final class ServerOptions {
    private InetAddress host = InetAddress.getLoopbackAddress();
    private int port;
    private @Nullable Password password;
    private boolean allowAnyone;
    private @Nullable Tls tls;
    private int maxFrameBytes = 64 << 20;
    private int maxConnections = 1024;
    private long maxBufferedBytes = Runtime.getRuntime().maxMemory() / 4;
    private Duration stallTimeout = Duration.ofSeconds(30);
    private Consumer<String> onWarning =
            warning -> LoggerFactory.getLogger(Server.class).warn(warning);

    private ServerOptions() {}

    /** A free port of the loopback address, with no password and no TLS. */
    public static ServerOptions defaults() {
        return new ServerOptions();
    }

    /** Any but a loopback address needs a {@link #password} or {@link #allowAnyone}. */
    public ServerOptions host(InetAddress value) {
        return with(copy -> copy.host = given(value, "the host"));
    }

    /** 0, the default, takes a free one. */
    public ServerOptions port(int value) {
        return with(copy -> copy.port = between(value, 0, 65_535, "the port"));
    }

    /**
     * The one user, who may do everything. Neither name nor password may be empty or have a NUL in it. Without TLS the
     * password crosses the network in the clear.
     */
    public ServerOptions password(String user, String secret) {
        return with(copy -> copy.password = new Password(given(user, "the user"), given(secret, "the password")));
    }

    /** Whether an address that other machines can reach may go without a password. By default it may not. */
    public ServerOptions allowAnyone(boolean value) {
        return with(copy -> copy.allowAnyone = value);
    }

    /** Accepts only TLS, with the context's key and certificate. */
    public ServerOptions tls(SSLContext context) {
        return with(copy -> copy.tls = Tls.of(given(context, "the TLS context")));
    }

    /**
     * Accepts only TLS. Both files are PEM, and are read now. The key is in PKCS #8 form, and not encrypted.
     *
     * @throws InvalidInputException if a file cannot be read or has another form, or the key is not the certificate's
     */
    public ServerOptions tls(Path certificateChain, Path privateKey) {
        return with(copy ->
                copy.tls = Tls.read(given(certificateChain, "the certificate"), given(privateKey, "the private key")));
    }

    /**
     * The largest request, and the largest answer to an unpaged query. From 64 KiB to 256 MiB, and 64 MiB by default.
     */
    public ServerOptions maxFrameBytes(int value) {
        return with(copy -> copy.maxFrameBytes = between(value, 64 << 10, 256 << 20, "the frame limit in bytes"));
    }

    /** Any more are closed at once. 1,024 by default. */
    public ServerOptions maxConnections(int value) {
        return with(copy -> copy.maxConnections = between(value, 1, Integer.MAX_VALUE, "the limit of connections"));
    }

    /**
     * The memory for the requests and answers of all connections, of which one may hold half. What does not fit is
     * refused as overloaded. At least 1 MiB, and by default a quarter of the JVM's largest heap.
     */
    public ServerOptions maxBufferedBytes(long value) {
        if (value < 1 << 20) {
            throw new InvalidInputException("the limit of buffered bytes must be at least 1 MiB, not " + value);
        }
        return with(copy -> copy.maxBufferedBytes = value);
    }

    /**
     * How long a client may take to log in, or may pause in the middle of a frame or with answers unread. From a
     * millisecond to a day, and 30 seconds by default. A client that merely has nothing to ask stays connected.
     */
    public ServerOptions stallTimeout(Duration value) {
        if (given(value, "the timeout").compareTo(Duration.ofMillis(1)) < 0
                || value.compareTo(Duration.ofDays(1)) > 0) {
            throw new InvalidInputException("the timeout must be from a millisecond to a day, not " + value);
        }
        return with(copy -> copy.stallTimeout = value);
    }

    /**
     * Is told of clients that are turned away or cut off, and of statements that fail through no fault of theirs, in
     * place of SLF4J. It runs on a thread of the server's and should not block. No warning has a password in it.
     */
    public ServerOptions onWarning(Consumer<String> listener) {
        return with(copy -> copy.onWarning = given(listener, "the listener"));
    }

    Settings settings() {
        if (!host.isLoopbackAddress() && password == null && !allowAnyone) {
            throw new InvalidInputException("other machines may reach " + host.getHostAddress()
                    + ", so set a password, or waive it with allowAnyone(true)");
        }
        return new Settings(
                new InetSocketAddress(host, port),
                password,
                tls,
                maxFrameBytes,
                maxConnections,
                maxBufferedBytes,
                stallTimeout,
                onWarning);
    }

    static <T> T given(@Nullable T value, String what) {
        if (value == null) {
            throw new InvalidInputException(what + " must not be null");
        }
        return value;
    }

    private static int between(int value, int least, int most, String what) {
        if (value < least || value > most) {
            throw new InvalidInputException(what + " must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }

    private ServerOptions with(Consumer<ServerOptions> change) {
        var copy = new ServerOptions();
        copy.host = host;
        copy.port = port;
        copy.password = password;
        copy.allowAnyone = allowAnyone;
        copy.tls = tls;
        copy.maxFrameBytes = maxFrameBytes;
        copy.maxConnections = maxConnections;
        copy.maxBufferedBytes = maxBufferedBytes;
        copy.stallTimeout = stallTimeout;
        copy.onWarning = onWarning;
        change.accept(copy);
        return copy;
    }
}
