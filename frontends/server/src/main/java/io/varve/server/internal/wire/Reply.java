package io.varve.server.internal.wire;

import static io.varve.server.internal.wire.Notation.NOTATION;

import com.datastax.oss.protocol.internal.Compressor;
import com.datastax.oss.protocol.internal.FrameCodec;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants.FrameFlag;
import com.datastax.oss.protocol.internal.ProtocolConstants.Version;
import com.datastax.oss.protocol.internal.ProtocolV4ServerCodecs;
import com.datastax.oss.protocol.internal.ProtocolV5ServerCodecs;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.varve.cql.Row;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An encoded response. One of {@link Results#rows} gets its rows afterwards, one by one: the library's own message would
 * hold an object for each value, and so take far more memory than its size says.
 */
public final class Reply {
    private static final FrameCodec<ByteBuf> CODEC =
            new FrameCodec<>(NOTATION, Compressor.none(), new ProtocolV4ServerCodecs(), new ProtocolV5ServerCodecs());

    private final int version;
    private final ByteBuf out;
    /** A result without rows ends with their number. */
    private final int rowCountIndex;

    private int rowCount;

    public Reply(int version, Message message) {
        this(version, null, List.of(), message);
    }

    public Reply(int version, @Nullable UUID traceId, List<String> warnings, Message message) {
        this.version = version;
        out = CODEC.encode(
                com.datastax.oss.protocol.internal.Frame.forResponse(version, 0, traceId, Map.of(), warnings, message));
        rowCountIndex = out.writerIndex() - Integer.BYTES;
    }

    /** Of the body so far. */
    public int size() {
        return out.writerIndex() - Frame.HEADER_BYTES;
    }

    public int rowCount() {
        return rowCount;
    }

    public void addRow(Row row, int width) {
        for (int i = 0; i < width; i++) {
            NOTATION.writeBytes(row.serialized(i), out);
        }
        out.setInt(rowCountIndex, ++rowCount);
    }

    /** Makes room for exactly these first. Growing by itself, it might take twice what it needs. */
    public Reply addRows(List<Row> rows, int width) {
        int bytes = out.writerIndex();
        for (Row row : rows) {
            for (int i = 0; i < width; i++) {
                ByteBuffer value = row.serialized(i);
                bytes = Math.addExact(bytes, Integer.BYTES + (value == null ? 0 : value.remaining()));
            }
        }
        out.capacity(bytes);
        rows.forEach(row -> addRow(row, width));
        return this;
    }

    /** Ends the reply. Under version 4 each frame says whether it is compressed, so one that would gain nothing is not. */
    public ByteBuf toFrame(int stream, boolean lz4) {
        ByteBuf frame = out;
        if (lz4 && version == Version.V4 && size() >= Lz4.LEAST_COMPRESSED_BYTES) {
            ByteBuf packed = Lz4.CODEC.compress(out.slice(Frame.HEADER_BYTES, size()));
            if (packed.readableBytes() < size()) {
                frame = Unpooled.copiedBuffer(out.slice(0, Frame.HEADER_BYTES), packed)
                        .setByte(1, out.getByte(1) | FrameFlag.COMPRESSED);
            }
        }
        return frame.setShort(2, stream).setInt(5, frame.writerIndex() - Frame.HEADER_BYTES);
    }
}
