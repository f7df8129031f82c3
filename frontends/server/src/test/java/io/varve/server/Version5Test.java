package io.varve.server;

import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.INVALID;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.OVERLOADED;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.PROTOCOL_ERROR;
import static com.datastax.oss.protocol.internal.request.query.QueryOptions.NO_NOW_IN_SECONDS;
import static io.varve.server.Wire.NO_TIMESTAMP;
import static io.varve.server.Wire.assertError;
import static io.varve.server.Wire.encode;
import static io.varve.server.Wire.options;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.ProtocolConstants.DataType;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Register;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.Ready;
import com.datastax.oss.protocol.internal.response.error.Unprepared;
import com.datastax.oss.protocol.internal.response.event.SchemaChangeEvent;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.Rows;
import com.datastax.oss.protocol.internal.response.result.RowsMetadata;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What version 5 of the protocol adds: segments, result metadata ids, and a keyspace for one request. */
class Version5Test {
    private static final int LIMIT = 1 << 20;
    private static final Query LOCAL = new Query("SELECT key FROM system.local");
    private static Rig rig;

    @BeforeAll
    static void start(@TempDir Path folder) {
        rig = new Rig(folder, ServerOptions.defaults().maxFrameBytes(LIMIT));
        rig.run(
                "CREATE TABLE t (k int PRIMARY KEY, v blob, d duration)",
                "CREATE KEYSPACE other" + Rig.REPLICATION,
                "CREATE TABLE other.t (k int PRIMARY KEY)");
    }

