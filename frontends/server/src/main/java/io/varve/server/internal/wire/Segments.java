package io.varve.server.internal.wire;

import static io.varve.server.internal.wire.Notation.NOTATION;

import com.datastax.oss.protocol.internal.Compressor;
import com.datastax.oss.protocol.internal.Segment;
import com.datastax.oss.protocol.internal.SegmentCodec;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;

/**
 * The outer layer of version 5. After STARTUP, frames travel in checksummed segments of under 128 KiB, each of which has
 * whole frames or a part of one. Thread-safe.
 */
public final class Segments {
    final SegmentCodec<ByteBuf> codec;
    private final boolean lz4;

    public Segments(boolean lz4) {
        this.lz4 = lz4;
        codec = new SegmentCodec<>(NOTATION, lz4 ? Lz4.CODEC : Compressor.none());
    }

    /** Takes frames on the heap: one of any size, or as many as fit in a segment. */
    public ByteBuf wrap(ByteBuf frames) {
        boolean whole = frames.readableBytes() <= Segment.MAX_PAYLOAD_LENGTH;
        List<ByteBuf> segments = new ArrayList<>();
        while (frames.isReadable()) {
            int length = Math.min(frames.readableBytes(), Segment.MAX_PAYLOAD_LENGTH);
            List<Object> encoded = new ArrayList<>(3);
            codec.encode(new Segment<>(frames.readRetainedSlice(length), whole), encoded);
            ByteBuf[] parts = encoded.toArray(ByteBuf[]::new);
            // A compressed answer is counted at its new size, so it must not keep a larger buffer alive.
            segments.add(lz4 ? Unpooled.copiedBuffer(parts) : Unpooled.wrappedBuffer(parts));
        }
        return Unpooled.wrappedBuffer(segments.toArray(ByteBuf[]::new));
    }
}
