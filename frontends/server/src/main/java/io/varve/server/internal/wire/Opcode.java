package io.varve.server.internal.wire;

import org.jspecify.annotations.Nullable;

/** The kinds of message. */
public enum Opcode {
    ERROR(0x00),
    STARTUP(0x01),
    READY(0x02),
    AUTHENTICATE(0x03),
    OPTIONS(0x05),
    SUPPORTED(0x06),
    QUERY(0x07),
    RESULT(0x08),
    PREPARE(0x09),
    EXECUTE(0x0A),
    REGISTER(0x0B),
    EVENT(0x0C),
    BATCH(0x0D),
    AUTH_CHALLENGE(0x0E),
    AUTH_RESPONSE(0x0F),
    AUTH_SUCCESS(0x10);

    private static final Opcode[] ALL = values();

    private final int code;

    Opcode(int code) {
        this.code = code;
    }

    static @Nullable Opcode of(int code) {
        for (Opcode opcode : ALL) {
            if (opcode.code == code) {
                return opcode;
            }
        }
        return null;
    }

    public boolean isStatement() {
        return this == EXECUTE || this == QUERY || this == BATCH || this == PREPARE;
    }
}
