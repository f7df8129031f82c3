package io.varve.server.internal.wire;

import static io.varve.server.internal.wire.Notation.NOTATION;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.ProtocolConstants.Version;
import com.datastax.oss.protocol.internal.response.event.SchemaChangeEvent;
import com.datastax.oss.protocol.internal.response.result.DefaultRows;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.RawType;
import com.datastax.oss.protocol.internal.response.result.RowsMetadata;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.varve.cql.ColumnSpec;
import io.varve.cql.DataType;
import io.varve.cql.SchemaChange;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** CQL's results as RESULT messages, and the EVENT that shares a form with one. */
public final class Results {
    /**
     * What a result says of its columns.
     *
     * @param newId for a client of version 5 whose result metadata id is out of date
     */
    @SuppressWarnings("ArrayRecordComponent") // These are never compared.
    public record Metadata(boolean isSent, byte @Nullable [] newId) {
        public static final Metadata SENT = new Metadata(true, null);
        public static final Metadata SKIPPED = new Metadata(false, null);
    }

    private Results() {}

    /** Without its rows, which are for the {@link Reply} to add. */
    public static Message rows(
            int version, List<ColumnSpec> columns, Metadata metadata, byte @Nullable [] pagingState) {
        ByteBuffer state = pagingState == null ? null : ByteBuffer.wrap(pagingState);
        return new DefaultRows(
                metadata.isSent
                        ? new RowsMetadata(specs(version, columns), state, null, metadata.newId)
                        : new RowsMetadata(columns.size(), state, null, null),
                new ArrayDeque<>(0));
    }

    public static Message prepared(
            int version,
            byte[] id,
            byte[] metadataId,
            List<ColumnSpec> markers,
            List<Integer> keyMarkers,
            List<ColumnSpec> columns) {
        int[] keys = keyMarkers.stream().mapToInt(Integer::intValue).toArray();
        return new Prepared(
                id,
                version == Version.V4 ? null : metadataId,
                new RowsMetadata(specs(version, markers), null, keys, null),
                columns.isEmpty()
                        ? new RowsMetadata(0, null, null, null)
                        : new RowsMetadata(specs(version, columns), null, null, null));
    }

    /** All that a client is told of these columns, to make an id of. */
    public static byte[] describe(List<ColumnSpec> columns) {
        ByteBuf out = Unpooled.buffer();
        new RowsMetadata(specs(Version.V5, columns), null, null, null).encode(out, NOTATION, false, Version.V5);
        return ByteBufUtil.getBytes(out);
    }

    public static Message changed(SchemaChange change) {
        return new com.datastax.oss.protocol.internal.response.result.SchemaChange(
                change.action().name(), change.target().name(), change.keyspace(), change.name(), List.of());
    }

    public static Message event(SchemaChange change) {
        return new SchemaChangeEvent(
                change.action().name(), change.target().name(), change.keyspace(), change.name(), List.of());
    }

    private static List<com.datastax.oss.protocol.internal.response.result.ColumnSpec> specs(
            int version, List<ColumnSpec> columns) {
        var specs = new ArrayList<com.datastax.oss.protocol.internal.response.result.ColumnSpec>(columns.size());
        for (ColumnSpec column : columns) {
            specs.add(new com.datastax.oss.protocol.internal.response.result.ColumnSpec(
                    column.keyspace(), column.table(), column.name(), specs.size(), typeOf(version, column.type())));
        }
        return specs;
    }

    private static RawType typeOf(int version, DataType type) {
        List<RawType> parts = type.parts().isEmpty()
                ? List.of()
                : type.parts().stream().map(part -> typeOf(version, part)).toList();
        return switch (type.kind()) {
            case ASCII -> primitive(ProtocolConstants.DataType.ASCII);
            case BIGINT -> primitive(ProtocolConstants.DataType.BIGINT);
            case BLOB -> primitive(ProtocolConstants.DataType.BLOB);
            case BOOLEAN -> primitive(ProtocolConstants.DataType.BOOLEAN);
            case COUNTER -> primitive(ProtocolConstants.DataType.COUNTER);
            case DECIMAL -> primitive(ProtocolConstants.DataType.DECIMAL);
            case DOUBLE -> primitive(ProtocolConstants.DataType.DOUBLE);
            case FLOAT -> primitive(ProtocolConstants.DataType.FLOAT);
            case INT -> primitive(ProtocolConstants.DataType.INT);
            case TIMESTAMP -> primitive(ProtocolConstants.DataType.TIMESTAMP);
            case UUID -> primitive(ProtocolConstants.DataType.UUID);
            case TEXT -> primitive(ProtocolConstants.DataType.VARCHAR);
            case VARINT -> primitive(ProtocolConstants.DataType.VARINT);
            case TIMEUUID -> primitive(ProtocolConstants.DataType.TIMEUUID);
            case INET -> primitive(ProtocolConstants.DataType.INET);
            case DATE -> primitive(ProtocolConstants.DataType.DATE);
            case TIME -> primitive(ProtocolConstants.DataType.TIME);
            case SMALLINT -> primitive(ProtocolConstants.DataType.SMALLINT);
            case TINYINT -> primitive(ProtocolConstants.DataType.TINYINT);
            case DURATION ->
                version == Version.V4
                        ? new RawType.RawCustom(ClassNames.of(type))
                        : primitive(ProtocolConstants.DataType.DURATION);
            case LIST -> new RawType.RawList(parts.get(0));
            case SET -> new RawType.RawSet(parts.get(0));
            case MAP -> new RawType.RawMap(parts.get(0), parts.get(1));
            case TUPLE -> new RawType.RawTuple(parts);
            case UDT -> userType(type, parts);
            case VECTOR -> new RawType.RawCustom(ClassNames.of(type));
        };
    }

    private static RawType primitive(int id) {
        return requireNonNull(RawType.PRIMITIVES.get(id));
    }

    private static RawType userType(DataType type, List<RawType> fieldTypes) {
        Map<String, RawType> fields = new LinkedHashMap<>();
        for (int i = 0; i < fieldTypes.size(); i++) {
            fields.put(type.fieldNames().get(i), fieldTypes.get(i));
        }
        return new RawType.RawUdt(type.keyspace(), type.name(), fields);
    }
}
