package io.varve.server.internal.wire;

import static io.netty.handler.codec.ByteToMessageDecoder.MERGE_CUMULATOR;

import com.datastax.oss.protocol.internal.CrcMismatchException;
import com.datastax.oss.protocol.internal.ProtocolConstants.Version;
import com.datastax.oss.protocol.internal.SegmentCodec;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks a client's {@link Segments}, and passes on what is in them. The {@link FrameDecoder} thus sees the same stream of
 * frames as under version 4, and applies the same limits.
 *
 * <p>One read from the socket can hold thousands of segments that each expand 255 times, so it pauses between two while
 * the connection has no room. Netty's own base class cannot: it reads on whenever nothing was decoded.
 */
public final class SegmentDecoder extends ChannelInboundHandlerAdapter {
    private final SegmentCodec<ByteBuf> codec;
    private final Buffers.Share share;
    private final BooleanSupplier hasRoom;
    private ByteBuf arrived = Unpooled.EMPTY_BUFFER;
    private int countedBytes;
    /** Of the segment whose payload comes next. */
    private SegmentCodec.@Nullable Header header;

    private boolean paused;
    private boolean ended;

    public SegmentDecoder(Segments segments, Buffers.Share share, BooleanSupplier hasRoom) {
        codec = segments.codec;
        this.share = share;
        this.hasRoom = hasRoom;
    }

    /** If so, the socket must not be read. An empty buffer makes it go on. */
    public boolean isPaused() {
        return paused;
    }

    public boolean isInsideSegment() {
        return header != null || arrived.isReadable();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        arrived = MERGE_CUMULATOR.cumulate(context.alloc(), arrived, (ByteBuf) message);
        count(0); // The frames are counted as they are passed on.
        try {
            paused = false;
            while (!ended && !paused && arrived.readableBytes() >= neededBytes()) {
                decodeNext(context);
            }
        } catch (CrcMismatchException | Refusal e) { // Nothing says which requests were in it, so none can be answered.
            ended = true;
            Refusal refusal = Refusal.protocol("a segment is damaged: " + e.getMessage());
            context.fireChannelRead(new FrameDecoder.Bad(refusal.toFrame(Version.V5, 0), true));
        } finally {
            if (ended || !arrived.isReadable()) {
                discard();
            } else if (arrived.readerIndex() > 0 && !paused) { // The rest must not keep a large buffer alive.
                ByteBuf rest = context.alloc().buffer(arrived.readableBytes()).writeBytes(arrived);
                discard();
                arrived = rest;
            }
            count(arrived.readableBytes());
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        ended = true;
        discard();
    }

    private int neededBytes() {
        return header == null
                ? codec.headerLength() + SegmentCodec.CRC24_LENGTH
                : header.payloadLength + SegmentCodec.CRC32_LENGTH;
    }

    private void decodeNext(ChannelHandlerContext context) throws CrcMismatchException {
        SegmentCodec.Header known = header;
        if (known == null) {
            header = codec.decodeHeader(arrived);
        } else if (hasRoom.getAsBoolean()) {
            byte[] segment = new byte[neededBytes()]; // On the heap, so that one which is refused leaks nothing.
            arrived.readBytes(segment);
            header = null;
            context.fireChannelRead(codec.decode(known, Unpooled.wrappedBuffer(segment)).payload);
        } else {
            paused = true;
        }
    }

    private void discard() {
        arrived.release();
        arrived = Unpooled.EMPTY_BUFFER;
    }

    private void count(int bytes) {
        if (bytes != countedBytes) {
            share.add(bytes - countedBytes);
            countedBytes = bytes;
        }
    }
}
