package io.varve.bench.server;

import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.PROTOCOL_VERSION;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.REQUEST_TIMEOUT;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import io.varve.bench.system.ScratchFolder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** One run of a server in a process and a folder of its own, neither of which outlives it, even after Ctrl-C. */
final class Launch implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    /** Enough for bin/varve to build first, and for Cassandra to flush its vectors. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final InetSocketAddress address = new InetSocketAddress(LOOPBACK, freePort());
    private final Thread onExit = new Thread(this::end);
    private final ScratchFolder folder;
    private final Process process;
    private final long launchedNanos;

    Launch(Contender contender, Path parentFolder) throws IOException {
        folder = ScratchFolder.in(parentFolder.toAbsolutePath());
        try {
            ProcessBuilder builder = new ProcessBuilder(contender.command(folder.path(), address.getPort()))
                    .directory(folder.path().toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log().toFile());
            launchedNanos = System.nanoTime();
            process = builder.start();
        } catch (IOException e) {
            folder.close();
            throw e;
        }
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    static int freePort() throws IOException {
        try (var socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(LOOPBACK, 0));
            return socket.getLocalPort();
        }
    }

    /** Waits for the port to open. Both servers get version 4 of the protocol. */
    CqlSession connect() throws IOException, InterruptedException {
        while (!listens()) {
            if (!process.isAlive() || seconds() > (double) PATIENCE.toSeconds()) {
                throw new IllegalStateException("the server did not start:\n" + Files.readString(log()));
            }
            Thread.sleep(5);
        }
        return CqlSession.builder()
                .addContactPoint(address)
                .withLocalDatacenter("datacenter1")
                .withConfigLoader(DriverConfigLoader.programmaticBuilder()
                        .withString(PROTOCOL_VERSION, "V4")
                        .withDuration(REQUEST_TIMEOUT, PATIENCE)
                        .withInt(NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                        .withInt(NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                        .build())
                .build();
    }

    /** Since the launch. */
    double seconds() {
        return (double) (System.nanoTime() - launchedNanos) / 1e9;
    }

    double cpuSeconds() {
        return process.info()
                .totalCpuDuration()
                .map(time -> (double) time.toNanos() / 1e9)
                .orElse(Double.NaN);
    }

    /** The most that it has had so far, mapped files included. Only Linux says. */
    double peakResidentMegabytes() throws IOException {
        Path status = Path.of("/proc", String.valueOf(process.pid()), "status");
        if (!Files.exists(status)) {
            return Double.NaN;
        }
        String kibibytes = Files.readString(status).replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1");
        return Double.parseDouble(kibibytes) * 1024 / 1e6;
    }

    @Override
    public void close() {
        end();
        Runtime.getRuntime().removeShutdownHook(onExit);
    }

    private synchronized void end() {
        process.destroyForcibly().onExit().join();
        if (Files.exists(folder.path())) {
            folder.close();
        }
    }

    private Path log() {
        return folder.path().resolve("log");
    }

    private boolean listens() {
        try (var socket = new Socket()) {
            socket.connect(address);
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }
}