    @AfterAll
    static void stop() {
        rig.close();
        assertThat(rig.warnings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void valuesOfEverySizeAroundASegmentGoBothWays(boolean lz4) {
        try (Wire wire = connect(lz4)) {
            for (int size : new int[] {0, 600, 65_490, 65_536, 131_000, 131_025, 131_026, 131_071, 700_000}) {
                byte[] value = new byte[size];
                new Random(size).nextBytes(value);
                Arrays.fill(value, 0, size / 2, (byte) 0); // So that only some of the segments are compressed.
                ByteBuffer bound = ByteBuffer.wrap(value);
                wire.ask(new Query("UPDATE ks.t SET v = ? WHERE k = 1", options(false, -1, null, NO_TIMESTAMP, bound)));
                var rows = (Rows) wire.ask("SELECT v FROM ks.t WHERE k = 1");
                assertThat(rows.getData().remove().get(0)).isEqualTo(bound);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void farMoreRequestsThanAreTakenAtOnceAreAllAnsweredFromAFewSegments(boolean lz4) {
        try (Wire wire = connect(lz4)) {
            var segments = new ByteArrayOutputStream();
            for (int segment = 0; segment < 4; segment++) {
                var frames = new ByteArrayOutputStream();
                for (int i = 0; i < 1500; i++) {
                    frames.writeBytes(encode(5, segment * 1500 + i, new Query("USE ks")));
                }
                segments.writeBytes(wire.inSegments(frames.toByteArray()));
            }
            var sending = CompletableFuture.runAsync(() -> wire.sendRaw(segments.toByteArray()));
            var streams = new BitSet();
            for (int i = 0; i < 6000; i++) {
                streams.set(wire.receive().streamId);
            }
            sending.join();
            assertThat(streams.cardinality()).isEqualTo(6000);
            wire.assertWorks();
        }
    }

    @Test
    void aSegmentMayFollowStartupAtOnceOrComeInPieces() {
        try (var wire = new Wire(rig.server.address(), 5)) {
            byte[] segment = wire.inSegments(encode(5, 2, LOCAL));
            byte[] startup = encode(5, 1, new Startup());
            wire.sendRaw(ByteBuffer.allocate(startup.length + segment.length)
                    .put(startup)
                    .put(segment)
                    .array());
            assertThat(wire.receive().message).isInstanceOf(Ready.class);
            assertThat(wire.receive().message).isInstanceOf(Rows.class);
            for (byte each : segment) {
                wire.sendRaw(new byte[] {each});
            }
            assertThat(wire.receive().message).isInstanceOf(Rows.class);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSegmentWithAnyDamagedByteRunsNothingAndEndsTheConnection(boolean lz4) {
        byte[] frame = encode(5, 1, new Query("INSERT INTO ks.t (k) VALUES (66)"));
        for (int i = 0; i < frame.length + 10; i++) {
            try (Wire wire = connect(lz4)) {
                byte[] segment = wire.inSegments(frame);
                segment[i] ^= 4;
                assertError(wire.sendRaw(segment).receive().message, PROTOCOL_ERROR, "CRC mismatch");
                wire.assertClosed();
            }
        }
        assertThat(rig.run().execute("SELECT k FROM t WHERE k = 66")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 5})
    void aFrameOfTheOtherVersionCostsOnlyItself(int version) {
        try (Wire wire = new Wire(rig.server.address(), version).start()) {
            Frame answer = wire.send(encode(9 - version, 3, LOCAL)).receive();
            assertError(answer.message, PROTOCOL_ERROR, "STARTUP chose version " + version);
            assertThat(answer.protocolVersion).isEqualTo(version);
            wire.assertWorks();
        }
    }

    @Test
    void theBetaFlagIsHarmless() {
        try (Wire wire = connect(false)) {
            byte[] frame = encode(5, 1, LOCAL);
            frame[1] = 0x10;
            assertThat(wire.send(frame).receive().message).isInstanceOf(Rows.class);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLimitsCountARequestAtItsPlainSize(boolean lz4, @TempDir Path folder) {
        var large = new Query(LOCAL.query + " ".repeat(LIMIT));
        try (Wire wire = connect(lz4)) {
            assertError(wire.ask(large), INVALID, "the limit is " + LIMIT);
            wire.assertWorks();
        }
        try (var small = new Rig(folder, ServerOptions.defaults().maxBufferedBytes(LIMIT));
                Wire wire = new Wire(small.server.address(), 5).start(lz4)) {
            for (int again = 0; again < 4; again++) {
                assertError(wire.ask(large), OVERLOADED, "half of them");
                assertThat(wire.ask(LOCAL.query + " ".repeat(LIMIT / 4))).isInstanceOf(Rows.class);
            }
        }
    }

    @Test
    void eachClientIsToldOfNewColumnsUntilItSendsTheirId() {
        rig.run("CREATE TABLE growing (k int PRIMARY KEY)");
        try (Wire first = connect(false);
                Wire second = connect(false)) {
            var select = new Prepare("SELECT * FROM ks.growing");
            var old = (Prepared) first.ask(select);
            assertThat(metadata(second, old, old.resultMetadataId).columnSpecs).isEmpty();

            rig.run("ALTER TABLE growing ADD v int");
            assertThat(first.ask(execute(old, old.resultMetadataId))).isInstanceOf(Unprepared.class);
            var fresh = (Prepared) first.ask(select);
            assertThat(fresh.preparedQueryId).isEqualTo(old.preparedQueryId);
            RowsMetadata changed = metadata(second, old, old.resultMetadataId);
            assertThat(changed.columnSpecs).hasSize(2);
            assertThat(changed.newResultMetadataId).isEqualTo(fresh.resultMetadataId);
            RowsMetadata known = metadata(second, old, fresh.resultMetadataId);
            assertThat(known.columnSpecs).isEmpty();
            assertThat(known.newResultMetadataId).isNull();
        }
    }

    @Test
    void aNewFieldOfAUserTypeChangesTheMetadataId() {
        rig.run("CREATE TYPE p (x int)", "CREATE TABLE typed (k int PRIMARY KEY, v list<frozen<p>>)");
        try (Wire wire = connect(false)) {
            var select = new Prepare("SELECT v FROM ks.typed");
            byte[] before = ((Prepared) wire.ask(select)).resultMetadataId;
            rig.run("ALTER TYPE p ADD y int");
            assertThat(((Prepared) wire.ask(select)).resultMetadataId).isNotEqualTo(before);
        }
    }

    @Test
    void aRequestMayNameItsOwnKeyspace() {
        try (Wire wire = connect(false)) {
            wire.ask("USE ks");
            List<Object> insert = List.of("INSERT INTO t (k) VALUES (77)");
            wire.ask(new Batch((byte) 0, insert, List.of(List.of()), 1, 8, 1, "other", NO_NOW_IN_SECONDS));
            String select = "SELECT k FROM t WHERE k = 77";
            assertThat(((Rows) wire.ask(new Query(select, in("other", NO_NOW_IN_SECONDS)))).getData())
                    .hasSize(1);
            assertThat(((Rows) wire.ask(select)).getData()).isEmpty();

            var inOther = (Prepared) wire.ask(new Prepare(select, "other"));
            assertThat(((Prepared) wire.ask(new Prepare(select))).preparedQueryId)
                    .isNotEqualTo(inOther.preparedQueryId);
            assertThat(((Rows) wire.ask(execute(inOther, inOther.resultMetadataId))).getData())
                    .hasSize(1);
            assertError(wire.ask(new Prepare(LOCAL.query, "none")), INVALID, "no keyspace none");
        }
    }

    @Test
    void aTimeOfTheRequestsOwnIsRefused() {
        try (Wire wire = connect(false)) {
            assertError(wire.ask(new Query(LOCAL.query, in(null, 5))), INVALID, "now_in_seconds");
            assertError(
                    wire.ask(new Batch((byte) 0, List.of(), List.of(), 1, 8, 1, null, 5)), INVALID, "now_in_seconds");
        }
    }

    @Test
    void aDurationIsACustomTypeOnlyUnderVersionFour() {
        try (Wire five = connect(false);
                Wire four = rig.wire()) {
            assertThat(Stream.of(four, five))
                    .map(wire -> ((Rows) wire.ask("SELECT d FROM ks.t"))
                            .getMetadata()
                            .columnSpecs
                            .get(0)
                            .type
                            .id)
                    .containsExactly(DataType.CUSTOM, DataType.DURATION);
        }
    }

    @Test
    void eventsComeInSegments() {
        try (Wire wire = connect(true)) {
            wire.ask(new Register(List.of("SCHEMA_CHANGE")));
            try (Wire other = rig.wire()) {
                other.ask("CREATE TYPE ks.announced (x int)");
            }
            assertThat(((SchemaChangeEvent) wire.receive().message).object).isEqualTo("announced");
        }
    }

    private static Wire connect(boolean lz4) {
        return new Wire(rig.server.address(), 5).start(lz4);
    }

    private static QueryOptions in(String keyspace, int nowInSeconds) {
        return new QueryOptions(1, List.of(), Map.of(), false, -1, null, 8, NO_TIMESTAMP, keyspace, nowInSeconds);
    }

    private static Execute execute(Prepared statement, byte[] metadataId) {
        return new Execute(statement.preparedQueryId, metadataId, options(true, -1, null, NO_TIMESTAMP));
    }

    private static RowsMetadata metadata(Wire wire, Prepared statement, byte[] metadataId) {
        return ((Rows) wire.ask(execute(statement, metadataId))).getMetadata();
    }
}
