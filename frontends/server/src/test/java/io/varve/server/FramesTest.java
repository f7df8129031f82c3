package io.varve.server;

import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.INVALID;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.PROTOCOL_ERROR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.SERVER_ERROR;
import static io.varve.server.Wire.assertError;
import static io.varve.server.Wire.encode;
import static io.varve.server.Wire.header;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.request.AuthResponse;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Options;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Register;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.Ready;
import com.datastax.oss.protocol.internal.response.Supported;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.Rows;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jpountz.lz4.LZ4Factory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The protocol's framing and handshake, well formed and not. */
class FramesTest {
    private static final int LIMIT = 256 << 10;
    private static final int QUERY = 7;
    private static final Query LOCAL = new Query("SELECT key FROM system.local");
    private static Rig rig;

    @BeforeAll
    static void start(@TempDir Path folder) {
        rig = new Rig(folder, ServerOptions.defaults().maxFrameBytes(LIMIT));
        rig.run("CREATE TABLE t (k int, c int, v text, s set<int>, PRIMARY KEY (k, c))");
    }

    @AfterAll
    static void stop() {
        rig.close();
        assertThat(rig.warnings).isEmpty();
    }

    @Test
    void startupComesFirstAndOnce() {
        try (var wire = new Wire(rig.server.address())) {
            assertThat(((Supported) wire.ask(Options.INSTANCE)).options)
                    .containsEntry("COMPRESSION", List.of("lz4"))
                    .containsEntry("PROTOCOL_VERSIONS", List.of("4/v4", "5/v5"))
                    .containsEntry("CQL_VERSION", List.of("3.4.7"));
            assertError(wire.ask(LOCAL), PROTOCOL_ERROR, "expected STARTUP, not QUERY");
            assertError(wire.ask(new Register(List.of("SCHEMA_CHANGE"))), PROTOCOL_ERROR, "expected STARTUP");
            assertError(wire.ask(new Startup("snappy")), PROTOCOL_ERROR, "lz4");
            assertError(wire.send(header(4, 0, 0, 1, 2), new byte[2]).receive().message, PROTOCOL_ERROR, "CQL_VERSION");
            wire.start();
            assertError(wire.ask(new Startup()), PROTOCOL_ERROR, "not STARTUP");
            assertError(wire.ask(new AuthResponse(ByteBuffer.allocate(1))), PROTOCOL_ERROR, "not AUTH_RESPONSE");
            assertError(wire.ask(new Register(List.of("WEATHER"))), PROTOCOL_ERROR, "SCHEMA_CHANGE");
            assertThat(wire.ask(Options.INSTANCE)).isInstanceOf(Supported.class);
            wire.assertWorks();
        }
    }

