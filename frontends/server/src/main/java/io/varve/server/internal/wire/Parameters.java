package io.varve.server.internal.wire;

import static com.datastax.oss.protocol.internal.ProtocolConstants.QueryFlag.DEFAULT_TIMESTAMP;
import static com.datastax.oss.protocol.internal.ProtocolConstants.QueryFlag.NOW_IN_SECONDS;
import static com.datastax.oss.protocol.internal.ProtocolConstants.QueryFlag.PAGE_SIZE;
import static com.datastax.oss.protocol.internal.ProtocolConstants.QueryFlag.PAGING_STATE;
import static com.datastax.oss.protocol.internal.ProtocolConstants.QueryFlag.SERIAL_CONSISTENCY;
import static com.datastax.oss.protocol.internal.ProtocolConstants.QueryFlag.SKIP_METADATA;
import static com.datastax.oss.protocol.internal.ProtocolConstants.QueryFlag.VALUES;
import static com.datastax.oss.protocol.internal.ProtocolConstants.QueryFlag.VALUE_NAMES;
import static com.datastax.oss.protocol.internal.ProtocolConstants.QueryFlag.WITH_KEYSPACE;
import static io.varve.server.internal.wire.Notation.NOTATION;

import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.util.Bytes;
import io.netty.buffer.ByteBuf;
import io.varve.cql.Cql;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows the statement in a QUERY or EXECUTE, or the statements in a BATCH. The library's reader does not serve: it
 * refuses a name that two values have, which gocql sends for a marker that is used twice.
 *
 * @param names of the values, if they have any
 * @param pageSize zero if the query is unpaged
 * @param keyspace for names that have none, in place of the one that USE chose
 */
@SuppressWarnings("ArrayRecordComponent") // Parameters are never compared.
public record Parameters(
        Consistency consistency,
        @Nullable Object[] values,
        @Nullable List<String> names,
        boolean skipMetadata,
        int pageSize,
        byte @Nullable [] pagingState,
        Consistency serialConsistency,
        @Nullable Long timestampMicros,
        @Nullable String keyspace) {

    public static Parameters ofQuery(int version, ByteBuf body) {
        Consistency level = Consistency.of(NOTATION.readUnsignedShort(body));
        return read(body, level, flags(version, body));
    }

    /** The flag for names comes after the values that it would describe, so no server can honour it. */
    public static Parameters ofBatch(int version, ByteBuf body) {
        Consistency level = Consistency.of(NOTATION.readUnsignedShort(body));
        int flags = flags(version, body);
        if ((flags & (VALUES | SKIP_METADATA | PAGE_SIZE | PAGING_STATE | VALUE_NAMES)) != 0) {
            throw Refusal.protocol("a BATCH takes only the flags for a serial consistency, a timestamp and a keyspace");
        }
        return read(body, level, flags);
    }

    /** Each is null, {@link Cql#UNSET} or serialized. Adds the name before each to a list, if one is given. */
    @SuppressWarnings("ReferenceEquality") // An empty value equals the one that stands for "not set".
    public static @Nullable Object[] values(ByteBuf body, @Nullable List<String> names) {
        @Nullable Object[] values = new Object[NOTATION.readUnsignedShort(body)];
        for (int i = 0; i < values.length; i++) {
            if (names != null) {
                names.add(NOTATION.readString(body));
            }
            ByteBuffer value = NOTATION.readBytes(body);
            values[i] = value == ProtocolConstants.UNSET_VALUE ? Cql.UNSET : value;
        }
        return values;
    }

    private static int flags(int version, ByteBuf body) {
        return version == ProtocolConstants.Version.V4 ? NOTATION.readByte(body) & 0xff : NOTATION.readInt(body);
    }

    private static Parameters read(ByteBuf body, Consistency level, int flags) {
        List<String> names = (flags & VALUES) != 0 && (flags & VALUE_NAMES) != 0 ? new ArrayList<>() : null;
        @Nullable Object[] values = (flags & VALUES) != 0 ? values(body, names) : new Object[0];
        int pageSize = (flags & PAGE_SIZE) != 0 ? NOTATION.readInt(body) : -1;
        ByteBuffer pagingState = (flags & PAGING_STATE) != 0 ? NOTATION.readBytes(body) : null;
        Consistency serial = (flags & SERIAL_CONSISTENCY) != 0
                ? Consistency.of(NOTATION.readUnsignedShort(body))
                : Consistency.SERIAL;
        Long timestamp = (flags & DEFAULT_TIMESTAMP) != 0 ? NOTATION.readLong(body) : null;
        String keyspace = (flags & WITH_KEYSPACE) != 0 ? NOTATION.readString(body) : null;
        if (pageSize == 0) {
            throw Refusal.protocol("the page size cannot be 0; leave it out for an answer without pages");
        } else if ((flags & NOW_IN_SECONDS) != 0) {
            throw Refusal.invalid("Varve does not support now_in_seconds; give the store a Clock, and move that");
        }
        return new Parameters(
                level,
                values,
                names,
                (flags & SKIP_METADATA) != 0,
                Math.max(pageSize, 0),
                pagingState == null ? null : Bytes.getArray(pagingState),
                serial,
                timestamp,
                keyspace);
    }
}
