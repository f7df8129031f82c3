package io.varve.core.internal.bytes;

import java.util.Objects;

/** XXH64 with seed 0. lz4-java's own needs {@code Unsafe} or a native call, or else reads a byte at a time. */
final class XxHash64 {
    private static final long PRIME_1 = 0x9e37_79b1_85eb_ca87L;
    private static final long PRIME_2 = 0xc2b2_ae3d_27d4_eb4fL;
    private static final long PRIME_3 = 0x1656_67b1_9e37_79f9L;
    private static final long PRIME_4 = 0x85eb_ca77_c2b2_ae63L;
    private static final long PRIME_5 = 0x27d4_eb2f_1656_67c5L;
    private static final int STRIPE_BYTES = 4 * Long.BYTES;

    private XxHash64() {}

    @NotInlined
    static long hash(byte[] bytes, int offset, int length) {
        int end = Objects.checkFromIndexSize(offset, length, bytes.length) + length;
        int at = end - length % STRIPE_BYTES;
        long hash = (at == offset ? PRIME_5 : hashStripes(bytes, offset, at)) + length;
        for (; end - at >= Long.BYTES; at += Long.BYTES) {
            hash = Long.rotateLeft(hash ^ round(0, Bytes.getLong(bytes, at)), 27) * PRIME_1 + PRIME_4;
        }
        if (end - at >= Integer.BYTES) {
            long word = Integer.toUnsignedLong(Bytes.getInt(bytes, at));
            hash = Long.rotateLeft(hash ^ (word * PRIME_1), 23) * PRIME_2 + PRIME_3;
            at += Integer.BYTES;
        }
        for (; at < end; at++) {
            hash = Long.rotateLeft(hash ^ (Byte.toUnsignedLong(bytes[at]) * PRIME_5), 11) * PRIME_1;
        }
        hash = (hash ^ (hash >>> 33)) * PRIME_2;
        hash = (hash ^ (hash >>> 29)) * PRIME_3;
        return hash ^ (hash >>> 32);
    }

    @SuppressWarnings("ConstantOverflow") // The sums of a hash are meant to wrap around.
    private static long hashStripes(byte[] bytes, int from, int to) {
        long a = PRIME_1 + PRIME_2;
        long b = PRIME_2;
        long c = 0;
        long d = -PRIME_1;
        for (int at = from; at < to; at += STRIPE_BYTES) {
            a = round(a, Bytes.getLong(bytes, at));
            b = round(b, Bytes.getLong(bytes, at + 8));
            c = round(c, Bytes.getLong(bytes, at + 16));
            d = round(d, Bytes.getLong(bytes, at + 24));
        }
        long hash = Long.rotateLeft(a, 1) + Long.rotateLeft(b, 7) + Long.rotateLeft(c, 12) + Long.rotateLeft(d, 18);
        return merge(merge(merge(merge(hash, a), b), c), d);
    }

    private static long round(long accumulator, long word) {
        return Long.rotateLeft(accumulator + word * PRIME_2, 31) * PRIME_1;
    }

    private static long merge(long hash, long accumulator) {
        return (hash ^ round(0, accumulator)) * PRIME_1 + PRIME_4;
    }
}
