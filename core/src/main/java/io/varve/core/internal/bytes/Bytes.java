package io.varve.core.internal.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32C;
import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;
import org.jspecify.annotations.Nullable;

/** Operations on byte arrays. Numbers are little-endian unless named otherwise; order is unsigned. */
public final class Bytes {
    public static final byte[] EMPTY = {};

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    // Keys are short, so a JNI call would cost more than the hash.
    private static final XXHash64 XXHASH = XXHashFactory.fastestJavaInstance().hash64();

    private Bytes() {}

    public static int getInt(byte[] bytes, int offset) {
        return (int) INT.get(bytes, offset);
    }

    public static void putInt(byte[] bytes, int offset, int value) {
        INT.set(bytes, offset, value);
    }

    public static long getLong(byte[] bytes, int offset) {
        return (long) LONG.get(bytes, offset);
    }

    public static void putLong(byte[] bytes, int offset, long value) {
        LONG.set(bytes, offset, value);
    }

    public static int compare(byte[] a, int aLength, byte[] b, int bLength) {
        return Arrays.compareUnsigned(a, 0, aLength, b, 0, bLength);
    }

    public static boolean equal(byte[] a, int aLength, byte[] b, int bLength) {
        return Arrays.equals(a, 0, aLength, b, 0, bLength);
    }

    /** The length of the prefix that two stretches of bytes share. */
    public static int sharedLength(byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
        int mismatch = Arrays.mismatch(a, aOffset, aOffset + aLength, b, bOffset, bOffset + bLength);
        return mismatch < 0 ? aLength : mismatch;
    }

    /** The least key above all that start with the prefix, or null if there is none. */
    public static byte @Nullable [] successor(byte[] prefix, int length) {
        for (int last = length - 1; last >= 0; last--) {
            if (prefix[last] != (byte) 0xff) {
                byte[] successor = Arrays.copyOf(prefix, last + 1);
                successor[last]++;
                return successor;
            }
        }
        return null;
    }

    /** XXH64 with seed 0. Bloom filters store it, so it is part of the file format. */
    public static long hash(byte[] bytes, int offset, int length) {
        return XXHASH.hash(bytes, offset, length, 0);
    }

    public static int crc32c(byte[] bytes, int offset, int length) {
        var crc = new CRC32C();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }
}
