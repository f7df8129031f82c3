package io.varve.server.internal.wire;

import static io.varve.server.internal.wire.Notation.NOTATION;

import com.datastax.oss.protocol.internal.ProtocolConstants.FrameFlag;
import com.datastax.oss.protocol.internal.ProtocolConstants.Version;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;

/**
 * A request, as it arrived. The specification of version 5 calls this an envelope.
 *
 * @param limit the most bytes that its body may have once it is decompressed
 */
@SuppressWarnings("ArrayRecordComponent") // Frames are never compared.
public record Frame(int version, int flags, int stream, Opcode opcode, byte[] bytes, int limit) {
    static final int HEADER_BYTES = 9;

    /** What it takes once it is open. A length that is out of range costs nothing, as it will be refused. */
    public int memoryBytes() {
        int plain = plainLength();
        return bytes.length + (plain < 0 || plain > limit ? 0 : plain);
    }

    public boolean asksForTrace() {
        return (flags & FrameFlag.TRACING) != 0;
    }

    /** The message in it. A custom payload is passed over, as Cassandra does by default. */
    public ByteBuf open(boolean lz4) {
        if (isCompressed() && !lz4) {
            throw Refusal.protocol("the frame is compressed, but STARTUP chose no compression");
        } else if (plainLength() > limit) {
            throw Refusal.tooLarge(plainLength(), limit);
        }
        ByteBuf body = Unpooled.wrappedBuffer(bytes);
        if (isCompressed()) {
            body = Lz4.CODEC.decompress(body);
        }
        int entries = (flags & FrameFlag.CUSTOM_PAYLOAD) == 0 ? 0 : NOTATION.readUnsignedShort(body);
        for (int i = 0; i < entries; i++) {
            NOTATION.readString(body);
            NOTATION.readBytes(body);
        }
        return body;
    }

    /** Version 5 compresses segments instead, and ignores the flag. */
    private boolean isCompressed() {
        return version == Version.V4 && (flags & FrameFlag.COMPRESSED) != 0;
    }

    private int plainLength() {
        return isCompressed() ? Lz4.plainLength(Unpooled.wrappedBuffer(bytes)) : 0;
    }
}
