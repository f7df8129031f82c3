package io.varve.server.internal.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/** A compressed body: its plain length in four bytes, and one LZ4 block. */
final class Lz4 {
    /** No block stands for more than this many times its size. */
    private static final long BEST_RATIO = 255;

    private static final LZ4Compressor COMPRESSOR = LZ4Factory.fastestInstance().fastCompressor();
    /** In plain Java, since it is given whatever a client sends. */
    private static final LZ4SafeDecompressor DECOMPRESSOR =
            LZ4Factory.safeInstance().safeDecompressor();

    private Lz4() {}

    /** Compresses what follows the header, and leaves as much room before the result. */
    static ByteBuf compress(ByteBuf plain, int header) {
        int length = plain.writerIndex() - header;
        int start = header + Integer.BYTES;
        byte[] packed = new byte[start + COMPRESSOR.maxCompressedLength(length)];
        int size = COMPRESSOR.compress(plain.array(), plain.arrayOffset() + header, length, packed, start);
        return Unpooled.wrappedBuffer(packed).setInt(header, length).writerIndex(start + size);
    }

    /** As the body claims. Negative if it cannot be so. */
    static int plainLength(byte[] packed) {
        int size = packed.length - Integer.BYTES;
        int length = size < 0 ? -1 : ByteBuffer.wrap(packed).getInt();
        return length > size * BEST_RATIO ? -1 : length;
    }

    static byte[] decompress(byte[] packed, int limit) {
        int size = packed.length - Integer.BYTES;
        int length = plainLength(packed);
        if (length < 0) {
            throw damaged();
        } else if (length > limit) {
            throw Refusal.tooLarge(length, limit);
        }
        byte[] plain = new byte[length];
        try {
            if (length > 0 && DECOMPRESSOR.decompress(packed, Integer.BYTES, size, plain, 0) != length) {
                throw damaged();
            }
        } catch (LZ4Exception | IndexOutOfBoundsException e) {
            throw damaged();
        }
        return plain;
    }

    private static Refusal damaged() {
        return Refusal.protocol("the frame is not valid LZ4");
    }
}
