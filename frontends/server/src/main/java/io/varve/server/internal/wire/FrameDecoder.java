package io.varve.server.internal.wire;

import com.datastax.oss.protocol.internal.ProtocolConstants.Version;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;

/**
 * Cuts a client's bytes into {@link Frame}s, and {@link Bad} ones. It holds no more memory than the client has sent.
 */
public final class FrameDecoder extends ByteToMessageDecoder {
    /**
     * What stands for a frame that cannot be taken.
     *
     * @param answer the whole frame to send back
     * @param fatal whether the next frame cannot be found, so that the connection must end
     */
    public record Bad(ByteBuf answer, boolean fatal) {}

    /** Of every frame but the statements of a client that has logged in. */
    private static final int SMALL_FRAME_BYTES = 64 << 10;

    private static final int RESPONSE = 0x80;

    private final Buffers.Share share;
    /** Zero until STARTUP has settled it. */
    private final int version;

    private int statementLimit = SMALL_FRAME_BYTES;
    private long toDiscard;
    private int countedBytes;

    /** For a new connection, whose frames may be of version 4 or 5. */
    public FrameDecoder(Buffers.Share share) {
        this(share, 0);
    }

    public FrameDecoder(Buffers.Share share, int version) {
        this.share = share;
        this.version = version;
    }

    public void allowStatementsOf(int bytes) {
        statementLimit = bytes;
    }

    public boolean isInsideFrame() {
        return actualReadableBytes() > 0 || toDiscard > 0;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (toDiscard > 0) {
            int bytes = (int) Math.min(toDiscard, in.readableBytes());
            in.skipBytes(bytes);
            toDiscard -= bytes;
            return;
        }
        int start = in.readerIndex();
        int asked = in.getUnsignedByte(start);
        // Before version 3 a stream has one byte, so a header has one less.
        if (in.readableBytes() < Frame.HEADER_BYTES - (asked < 3 ? 1 : 0)) {
            return;
        }
        int stream = asked < 3 ? in.getByte(start + 2) : in.getShort(start + 2);
        if (asked != Version.V4 && asked != Version.V5) {
            giveUp(wrongVersion(asked, stream), in, out);
            return;
        }
        int answered = version == 0 ? asked : version;
        int length = in.getInt(start + 5);
        if (stream < 0 || length < 0) {
            Refusal refusal = Refusal.protocol("the stream and the length of a request cannot be negative");
            giveUp(refusal.toFrame(answered, Math.max(stream, 0)), in, out);
            return;
        }
        int code = in.getUnsignedByte(start + 4);
        Opcode opcode = Opcode.of(code);
        int limit = opcode != null && opcode.isStatement() ? statementLimit : SMALL_FRAME_BYTES;
        int arrived = in.readableBytes() - Frame.HEADER_BYTES;
        if (asked != answered) {
            Refusal refusal = Refusal.protocol("STARTUP chose version " + version + ", and this frame is of " + asked);
            skip(refusal.toFrame(answered, stream), length, in, out);
        } else if (opcode == null) {
            skip(Refusal.protocol("there is no opcode " + code).toFrame(answered, stream), length, in, out);
        } else if (length > limit) {
            skip(Refusal.tooLarge(length, limit).toFrame(answered, stream), length, in, out);
        } else if (arrived >= length) {
            count(0);
            int flags = in.getUnsignedByte(start + 1);
            byte[] body = new byte[length];
            in.skipBytes(Frame.HEADER_BYTES).readBytes(body);
            out.add(new Frame(asked, flags, stream, opcode, body, limit));
        } else if (!opcode.isStatement() || share.hasRoomFor(arrived - countedBytes)) {
            count(arrived);
        } else {
            skip(share.refusal().toFrame(answered, stream), length, in, out);
        }
    }

    /** Charges the connection for the part of a frame that has come. A mere header thus takes nothing from others. */
    private void count(int bytes) {
        if (bytes != countedBytes) {
            share.add(bytes - countedBytes);
            countedBytes = bytes;
        }
    }

    private void skip(ByteBuf answer, int length, ByteBuf in, List<Object> out) {
        count(0);
        in.skipBytes(Frame.HEADER_BYTES);
        toDiscard = length;
        out.add(new Bad(answer, false));
    }

    private void giveUp(ByteBuf answer, ByteBuf in, List<Object> out) {
        in.skipBytes(in.readableBytes());
        toDiscard = Long.MAX_VALUE;
        out.add(new Bad(answer, true));
    }

    /**
     * Drivers look for these very words before they try a lower version. An older one gets a header that it can read.
     */
    private ByteBuf wrongVersion(int asked, int stream) {
        Refusal refusal = Refusal.protocol("Invalid or unsupported protocol version (" + asked
                + "); the lowest supported version is 4 and the greatest is 5");
        if (version != 0) {
            return refusal.toFrame(version, stream);
        }
        ByteBuf frame = refusal.toFrame(Version.V5, stream);
        if (asked < 3) {
            frame.setByte(2, 0).skipBytes(1);
        }
        return frame.setByte(frame.readerIndex(), RESPONSE | Math.min(asked, Version.V5));
    }
}
