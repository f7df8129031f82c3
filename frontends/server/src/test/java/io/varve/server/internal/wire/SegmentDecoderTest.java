package io.varve.server.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import org.junit.jupiter.api.Test;

class SegmentDecoderTest {
    private static final int PLAIN_BYTES = 100_000;

    private final Buffers.Share share = new Buffers(200_000, 0).newShare();

    @Test
    void compressedSegmentsAreExpandedOnlyWhileThereIsRoom() {
        var segments = new Segments(true);
        var channel = new EmbeddedChannel();
        var decoder = new SegmentDecoder(
                segments, share, () -> channel.inboundMessages().size() < 2);
        channel.pipeline().addLast(decoder);
        ByteBuf read = Unpooled.buffer();
        for (int i = 0; i < 3; i++) {
            read.writeBytes(segments.wrap(Unpooled.wrappedBuffer(new byte[PLAIN_BYTES])));
        }
        channel.writeInbound(read);
        assertThat(channel.inboundMessages()).hasSize(2);
        assertThat(decoder.isPaused()).isTrue();

        channel.inboundMessages().clear();
        channel.writeInbound(Unpooled.EMPTY_BUFFER);
        assertThat(channel.<ByteBuf>readInbound().readableBytes()).isEqualTo(PLAIN_BYTES);
        assertThat(decoder.isPaused()).isFalse();
        assertThat(decoder.isInsideSegment()).isFalse();
    }

    @Test
    void aPartOfASegmentCountsUntilTheRestHasCome() {
        var segments = new Segments(false);
        var decoder = new SegmentDecoder(segments, share, () -> true);
        var channel = new EmbeddedChannel(decoder);
        ByteBuf segment = segments.wrap(Unpooled.wrappedBuffer(new byte[PLAIN_BYTES]));
        channel.writeInbound(Unpooled.copiedBuffer(segment.readSlice(60_000)));
        assertThat(decoder.isInsideSegment()).isTrue();
        assertThat(share.hasRoomFor(60_000)).isFalse();
        channel.writeInbound(Unpooled.copiedBuffer(segment));
        assertThat(share.hasRoomFor(PLAIN_BYTES)).isTrue();
    }
}
