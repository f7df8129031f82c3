package io.varve.server.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.protocol.internal.PrimitiveCodec;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The notations of the protocol's specification, on which the native-protocol library builds its messages. Reading trusts
 * no length, and copies no value. What it allocates is on the heap, so dropping that leaks nothing.
 */
public final class Notation implements PrimitiveCodec<ByteBuf> {
    public static final Notation NOTATION = new Notation();

    private static final int NULL = -1;
    private static final int UNSET = -2;
    private static final int MAX_STRING_BYTES = 0xffff;
    private static final char REPLACEMENT = 0xFFFD;

    private Notation() {}

    @Override
    public ByteBuf allocate(int size) {
        return Unpooled.buffer(size);
    }

    @Override
    public void release(ByteBuf buffer) {
        buffer.release();
    }

    @Override
    public int sizeOf(ByteBuf buffer) {
        return buffer.readableBytes();
    }

    @Override
    public ByteBuf concat(ByteBuf left, ByteBuf right) {
        return Unpooled.wrappedBuffer(left, right);
    }

    @Override
    public void markReaderIndex(ByteBuf in) {
        in.markReaderIndex();
    }

    @Override
    public void resetReaderIndex(ByteBuf in) {
        in.resetReaderIndex();
    }

    @Override
    public void updateCrc(ByteBuf in, CRC32 crc) {
        crc.update(in.nioBuffer());
    }

    @Override
    public byte readByte(ByteBuf in) {
        return need(in, Byte.BYTES).readByte();
    }

    @Override
    public int readUnsignedShort(ByteBuf in) {
        return need(in, Short.BYTES).readUnsignedShort();
    }

    @Override
    public int readInt(ByteBuf in) {
        return need(in, Integer.BYTES).readInt();
    }

    @Override
    public int readInt(ByteBuf in, int offset) {
        return need(in, offset + Integer.BYTES).getInt(in.readerIndex() + offset);
    }

    @Override
    public long readLong(ByteBuf in) {
        return need(in, Long.BYTES).readLong();
    }

    @Override
    public InetAddress readInetAddr(ByteBuf in) {
        try {
            return InetAddress.getByAddress(ByteBufUtil.getBytes(take(in, readByte(in))));
        } catch (UnknownHostException e) {
            throw Refusal.protocol("an address has 4 or 16 bytes");
        }
    }

    /** Gives that very {@link ProtocolConstants#UNSET_VALUE} for a value that is not set. */
    @Override
    public @Nullable ByteBuffer readBytes(ByteBuf in) {
        int length = readInt(in);
        if (length == NULL || length == UNSET) {
            return length == NULL ? null : ProtocolConstants.UNSET_VALUE;
        }
        ByteBuffer bytes = need(in, length).nioBuffer(in.readerIndex(), length);
        in.skipBytes(length);
        return bytes;
    }

    @Override
    public byte[] readShortBytes(ByteBuf in) {
        return ByteBufUtil.getBytes(take(in, readUnsignedShort(in)));
    }

    @Override
    public String readString(ByteBuf in) {
        return text(take(in, readUnsignedShort(in)));
    }

    @Override
    public String readLongString(ByteBuf in) {
        return text(take(in, readInt(in)));
    }

    /** The library's own map takes quadratic time, and this is read before a client has logged in. */
    @Override
    public Map<String, String> readStringMap(ByteBuf in) {
        Map<String, String> map = new HashMap<>();
        for (int left = readUnsignedShort(in); left > 0; left--) {
            map.put(readString(in), readString(in));
        }
        return map;
    }

    @Override
    public ByteBuf readRetainedSlice(ByteBuf in, int length) {
        return take(in, length).retain();
    }

    @Override
    public void writeByte(byte value, ByteBuf out) {
        out.writeByte(value);
    }

    @Override
    public void writeUnsignedShort(int value, ByteBuf out) {
        out.writeShort(value);
    }

    @Override
    public void writeInt(int value, ByteBuf out) {
        out.writeInt(value);
    }

    @Override
    public void writeLong(long value, ByteBuf out) {
        out.writeLong(value);
    }

    @Override
    public void writeInetAddr(InetAddress address, ByteBuf out) {
        byte[] bytes = address.getAddress();
        out.writeByte(bytes.length).writeBytes(bytes);
    }

    /** Cuts what is too long for the notation between two characters. Only a message or a column's title can be. */
    @Override
    public void writeString(String text, ByteBuf out) {
        byte[] bytes = text.getBytes(UTF_8);
        int length = Math.min(bytes.length, MAX_STRING_BYTES);
        while (length < bytes.length && (bytes[length] & 0xc0) == 0x80) {
            length--;
        }
        out.writeShort(length).writeBytes(bytes, 0, length);
    }

    @Override
    public void writeLongString(String text, ByteBuf out) {
        writeBytes(text.getBytes(UTF_8), out);
    }

    @Override
    public void writeBytes(@Nullable ByteBuffer bytes, ByteBuf out) {
        if (bytes == null) {
            out.writeInt(NULL);
        } else {
            int start = bytes.position();
            out.writeInt(bytes.remaining()).writeBytes(bytes);
            bytes.position(start);
        }
    }

    @Override
    public void writeBytes(byte @Nullable [] bytes, ByteBuf out) {
        writeBytes(bytes == null ? null : ByteBuffer.wrap(bytes), out);
    }

    @Override
    public void writeShortBytes(byte[] bytes, ByteBuf out) {
        out.writeShort(bytes.length).writeBytes(bytes);
    }

    private static ByteBuf take(ByteBuf in, int length) {
        return need(in, length).readSlice(length);
    }

    private static ByteBuf need(ByteBuf in, int bytes) {
        if (bytes < 0) {
            throw Refusal.protocol("a length in the frame is negative");
        } else if (bytes > in.readableBytes()) {
            throw Refusal.protocol("the frame ends in the middle of its message");
        }
        return in;
    }

    /** The lenient decoder is the fast one, and leaves a mark where the strict one might object. */
    private static String text(ByteBuf bytes) {
        String text = bytes.toString(UTF_8);
        try {
            return text.indexOf(REPLACEMENT) < 0
                    ? text
                    : UTF_8.newDecoder().decode(bytes.nioBuffer()).toString();
        } catch (CharacterCodingException e) {
            throw Refusal.protocol("a string in the frame is not UTF-8");
        }
    }
}
