package io.varve.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.session.ProgrammaticArguments;
import com.datastax.oss.driver.internal.core.context.DefaultDriverContext;
import com.datastax.oss.driver.internal.core.protocol.ByteBufPrimitiveCodec;
import com.datastax.oss.driver.internal.core.protocol.Lz4Compressor;
import com.datastax.oss.protocol.internal.Compressor;
import com.datastax.oss.protocol.internal.CrcMismatchException;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.FrameCodec;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.Segment;
import com.datastax.oss.protocol.internal.SegmentCodec;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.Ready;
import com.datastax.oss.protocol.internal.response.result.Rows;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A client that sends single frames. It encodes and decodes with the Java driver's codec, not the server's. */
final class Wire implements AutoCloseable {
    static final long NO_TIMESTAMP = Long.MIN_VALUE;
    private static final ByteBufPrimitiveCodec PRIMITIVES =
            new ByteBufPrimitiveCodec(new UnpooledByteBufAllocator(false));
    private static final FrameCodec<ByteBuf> CODEC = FrameCodec.defaultClient(PRIMITIVES, Compressor.none());

    /** Made only when it is needed, since the driver's context is slow to load. */
    private static final class DriversLz4 {
        static final Compressor<ByteBuf> COMPRESSOR = new Lz4Compressor(new DefaultDriverContext(
                DriverConfigLoader.fromString(""),
                ProgrammaticArguments.builder().build()));
    }

    private final Socket socket = new Socket();
    private final int version;
    /** What has come in segments, and is not yet read. */
    private final ByteBuf unread = Unpooled.buffer();

    private SegmentCodec<ByteBuf> segments = new SegmentCodec<>(PRIMITIVES, Compressor.none());
    private boolean usesSegments;

    Wire(InetSocketAddress address) {
        this(address, 4);
    }

    Wire(InetSocketAddress address, int version) {
        this.version = version;
        try {
            socket.setReceiveBufferSize(64 << 10);
            socket.setSoTimeout((int) Rig.PATIENCE.toMillis());
            socket.setTcpNoDelay(true);
            socket.connect(address);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static QueryOptions options(
            boolean skipMetadata, int pageSize, ByteBuffer state, long micros, ByteBuffer... values) {
        return new QueryOptions(
                1, List.of(values), Map.of(), skipMetadata, pageSize, state, 8, micros, null, Integer.MIN_VALUE);
    }

    static Query stamped(String statement, long micros) {
        return new Query(statement, options(false, -1, null, micros));
    }

    static byte[] encode(int stream, Message request) {
        return encode(4, stream, request);
    }

    static byte[] encode(int version, int stream, Message request) {
        return encode(Frame.forRequest(version, stream, false, Frame.NO_PAYLOAD, request));
    }

    static byte[] encode(Frame frame) {
        ByteBuf encoded = CODEC.encode(frame);
        try {
            return ByteBufUtil.getBytes(encoded);
        } finally {
            encoded.release();
        }
    }

    static byte[] header(int version, int flags, int stream, int opcode, int length) {
        return ByteBuffer.allocate(9)
                .put((byte) version)
                .put((byte) flags)
                .putShort((short) stream)
                .put((byte) opcode)
                .putInt(length)
                .array();
    }

    static void assertError(Message answer, int code, String words) {
        assertThat(answer).isInstanceOfSatisfying(Error.class, error -> {
            assertThat(error.message).contains(words);
            assertThat(error.code).isEqualTo(code);
        });
    }

    Wire start() {
        return start(false);
    }

    /** @param lz4 only for version 5 */
    Wire start(boolean lz4) {
        assertThat(ask(lz4 ? new Startup("lz4") : new Startup())).isInstanceOf(Ready.class);
        if (lz4) {
            segments = new SegmentCodec<>(PRIMITIVES, DriversLz4.COMPRESSOR);
        }
        return this;
    }

    Message ask(Message request) {
        send(encode(version, 7, request));
        Frame answer = receive();
        assertThat(answer.streamId).isEqualTo(7);
        return answer.message;
    }

    Message ask(String statement) {
        return ask(new Query(statement));
    }

    /** The first column of each row. */
    List<String> texts(String query) {
        Message answer = ask(query);
        assertThat(answer).isInstanceOf(Rows.class);
        return ((Rows) answer)
                .getData().stream()
                        .map(row -> UTF_8.decode(row.get(0)).toString())
                        .toList();
    }

    void assertWorks() {
        assertThat(texts("SELECT key FROM system.local")).containsExactly("local");
    }

    /** Each part gets its own segments, if any are due. */
    Wire send(byte[]... parts) {
        for (byte[] part : parts) {
            sendRaw(usesSegments ? inSegments(part) : part);
        }
        return this;
    }

    byte[] inSegments(byte[] frames) {
        List<Object> parts = new ArrayList<>();
        for (int start = 0; start < frames.length; start += Segment.MAX_PAYLOAD_LENGTH) {
            int length = Math.min(frames.length - start, Segment.MAX_PAYLOAD_LENGTH);
            segments.encode(
                    new Segment<>(Unpooled.wrappedBuffer(frames, start, length), length == frames.length), parts);
        }
        return ByteBufUtil.getBytes(Unpooled.wrappedBuffer(parts.toArray(ByteBuf[]::new)));
    }

    Wire sendRaw(byte[] bytes) {
        try {
            socket.getOutputStream().write(bytes);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Frame receive() {
        Frame frame = CODEC.decode(Unpooled.wrappedBuffer(receiveBytes()));
        usesSegments |= version == 5 && frame.message instanceof Ready;
        return frame;
    }

    byte[] receiveBytes() {
        byte[] header = read(9);
        byte[] body = read(ByteBuffer.wrap(header).getInt(5));
        return ByteBuffer.allocate(9 + body.length).put(header).put(body).array();
    }

    byte[] read(int count) {
        if (!usesSegments) {
            return readRaw(count);
        }
        try {
            while (unread.readableBytes() < count) {
                var header = segments.decodeHeader(Unpooled.wrappedBuffer(readRaw(segments.headerLength() + 3)));
                ByteBuf rest = Unpooled.wrappedBuffer(readRaw(header.payloadLength + 4));
                unread.discardReadBytes().writeBytes(segments.decode(header, rest).payload);
            }
        } catch (CrcMismatchException e) {
            throw new AssertionError(e);
        }
        return ByteBufUtil.getBytes(unread.readSlice(count));
    }

    private byte[] readRaw(int count) {
        try {
            byte[] bytes = new byte[count];
            new DataInputStream(socket.getInputStream()).readFully(bytes);
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void assertClosed() {
        try {
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        } catch (IOException e) { // It was closed with some of our bytes unread.
            assertThat(e).isInstanceOf(SocketException.class);
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
