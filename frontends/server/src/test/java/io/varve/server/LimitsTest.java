package io.varve.server;

import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.INVALID;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.OVERLOADED;
import static io.varve.server.Wire.assertError;
import static io.varve.server.Wire.encode;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.response.Supported;
import com.datastax.oss.protocol.internal.response.result.Rows;
import io.varve.Durability;
import io.varve.Options;
import io.varve.cql.Session;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What one client can and cannot do to the server, and to other clients. */
@Tag("slow")
class LimitsTest {
    private static final Query HELD = new Query("SELECT currentTimestamp() FROM system.local");
    private static final ServerOptions IMPATIENT = ServerOptions.defaults().stallTimeout(Duration.ofSeconds(2));

    private final SteeredClock clock = new SteeredClock();
    private final Semaphore entered = new Semaphore(0);
    private final CompletableFuture<Boolean> gate =
            new CompletableFuture<Boolean>().orTimeout(Rig.PATIENCE.toSeconds(), SECONDS);

    @TempDir
    Path folder;

    @Test
    void aStuckStatementHoldsUpNeitherItsConnectionNorAnother() throws Exception {
        try (Rig rig = holding(ServerOptions.defaults());
                Wire stuck = rig.wire();
                Wire other = rig.wire()) {
            stuck.send(encode(1, HELD));
            awaitHeld(1);
            stuck.assertWorks();
            other.assertWorks();
            gate.complete(true);
            assertThat(stuck.receive().streamId).isEqualTo(1);
        }
    }

    @Test
    void aConnectionRunsThirtyTwoStatementsAtOnceAndStillAnswersAHeartbeat() throws Exception {
        try (Rig rig = holding(ServerOptions.defaults());
                Wire busy = rig.wire()) {
            for (int stream = 100; stream < 140; stream++) {
                busy.send(encode(stream, HELD));
            }
            awaitHeld(32);
            assertThat(busy.ask(com.datastax.oss.protocol.internal.request.Options.INSTANCE))
                    .isInstanceOf(Supported.class);
            assertThat(entered.availablePermits()).isZero();
            gate.complete(true);
            assertThat(streams(busy, 40).cardinality()).isEqualTo(40);
        }
    }

    @Test
    void farMoreRequestsThanAreTakenAtOnceAreAllAnswered() {
        int count = 5000;
        try (var rig = new Rig(folder, Options.defaults().durability(Durability.SYNC), ServerOptions.defaults());
                Wire wire = rig.wire()) {
            Session session = rig.run("CREATE TABLE t (k int PRIMARY KEY)");
            var sending = CompletableFuture.runAsync(() -> {
                for (int i = 0; i < count; i++) {
                    wire.send(encode(i, new Query(i % 10 == 0 ? "INSERT INTO ks.t (k) VALUES (" + i + ")" : "USE ks")));
                }
            });
            assertThat(streams(wire, count).cardinality()).isEqualTo(count);
            sending.join();
            assertThat(session.execute("SELECT * FROM t")).hasSize(count / 10);
        }
    }

    @Test
    void aClientThatStopsReadingGetsNoMoreDoneUntilItReads() {
        try (var rig = new Rig(folder);
                Wire deaf = rig.wire();
                Wire other = rig.wire()) {
            Session session = fill(rig, 1);
            for (int i = 0; i < 80; i++) {
                deaf.send(encode(i, new Query("SELECT * FROM ks.big")));
            }
            deaf.send(encode(80, new Query("INSERT INTO ks.big (k) VALUES (9)")));
            for (int i = 0; i < 200; i++) {
                other.assertWorks();
            }
            assertThat(session.execute("SELECT k FROM big")).hasSize(1);
            assertThat(streams(deaf, 81).cardinality()).isEqualTo(81);
            assertThat(session.execute("SELECT k FROM big")).hasSize(2);
        }
    }

    @Test
    void aClientThatStallsIsCutOffAndAnIdleOneIsNot() throws Exception {
        try (var rig = new Rig(folder, IMPATIENT);
                Wire idle = rig.wire();
                Wire deaf = rig.wire();
                Wire halting = rig.wire();
                Wire inSegment = new Wire(rig.server.address(), 5).start();
                var silent = new Wire(rig.server.address())) {
            fill(rig, 1);
            for (int i = 0; i < 40; i++) {
                deaf.send(encode(i, new Query("SELECT * FROM ks.big")));
            }
            halting.send(Wire.header(4, 0, 1, 7, 1000));
            inSegment.sendRaw(Arrays.copyOf(inSegment.inSegments(encode(5, 1, HELD)), 6));
            assertThat(List.of(rig.nextWarning(), rig.nextWarning(), rig.nextWarning(), rig.nextWarning()))
                    .map(warning -> warning.replaceFirst(".* is cut off: ", ""))
                    .containsExactlyInAnyOrder(
                            "it did not log in in time",
                            "it stopped in the middle of a frame",
                            "it stopped in the middle of a frame",
                            "it does not read its answers");
            silent.assertClosed();
            halting.assertClosed();
            idle.assertWorks();
        }
    }

    @Test
    void anUnpagedAnswerSpansPagesUpToTheFrameLimit() {
        try (var rig = new Rig(folder, ServerOptions.defaults().maxFrameBytes(7 << 20));
                Wire wire = rig.wire()) {
            fill(rig, 7);
            var whole = (Rows) wire.ask("SELECT * FROM ks.big LIMIT 6");
            assertThat(whole.getData().stream().map(row -> row.get(0).getInt()))
                    .hasSize(6)
                    .doesNotHaveDuplicates();
            assertThat(whole.getMetadata().pagingState).isNull();
            assertError(wire.ask("SELECT * FROM ks.big"), INVALID, "ask for it in pages");
            var page = (Rows) wire.ask(new Query("SELECT * FROM ks.big", Wire.options(false, 100, null, 1)));
            assertThat(page.getData()).hasSize(4);
            assertThat(page.getMetadata().pagingState).isNotNull();
        }
    }

