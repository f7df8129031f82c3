package io.varve.server.internal.wire;

import com.datastax.oss.protocol.internal.ProtocolConstants.ConsistencyLevel;

/** How many replicas a request asks for. */
public enum Consistency {
    ANY(ConsistencyLevel.ANY),
    ONE(ConsistencyLevel.ONE),
    TWO(ConsistencyLevel.TWO),
    THREE(ConsistencyLevel.THREE),
    QUORUM(ConsistencyLevel.QUORUM),
    ALL(ConsistencyLevel.ALL),
    LOCAL_QUORUM(ConsistencyLevel.LOCAL_QUORUM),
    EACH_QUORUM(ConsistencyLevel.EACH_QUORUM),
    SERIAL(ConsistencyLevel.SERIAL),
    LOCAL_SERIAL(ConsistencyLevel.LOCAL_SERIAL),
    LOCAL_ONE(ConsistencyLevel.LOCAL_ONE);

    private static final Consistency[] LEVELS = values();

    final int code;

    Consistency(int code) {
        this.code = code;
    }

    static Consistency of(int code) {
        for (Consistency level : LEVELS) {
            if (level.code == code) {
                return level;
            }
        }
        throw Refusal.protocol("there is no consistency level " + code);
    }

    public boolean isSerial() {
        return this == SERIAL || this == LOCAL_SERIAL;
    }
}
