package io.varve.server.internal.wire;

import com.datastax.oss.protocol.internal.Compressor;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/** One LZ4 block. In a frame of version 4 its plain length comes first, and a segment has that in its header. */
final class Lz4 implements Compressor<ByteBuf> {
    static final Lz4 CODEC = new Lz4();
    static final int LEAST_COMPRESSED_BYTES = 512;
    /** No block stands for more than this many times its size. */
    private static final long BEST_RATIO = 255;

    private static final LZ4Compressor COMPRESSOR = LZ4Factory.fastestInstance().fastCompressor();
    /** In plain Java, since it is given whatever a client sends. */
    private static final LZ4SafeDecompressor DECOMPRESSOR =
            LZ4Factory.safeInstance().safeDecompressor();

    private Lz4() {}

    /** As the body of a frame claims. Negative if it cannot be so. */
    static int plainLength(ByteBuf packed) {
        int size = packed.readableBytes() - Integer.BYTES;
        int length = size < 0 ? -1 : packed.getInt(packed.readerIndex());
        return length > size * BEST_RATIO ? -1 : length;
    }

    @Override
    public String algorithm() {
        return "lz4";
    }

    @Override
    public ByteBuf compress(ByteBuf plain) {
        return compress(plain, Integer.BYTES).setInt(0, plain.readableBytes());
    }

    /** A result that is no smaller tells the library to send the segment as it is. */
    @Override
    public ByteBuf compressWithoutLength(ByteBuf plain) {
        return plain.readableBytes() < LEAST_COMPRESSED_BYTES ? plain.retainedSlice() : compress(plain, 0);
    }

    @Override
    public ByteBuf decompress(ByteBuf packed) {
        int length = plainLength(packed);
        if (length < 0) {
            throw damaged();
        }
        return decompressWithoutLength(packed.skipBytes(Integer.BYTES), length);
    }

    @Override
    public ByteBuf decompressWithoutLength(ByteBuf packed, int length) {
        byte[] plain = new byte[length];
        ByteBuf block = packed.hasArray() ? packed : Unpooled.copiedBuffer(packed);
        int start = block.arrayOffset() + block.readerIndex();
        try {
            if (length > 0
                    && DECOMPRESSOR.decompress(block.array(), start, block.readableBytes(), plain, 0) != length) {
                throw damaged();
            }
        } catch (LZ4Exception | IndexOutOfBoundsException e) {
            throw damaged();
        }
        return Unpooled.wrappedBuffer(plain);
    }

    /** Leaves some room before the block. The plain bytes must be on the heap. */
    private static ByteBuf compress(ByteBuf plain, int start) {
        int length = plain.readableBytes();
        byte[] packed = new byte[start + COMPRESSOR.maxCompressedLength(length)];
        int size = COMPRESSOR.compress(plain.array(), plain.arrayOffset() + plain.readerIndex(), length, packed, start);
        return Unpooled.wrappedBuffer(packed).writerIndex(start + size);
    }

    private static Refusal damaged() {
        return Refusal.protocol("the compressed bytes are not valid LZ4");
    }
}
