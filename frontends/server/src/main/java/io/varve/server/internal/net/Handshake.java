package io.varve.server.internal.net;

import static io.varve.server.internal.wire.Notation.NOTATION;

import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.response.AuthSuccess;
import com.datastax.oss.protocol.internal.response.Authenticate;
import com.datastax.oss.protocol.internal.response.Ready;
import com.datastax.oss.protocol.internal.response.Supported;
import com.datastax.oss.protocol.internal.util.Bytes;
import io.netty.buffer.ByteBuf;
import io.varve.server.internal.wire.Frame;
import io.varve.server.internal.wire.Opcode;
import io.varve.server.internal.wire.Refusal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The messages that set a connection up, and what they have settled. None of them blocks. */
final class Handshake {
    private enum Stage {
        NEW("STARTUP"),
        CHALLENGED("AUTH_RESPONSE"),
        REFUSED("nothing more"),
        READY("a statement or REGISTER");

        final String expected;

        Stage(String expected) {
            this.expected = expected;
        }
    }

    /** With one node, only the schema ever changes. */
    private static final Set<String> EVENTS = Set.of("SCHEMA_CHANGE", "STATUS_CHANGE", "TOPOLOGY_CHANGE");

    private static final Pattern CQL_VERSION = Pattern.compile("0*([3-9]|[1-9]\\d+)\\.\\d+([-+.].*)?");

    private final @Nullable Password password;
    private Stage stage = Stage.NEW;
    private boolean hasAskedForOptions;
    private volatile int version;
    private volatile boolean lz4;
    private volatile boolean gocql;

    Handshake(@Nullable Password password) {
        this.password = password;
    }

    boolean isReady() {
        return stage == Stage.READY;
    }

    boolean isRefused() {
        return stage == Stage.REFUSED;
    }

    /** That of STARTUP, and zero before it. */
    int version() {
        return version;
    }

    boolean isGocql() {
        return gocql;
    }

    boolean lz4() {
        return lz4;
    }

    /** Reads a REGISTER. */
    static boolean asksForSchemaEvents(ByteBuf body) {
        List<String> events = NOTATION.readStringList(body);
        if (!EVENTS.containsAll(events)) {
            throw Refusal.protocol("the events are SCHEMA_CHANGE, STATUS_CHANGE and TOPOLOGY_CHANGE");
        }
        return events.contains("SCHEMA_CHANGE");
    }

    /** Answers any frame but a statement or REGISTER of a client that is ready. */
    Message answer(Frame frame, ByteBuf body) {
        Opcode opcode = frame.opcode();
        if (opcode == Opcode.OPTIONS) {
            hasAskedForOptions = true;
            return new Supported(Map.of(
                    "CQL_VERSION", List.of("3.4.7"),
                    "COMPRESSION", List.of("lz4"),
                    "PROTOCOL_VERSIONS", List.of("4/v4", "5/v5")));
        } else if (opcode == Opcode.STARTUP && stage == Stage.NEW) {
            return start(frame.version(), NOTATION.readStringMap(body));
        } else if (opcode == Opcode.AUTH_RESPONSE && stage == Stage.CHALLENGED) {
            return logIn(NOTATION.readBytes(body));
        }
        throw Refusal.protocol("expected " + stage.expected + ", not " + opcode);
    }

    /** As in Cassandra, a later CQL_VERSION passes, and so does an option that means nothing here. */
    private Message start(int chosenVersion, Map<String, String> given) {
        Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        options.putAll(given);
        String compression = options.get("COMPRESSION");
        if (!CQL_VERSION.matcher(options.getOrDefault("CQL_VERSION", "")).matches()) {
            throw Refusal.protocol("STARTUP needs a CQL_VERSION of 3.0.0 or later");
        } else if (compression != null && !compression.equalsIgnoreCase("lz4")) {
            throw Refusal.protocol("the only compression is lz4, not " + compression);
        }
        // Older releases of gocql give no name, but always ask for the options first.
        String driver = options.get("DRIVER_NAME");
        gocql = driver == null
                ? hasAskedForOptions
                : driver.toLowerCase(Locale.ROOT).contains("gocql");
        version = chosenVersion;
        lz4 = compression != null;
        stage = password == null ? Stage.READY : Stage.CHALLENGED;
        return password == null ? new Ready() : new Authenticate(Password.AUTHENTICATOR);
    }

    private Message logIn(@Nullable ByteBuffer token) {
        boolean admitted = password != null && token != null && password.admits(Bytes.getArray(token));
        stage = admitted ? Stage.READY : Stage.REFUSED;
        if (isRefused()) {
            throw Refusal.badCredentials();
        }
        return new AuthSuccess(null);
    }
}
