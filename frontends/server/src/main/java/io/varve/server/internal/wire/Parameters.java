package io.varve.server.internal.wire;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows the statement in a QUERY or EXECUTE, or the statements in a BATCH. One node meets every consistency
 * level, so the levels are only checked.
 *
 * @param names of the values, if they have any
 * @param pageSize zero if the query is unpaged
 */
@SuppressWarnings("ArrayRecordComponent") // Parameters are never compared.
public record Parameters(
        @Nullable Object[] values,
        @Nullable List<String> names,
        boolean skipMetadata,
        int pageSize,
        byte @Nullable [] pagingState,
        @Nullable Long timestampMicros) {
    private static final int VALUES = 0x01;
    private static final int SKIP_METADATA = 0x02;
    private static final int PAGE_SIZE = 0x04;
    private static final int PAGING_STATE = 0x08;
    private static final int SERIAL_CONSISTENCY = 0x10;
    private static final int TIMESTAMP = 0x20;
    private static final int NAMES = 0x40;
    private static final int LAST_CONSISTENCY = 0x0A;

    public static Parameters ofQuery(Body body) {
        checkConsistency(body);
        return read(body, body.getByte());
    }

    /** The flag for names comes after the values that it would describe, so no server can honour it. */
    public static Parameters ofBatch(Body body) {
        checkConsistency(body);
        int flags = body.getByte();
        if ((flags & (VALUES | SKIP_METADATA | PAGE_SIZE | PAGING_STATE | NAMES)) != 0) {
            throw Refusal.protocol("a BATCH takes only the flags for a serial consistency and a timestamp");
        }
        return read(body, flags);
    }

    /** Adds the name before each value to a list, if one is given. */
    public static @Nullable Object[] values(Body body, @Nullable List<String> names) {
        @Nullable Object[] values = new Object[body.getShort()];
        for (int i = 0; i < values.length; i++) {
            if (names != null) {
                names.add(body.getString());
            }
            values[i] = body.getValue();
        }
        return values;
    }

    private static Parameters read(Body body, int flags) {
        List<String> names = (flags & VALUES) != 0 && (flags & NAMES) != 0 ? new ArrayList<>() : null;
        @Nullable Object[] values = (flags & VALUES) != 0 ? values(body, names) : new Object[0];
        int pageSize = (flags & PAGE_SIZE) != 0 ? Math.max(body.getInt(), 0) : 0;
        byte[] pagingState = (flags & PAGING_STATE) != 0 ? body.getBytes() : null;
        if ((flags & SERIAL_CONSISTENCY) != 0) {
            checkConsistency(body);
        }
        Long timestamp = (flags & TIMESTAMP) != 0 ? body.getLong() : null;
        return new Parameters(values, names, (flags & SKIP_METADATA) != 0, pageSize, pagingState, timestamp);
    }

    private static void checkConsistency(Body body) {
        int level = body.getShort();
        if (level > LAST_CONSISTENCY) {
            throw Refusal.protocol("there is no consistency level " + level);
        }
    }
}
