package io.varve.server.internal.net;

import io.varve.server.internal.wire.Body;
import io.varve.server.internal.wire.Opcode;
import io.varve.server.internal.wire.Refusal;
import io.varve.server.internal.wire.Reply;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    private final @Nullable Password password;
    private Stage stage = Stage.NEW;
    private volatile boolean lz4;

    Handshake(@Nullable Password password) {
        this.password = password;
    }

    boolean isReady() {
        return stage == Stage.READY;
    }

    boolean isRefused() {
        return stage == Stage.REFUSED;
    }

    boolean lz4() {
        return lz4;
    }

    /** Reads a REGISTER. */
    static boolean asksForSchemaEvents(Body body) {
        List<String> events = body.getStringList();
        if (!EVENTS.containsAll(events)) {
            throw Refusal.protocol("the events are SCHEMA_CHANGE, STATUS_CHANGE and TOPOLOGY_CHANGE");
        }
        return events.contains("SCHEMA_CHANGE");
    }

    /** Answers any frame but a statement or REGISTER of a client that is ready. */
    Reply answer(Opcode opcode, Body body) {
        if (opcode == Opcode.OPTIONS) {
            return supported();
        } else if (opcode == Opcode.STARTUP && stage == Stage.NEW) {
            return start(body.getStringMap());
        } else if (opcode == Opcode.AUTH_RESPONSE && stage == Stage.CHALLENGED) {
            return logIn(body.getBytes());
        }
        throw Refusal.protocol("expected " + stage.expected + ", not " + opcode);
    }

    private static Reply supported() {
        return new Reply(Opcode.SUPPORTED)
                .putShort(3)
                .putString("CQL_VERSION")
                .putStringList(List.of("3.4.5"))
                .putString("COMPRESSION")
                .putStringList(List.of("lz4"))
                .putString("PROTOCOL_VERSIONS")
                .putStringList(List.of("4/v4"));
    }

    private Reply start(Map<String, String> options) {
        String compression = options.get("COMPRESSION");
        if (!options.getOrDefault("CQL_VERSION", "").startsWith("3.")) {
            throw Refusal.protocol("STARTUP needs a CQL_VERSION of 3, such as 3.0.0");
        } else if (compression != null && !compression.equalsIgnoreCase("lz4")) {
            throw Refusal.protocol("the only compression is lz4, not " + compression);
        }
        lz4 = compression != null;
        stage = password == null ? Stage.READY : Stage.CHALLENGED;
        return password == null
                ? new Reply(Opcode.READY)
                : new Reply(Opcode.AUTHENTICATE).putString(Password.AUTHENTICATOR);
    }

    private Reply logIn(byte @Nullable [] token) {
        stage = password != null && password.admits(token) ? Stage.READY : Stage.REFUSED;
        if (isRefused()) {
            throw Refusal.badCredentials();
        }
        return new Reply(Opcode.AUTH_SUCCESS).putBytes(null);
    }
}
