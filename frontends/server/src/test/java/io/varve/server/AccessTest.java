package io.varve.server;

import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.AUTH_ERROR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.PROTOCOL_ERROR;
import static io.varve.server.Wire.assertError;
import static io.varve.server.Wire.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.protocol.internal.request.AuthResponse;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Register;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.response.AuthSuccess;
import com.datastax.oss.protocol.internal.response.Authenticate;
import io.varve.cql.Cql;
import io.varve.error.ClosedException;
import io.varve.error.InvalidInputException;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who may connect, and where. */
class AccessTest {
    private static final String SECRET = "sésame";
    private static final ServerOptions GUARDED = ServerOptions.defaults().password("ann", SECRET);
    private static final Query DROP = new Query("DROP KEYSPACE ks");

    @TempDir
    Path folder;

    @Test
    void nothingRunsBeforeThePasswordIsGiven() {
        try (var rig = new Rig(folder, GUARDED);
                var wire = new Wire(rig.server.address())) {
            assertError(wire.ask(token("\0ann\0" + SECRET)), PROTOCOL_ERROR, "expected STARTUP");
            assertThat(((Authenticate) wire.ask(new Startup())).authenticator).endsWith("PasswordAuthenticator");
            for (var early :
                    List.of(DROP, new Prepare("USE ks"), new Register(List.of("SCHEMA_CHANGE")), new Startup())) {
                assertError(wire.ask(early), PROTOCOL_ERROR, "expected AUTH_RESPONSE");
            }
            assertThat(wire.ask(token("anyone\0ann\0" + SECRET))).isInstanceOf(AuthSuccess.class);
            assertThat(wire.texts("SELECT keyspace_name FROM system_schema.keyspaces"))
                    .contains("ks");
        }
    }

    @Test
    void aWrongTokenEndsTheConnectionWhateverFollowsItAndIsNotLogged() {
        List<String> tokens =
                List.of("\0ann\0" + SECRET + "!", "\0ann\0", "\0bob\0" + SECRET, "ann\0" + SECRET, "\0", "");
        try (var rig = new Rig(folder, GUARDED)) {
            List<Wire> wires = tokens.stream()
                    .map(wrong -> new Wire(rig.server.address())
                            .send(encode(0, new Startup()), encode(1, token(wrong)))
                            .send(encode(2, token("\0ann\0" + SECRET)), encode(3, DROP)))
                    .toList();
            for (Wire each : wires) {
                try (Wire wire = each) {
                    assertThat(wire.receive().message).isInstanceOf(Authenticate.class);
                    assertError(wire.receive().message, AUTH_ERROR, "wrong");
                    wire.assertClosed();
                }
            }
            assertThat(rig.cql.store().keyspaces()).contains("ks");
            assertThat(rig.warnings).hasSameSizeAs(tokens).noneMatch(warning -> warning.contains(SECRET));
        }
    }

    /** The store is closed, so that a start that gets past the rule still listens nowhere. */
    @Test
    void anotherAddressNeedsAPasswordOrAWaiver() throws IOException {
        Cql closed = Cql.open(folder);
        closed.close();
        for (int length : new int[] {4, 16}) {
            InetAddress everywhere = InetAddress.getByAddress(new byte[length]);
            ServerOptions open = ServerOptions.defaults().host(everywhere);
            assertThatThrownBy(() -> Server.start(closed, open))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContainingAll("password", "allowAnyone");
            for (ServerOptions allowed : List.of(open.allowAnyone(true), GUARDED.host(everywhere))) {
                assertThatThrownBy(() -> Server.start(closed, allowed)).isInstanceOf(ClosedException.class);
            }
        }
        assertThat(ServerOptions.defaults().settings().address().getAddress().isLoopbackAddress())
                .isTrue();
    }

    @Test
    void optionsOutOfRangeAreRefused() throws IOException {
        Path text = Files.writeString(folder.resolve("notes.txt"), "no key");
        List<UnaryOperator<ServerOptions>> mistakes = List.of(
                options -> options.port(65_536),
                options -> options.host(null),
                options -> options.password("ann", ""),
                options -> options.password("a\0n", SECRET),
                options -> options.maxFrameBytes(1000),
                options -> options.maxConnections(0),
                options -> options.maxBufferedBytes(1000),
                options -> options.stallTimeout(Duration.ZERO),
                options -> options.tls(text, folder.resolve("missing")),
                options -> options.tls(text, text));
        mistakes.forEach(mistake -> assertThatThrownBy(() -> mistake.apply(ServerOptions.defaults()))
                .isInstanceOf(InvalidInputException.class));
    }

    private static AuthResponse token(String text) {
        return new AuthResponse(ByteBuffer.wrap(text.getBytes(UTF_8)));
    }
}
