package io.varve.bench.data;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Big-endian longs in arrays, and a hash. */
public final class Bits {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private Bits() {}

    public static long getLong(byte[] bytes, int offset) {
        return (long) LONGS.get(bytes, offset);
    }

    public static void putLong(byte[] bytes, int offset, long value) {
        LONGS.set(bytes, offset, value);
    }

    /** SplitMix64, which is one-to-one. */
    public static long mix(long value) {
        long bits = value + 0x9E3779B97F4A7C15L;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }

    /** Fills the first {@code length} bytes, at least 8, with incompressible ones that depend only on the seed. */
    public static byte[] noise(long seed, byte[] bytes, int length) {
        long start = mix(seed);
        for (int offset = 0; offset < length; offset += Long.BYTES) {
            putLong(bytes, Math.min(offset, length - Long.BYTES), mix(start + offset));
        }
        return bytes;
    }
}
