package io.varve.engine.internal.type;

import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.bytes.Bytes;

/**
 * Cassandra's Murmur3 token: the first word of MurmurHash3 x64-128 with seed 0. No library gives it, because Cassandra
 * sign-extends the bytes of the last, partial block.
 */
public final class Tokens {
    private static final long C1 = 0x87c37b91114253d5L;
    private static final long C2 = 0x4cf5ad432745937fL;

    private Tokens() {}

    /** The token of a serialized row key. A tuple is hashed as Cassandra frames a composite partition key. */
    public static long of(Encoding type, byte[] serialized, int length, ByteWriter scratch) {
        if (!((type instanceof Descending descending ? descending.ascending() : type) instanceof Composite)) {
            return of(serialized, length);
        }
        scratch.clear();
        for (int at = 0, partLength; at < length; at += Integer.BYTES + partLength) {
            partLength = Composite.partLength(serialized, at);
            scratch.putByte(partLength >> 8).putByte(partLength);
            scratch.put(serialized, at + Integer.BYTES, partLength).putByte(0);
        }
        return of(scratch.array(), scratch.length());
    }

    public static long of(byte[] key, int length) {
        if (length == 0) {
            return Long.MIN_VALUE;
        }
        long h1 = 0;
        long h2 = 0;
        int tail = length & ~15;
        for (int at = 0; at < tail; at += 16) {
            h1 = (Long.rotateLeft(h1 ^ scrambleFirst(Bytes.getLong(key, at)), 27) + h2) * 5 + 0x52dce729;
            h2 = (Long.rotateLeft(h2 ^ scrambleSecond(Bytes.getLong(key, at + 8)), 31) + h1) * 5 + 0x38495ab5;
        }
        h1 ^= scrambleFirst(signExtended(key, tail, Math.min(tail + 8, length))) ^ length;
        h2 ^= scrambleSecond(signExtended(key, tail + 8, length)) ^ length;
        h1 += h2;
        h2 += h1;
        long hash = avalanche(h1) + avalanche(h2);
        return hash == Long.MIN_VALUE ? Long.MAX_VALUE : hash;
    }

    private static long signExtended(byte[] key, int from, int to) {
        long word = 0;
        for (int at = from; at < to; at++) {
            word ^= (long) key[at] << (8 * (at - from));
        }
        return word;
    }

    private static long scrambleFirst(long word) {
        return Long.rotateLeft(word * C1, 31) * C2;
    }

    private static long scrambleSecond(long word) {
        return Long.rotateLeft(word * C2, 33) * C1;
    }

    private static long avalanche(long hash) {
        long mixed = (hash ^ (hash >>> 33)) * 0xff51afd7ed558ccdL;
        mixed = (mixed ^ (mixed >>> 33)) * 0xc4ceb9fe1a85ec53L;
        return mixed ^ (mixed >>> 33);
    }
}