    @ParameterizedTest
    @CsvSource({"3.0.0, true", "4.0.0, true", "3.0, true", "3.4.7-beta, true", "2.0.0, false", "3, false", "x, false"})
    void startupTakesTheCqlVersionsThatCassandraTakes(String version, boolean taken) {
        try (var wire = new Wire(rig.server.address())) {
            Message answer = wire.ask(new Startup(Map.of("CQL_VERSION", version, "THROW_ON_OVERLOAD", "1")));
            assertThat(answer).isInstanceOf(taken ? Ready.class : Error.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 6, 65, 66, 0x84})
    void anotherVersionIsToldWhichToUse(int version) {
        try (var wire = new Wire(rig.server.address())) {
            Frame answer = wire.send(header(version, 0, 300, 5, 0)).receive();
            assertError(answer.message, PROTOCOL_ERROR, "Invalid or unsupported protocol version");
            assertThat(answer.protocolVersion).isEqualTo(Math.min(version, 5));
            assertThat(answer.streamId).isEqualTo(300);
            wire.assertClosed();
        }
    }

    @Test
    void versionTwoIsToldSoInItsShorterHeader() {
        try (var wire = new Wire(rig.server.address())) {
            byte[] header = wire.send(new byte[] {2, 0, 9, 5, 0, 0, 0, 0}).read(8);
            assertThat(header).startsWith(0x82, 0, 9, 0);
            assertThat(new String(wire.read(ByteBuffer.wrap(header).getInt(4)), UTF_8))
                    .endsWith("the greatest is 5");
            wire.assertClosed();
        }
    }

    @ParameterizedTest
    @CsvSource({"-1, 0", "1, -1"})
    void aNegativeStreamOrLengthEndsTheConnection(int stream, int length) {
        try (Wire wire = rig.wire()) {
            assertError(wire.send(header(4, 0, stream, QUERY, length)).receive().message, PROTOCOL_ERROR, "negative");
            wire.assertClosed();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "4, 0, 010203, no opcode 4",
        "8, 0, 00000001, not RESULT",
        "7, 0, '', ends in the middle",
        "7, 0, 7fffffff41, ends in the middle",
        "7, 0, ffffffff, negative",
        "7, 0, 00000001ff000100, not UTF-8",
        "7, 0, 0000000141000b00, no consistency level 11",
        "7, 0, 00000001410001010001fffffffd, negative",
        "7, 0, 00000001410001087fffffff, ends in the middle",
        "7, 0, 000000014100010400000000, page size cannot be 0",
        "7, 1, 00000000, chose no compression",
        "13, 0, 030000000100, no batch type 3",
        "13, 0, 00000102, kind 0 or 1",
        "13, 0, 000000000140, only the flags"
    })
    void aBadMessageCostsOnlyItself(int opcode, int flags, String hex, String words) {
        byte[] body = HexFormat.of().parseHex(hex);
        try (Wire wire = rig.wire()) {
            Frame answer =
                    wire.send(header(4, flags, 11, opcode, body.length), body).receive();
            assertError(answer.message, PROTOCOL_ERROR, words);
            assertThat(answer.streamId).isEqualTo(11);
            wire.assertWorks();
        }
    }

    @Test
    void theFrameLimitIsExactAndLowerBeforeStartup() {
        byte[] query = body(LOCAL);
        try (var wire = new Wire(rig.server.address())) {
            wire.send(header(4, 0, 1, QUERY, LIMIT), new byte[LIMIT]);
            assertError(wire.receive().message, INVALID, "the limit is 65536");
            wire.start().send(header(4, 0, 1, QUERY, LIMIT + 1), Arrays.copyOf(query, LIMIT + 1));
            assertError(wire.receive().message, INVALID, "the limit is " + LIMIT);
            wire.send(header(4, 0, 1, QUERY, LIMIT), Arrays.copyOf(query, LIMIT));
            assertThat(wire.receive().message).isInstanceOf(Rows.class);
        }
    }

    @Test
    void aFrameMayComeInPiecesAndWithTracingAndAPayload() {
        try (Wire wire = rig.wire()) {
            for (byte each : encode(Frame.forRequest(4, 32_767, true, Map.of("a", ByteBuffer.allocate(3)), LOCAL))) {
                wire.send(new byte[] {each});
            }
            Frame answer = wire.receive();
            assertThat(answer.streamId).isEqualTo(32_767);
            assertThat(answer.message).isInstanceOf(Rows.class);
        }
    }

    @Test
    void anErrorThatQuotesALongNameStillFitsItsNotation() {
        try (Wire wire = rig.wire()) {
            assertError(wire.ask("SELECT \"" + "北".repeat(30_000) + "\" FROM ks.t"), INVALID, "北");
            wire.assertWorks();
        }
    }

    @Test
    void lz4GoesBothWaysAndItsLengthsAreNotTrusted() {
        String text = "varve ".repeat(1000);
        try (var wire = new Wire(rig.server.address())) {
            assertThat(wire.ask(new Startup("lz4"))).isInstanceOf(Ready.class);
            byte[] plain = body(new Query("SELECT (text) '" + text + "' AS x FROM system.local"));
            byte[] answer = sendPacked(wire, plain, plain.length).receiveBytes();
            assertThat(answer[1]).isEqualTo((byte) 1);
            assertThat(answer.length).isLessThan(200);
            byte[] unpacked = LZ4Factory.safeInstance()
                    .safeDecompressor()
                    .decompress(
                            answer,
                            13,
                            answer.length - 13,
                            ByteBuffer.wrap(answer).getInt(9));
            assertThat(new String(unpacked, UTF_8)).endsWith(text);

            for (int claimed : new int[] {-1, plain.length - 1, plain.length + 1, Integer.MAX_VALUE}) {
                assertError(sendPacked(wire, plain, claimed).receive().message, PROTOCOL_ERROR, "LZ4");
            }
            assertError(sendPacked(wire, new byte[LIMIT + 1], LIMIT + 1).receive().message, INVALID, "the limit");
            wire.assertWorks();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 5})
    void noDamageToAMessageIsTakenForAFaultOfTheServer(int version) {
        long seed = Long.getLong("seed", 7);
        var random = new Random(seed);
        ByteBuffer one = ByteBuffer.allocate(4).putInt(0, 1);
        ByteBuffer set = ByteBuffer.allocate(12).putInt(0, 1).putInt(4, 4);
        try (Wire wire = new Wire(rig.server.address(), version).start()) {
            String insert = "INSERT INTO ks.t (k, c, s) VALUES (?, ?, ?)";
            byte[] id = ((Prepared) wire.ask(new Prepare(insert))).preparedQueryId;
            List<ByteBuffer> values = List.of(one, one, set);
            List<Message> messages = List.of(
                    new Prepare(insert),
                    new Execute(id, id, Wire.options(true, 5, null, 1, one, one, set)),
                    new Query("SELECT * FROM ks.t WHERE k = ? LIMIT ?", Wire.options(false, 1, null, 1, one, one)),
                    new Batch(
                            (byte) 0, List.of(id, insert), List.of(values, values), 1, 9, 1, null, Integer.MIN_VALUE));
            for (int round = 0; round < 2000; round++) {
                byte[] frame = encode(version, round, messages.get(round % messages.size()));
                for (int flips = 1 + random.nextInt(3); flips > 0; flips--) {
                    frame[9 + random.nextInt(frame.length - 9)] = (byte) random.nextInt();
                }
                Frame answer = wire.send(frame).receive();
                assertThat(answer.streamId).as("seed %s", seed).isEqualTo(round);
                assertThat(answer.message instanceof Error error && error.code == SERVER_ERROR)
                        .as("seed %s, round %s: %s", seed, round, rig.warnings)
                        .isFalse();
            }
        }
    }

    private static byte[] body(Message message) {
        byte[] frame = encode(0, message);
        return Arrays.copyOfRange(frame, 9, frame.length);
    }

    private static Wire sendPacked(Wire wire, byte[] plain, int claimed) {
        byte[] block = LZ4Factory.safeInstance().fastCompressor().compress(plain);
        return wire.send(
                header(4, 1, 1, QUERY, 4 + block.length),
                ByteBuffer.allocate(4).putInt(claimed).array(),
                block);
    }
}
