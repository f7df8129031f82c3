package io.varve.server;

import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.OVERLOADED;
import static io.varve.server.Wire.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.Result;
import io.varve.Options;
import io.varve.cql.Cql;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A hundred clients want 4 MB each of a server with a heap of 128 MB, which dies of its first OutOfMemoryError. */
@Tag("slow")
@Timeout(300)
class SmallHeapServerTest {
    private static final int CLIENTS = 100;
    private static final int LARGE_ROWS = 25;

    private static Process server;
    private static Path log;
    private static InetSocketAddress address;

    /** Serves until its input ends. */
    static final class Child {
        public static void main(String[] arguments) throws IOException {
            ServerOptions options = ServerOptions.defaults().onWarning(System.err::println);
            try (Cql cql = Cql.open(Path.of(arguments[0]), Options.defaults().memoryBytes(64 << 20));
                    Server server = Server.start(cql, options)) {
                System.out.println(server.address().getPort());
                System.in.readAllBytes();
            }
        }
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        log = folder.resolve("log");
        server = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx128m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Child.class.getName(),
                        folder.resolve("store").toString())
                .redirectError(log.toFile())
                .start();
        BufferedReader output = server.inputReader(UTF_8);
        address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(output.readLine()));
        try (Wire wire = connect()) {
            assertDone(wire.ask("CREATE KEYSPACE ks" + Rig.REPLICATION));
            for (String table : List.of("small", "large", "written")) {
                assertDone(wire.ask("CREATE TABLE ks." + table + " (k int PRIMARY KEY, v blob)"));
            }
            for (int k = 0; k < 3000; k++) {
                assertDone(wire.ask(insert("small", k, 2000)));
            }
            for (int k = 0; k < 3; k++) {
                assertDone(wire.ask(insert("large", k, 4_000_000)));
            }
            assertDone(wire.ask("CREATE TABLE ks.many (k int PRIMARY KEY, v blob, n int)"));
            for (int k = 0; k < LARGE_ROWS; k++) {
                assertDone(wire.ask(insert("many", k, 4_000_000)));
            }
            assertDone(wire.ask("CREATE MATERIALIZED VIEW ks.by_n AS SELECT * FROM many"
                    + " WHERE k IS NOT NULL AND n IS NOT NULL PRIMARY KEY (n, k)"));
            assertDone(wire.ask("FLUSH ks.large"));
        }
    }

    @AfterEach
    void nothingHasFailed() throws IOException {
        assertThat(server.isAlive()).isTrue();
        assertThat(Files.readString(log)).doesNotContain("OutOf");
    }

    @AfterAll
    static void stop() throws InterruptedException {
        server.destroyForcibly().waitFor();
    }

    @ParameterizedTest
    @CsvSource({"small, 5000", "small, -1", "large WHERE k = 1, 5000", "large, 5000"})
    void readersWaitOrAreToldOfTheOverloadWhileWritesGoOn(String rows, int pageSize) {
        together(new Query("SELECT * FROM ks." + rows, Wire.options(false, pageSize, null, Wire.NO_TIMESTAMP)));
    }

    /** Each request is small, and reads 4 MB: to answer with it, or to move it in a view. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO ks.many (k, n) VALUES (#, 0) IF NOT EXISTS",
                "BEGIN BATCH UPDATE ks.many SET n = 0 WHERE k = # IF v = 0x00 APPLY BATCH",
                "UPDATE ks.many SET n = @ WHERE k = #"
            })
    void writesThatReadLargeRowsWaitOrAreToldOfTheOverload(String write) {
        together(IntStream.range(0, CLIENTS)
                .mapToObj(i -> new Query(
                        write.replace("#", Integer.toString(i % LARGE_ROWS)).replace("@", Integer.toString(i))))
                .toArray(Query[]::new));
    }

    @Test
    void largeWritesWaitOrAreToldOfTheOverload() {
        together(insert("written", 1, 4_000_000));
    }

    @Test
    void aLargeWritePassesClientsThatDoNotReadTheirAnswers() {
        List<Wire> deaf =
                Stream.generate(SmallHeapServerTest::connect).limit(CLIENTS).toList();
        try (Wire writer = connect()) {
            deaf.forEach(wire -> wire.send(encode(1, new Query("SELECT * FROM ks.small"))));
            deaf.forEach(wire -> wire.read(1));
            assertDone(writer.ask(insert("written", 2, 1 << 20)));
        } finally {
            deaf.forEach(Wire::close);
        }
    }

    private static void together(Query... requests) {
        var served = new AtomicInteger();
        // Every other client speaks version 5.
        List<byte[]> frames = IntStream.range(0, 2 * requests.length)
                .mapToObj(i -> encode(4 + i % 2, 1, requests[i % requests.length]))
                .toList();
        List<Wire> wires = IntStream.range(0, CLIENTS)
                .mapToObj(i -> new Wire(address, 4 + i % 2).start())
                .toList();
        var all = CompletableFuture.allOf(wires.stream()
                .map(wire -> CompletableFuture.runAsync(
                        () -> {
                            try (wire) {
                                byte[] frame = frames.get(wires.indexOf(wire) % frames.size());
                                if (wire.send(frame).receive().message instanceof Error error) {
                                    assertThat(error.code).as(error.message).isEqualTo(OVERLOADED);
                                } else {
                                    served.incrementAndGet();
                                }
                            }
                        },
                        task -> new Thread(task).start()))
                .toArray(CompletableFuture[]::new));
        try (Wire writer = connect()) {
            do {
                assertDone(writer.ask(insert("written", 0, 1000)));
            } while (!all.isDone());
        }
        all.join();
        System.out.println(served + " of " + CLIENTS + " were served: " + requests[0].query);
        assertThat(served).hasPositiveValue();
    }

    private static Wire connect() {
        return new Wire(address).start();
    }

    private static Query insert(String table, int key, int bytes) {
        byte[] value = new byte[bytes];
        new Random(key).nextBytes(value);
        return new Query(
                "INSERT INTO ks." + table + " (k, v) VALUES (" + key + ", ?)",
                Wire.options(false, -1, null, Wire.NO_TIMESTAMP, ByteBuffer.wrap(value)));
    }

    private static void assertDone(Message answer) {
        assertThat(answer).isInstanceOf(Result.class);
    }
}