    @Test
    void requestsOfAllConnectionsShareOneLimitAndSmallOnesAlwaysPass() throws Exception {
        String padding = " ".repeat(3 << 20);
        var large = new Query("SELECT key FROM system.local" + padding);
        try (Rig rig = holding(ServerOptions.defaults().maxBufferedBytes(7 << 20));
                Wire first = rig.wire();
                Wire second = rig.wire();
                Wire third = rig.wire()) {
            first.send(encode(1, new Query(HELD.query + padding)));
            awaitHeld(1);
            assertError(first.ask(large), OVERLOADED, "half of them");
            second.send(encode(1, new Query(HELD.query + padding)));
            awaitHeld(1);
            // The refusal does not wait for the end of the frame, and the connection finds the next one.
            byte[] frame = encode(1, large);
            assertError(third.send(Arrays.copyOf(frame, 2 << 20)).receive().message, OVERLOADED, "7340032 bytes");
            third.send(Arrays.copyOfRange(frame, 2 << 20, frame.length)).assertWorks();
            gate.complete(true);
            assertThat(streams(first, 1)).isEqualTo(streams(second, 1));
            for (int again = 0; again < 4; again++) {
                assertThat(third.ask(large)).isInstanceOf(Rows.class);
            }
        }
    }

    @Test
    void aCompressedRequestCountsWithItsPlainSize() {
        try (var rig = new Rig(folder, ServerOptions.defaults().maxBufferedBytes(1 << 20));
                var wire = new Wire(rig.server.address())) {
            wire.ask(new com.datastax.oss.protocol.internal.request.Startup("lz4"));
            byte[] body = ByteBuffer.allocate(10_000).putInt(1 << 20).array();
            assertError(wire.send(Wire.header(4, 1, 1, 7, body.length), body).receive().message, OVERLOADED, "bytes");
        }
    }

    @Test
    void answersAreRefusedWithoutRoomAndThoseThatWereReadFreeIt() {
        try (var rig = new Rig(folder, ServerOptions.defaults().maxBufferedBytes(6 << 20));
                Wire wire = rig.wire()) {
            fill(rig, 4);
            assertError(wire.ask("SELECT * FROM ks.big"), OVERLOADED, "try again");
            for (int again = 0; again < 8; again++) {
                assertThat(((Rows) wire.ask("SELECT * FROM ks.big LIMIT 1")).getData())
                        .hasSize(1);
            }
        }
    }

    @Test
    void connectionsBeyondTheLimitAreClosedUntilOneEnds() throws Exception {
        try (var rig = new Rig(folder, ServerOptions.defaults().maxConnections(1));
                Wire first = rig.wire();
                var second = new Wire(rig.server.address())) {
            second.assertClosed();
            assertThat(rig.nextWarning()).contains("the limit of 1 connections");
            first.assertWorks();
            first.send(Wire.header(6, 0, 0, 5, 0)).receive();
            first.assertClosed();
            try (Wire third = rig.wire()) {
                third.assertWorks();
            }
        }
    }

    @Test
    void closingAnswersWhatIsUnderWayAndEndsItsThreads() throws Exception {
        try (Rig rig = holding(ServerOptions.defaults());
                Wire busy = rig.wire();
                Wire idle = rig.wire()) {
            busy.send(encode(1, HELD));
            awaitHeld(1);
            List<Thread> threads = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().startsWith("varve-server"))
                    .toList();
            var closing = CompletableFuture.runAsync(rig.server::close);
            idle.assertClosed();
            gate.complete(true);
            assertThat(busy.receive().message).isInstanceOf(Rows.class);
            busy.assertClosed();
            closing.join();
            for (Thread thread : threads) {
                thread.join(Rig.PATIENCE.toMillis());
            }
            assertThat(threads).isNotEmpty().noneMatch(Thread::isAlive);
            assertThat(rig.cql.store().keyspaces()).contains("ks");
        }
    }

    @Test
    void aPortThatIsTakenIsNamed() {
        try (var rig = new Rig(folder)) {
            ServerOptions same =
                    ServerOptions.defaults().port(rig.server.address().getPort());
            assertThatThrownBy(() -> Server.start(rig.cql, same))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContaining("cannot listen on " + rig.server);
        }
    }

    /** Its statements stop at the gate when a function of theirs reads the clock, where they hold no lock. */
    private Rig holding(ServerOptions options) {
        clock.onRead = () -> {
            if (StackWalker.getInstance()
                    .walk(calls -> calls.anyMatch(call -> call.getClassName().endsWith(".Functions")))) {
                entered.release();
                gate.join();
            }
        };
        return new Rig(folder, Options.defaults().clock(clock), options);
    }

    private void awaitHeld(int statements) throws InterruptedException {
        assertThat(entered.tryAcquire(statements, Rig.PATIENCE.toSeconds(), SECONDS))
                .isTrue();
    }

    /** With rows of a mebibyte. */
    private static Session fill(Rig rig, int rows) {
        Session session = rig.run("CREATE TABLE big (k int PRIMARY KEY, v blob)");
        for (int k = 0; k < rows; k++) {
            session.execute("INSERT INTO big (k, v) VALUES (?, ?)", k, new byte[1 << 20]);
        }
        return session;
    }

    private static BitSet streams(Wire wire, int results) {
        var streams = new BitSet();
        for (int i = 0; i < results; i++) {
            Frame answer = wire.receive();
            assertThat(answer.message.opcode).as("%s", answer.message).isEqualTo(8);
            streams.set(answer.streamId);
        }
        return streams;
    }
}
