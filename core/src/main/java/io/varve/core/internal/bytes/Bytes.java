package io.varve.core.internal.bytes;

import static io.varve.core.internal.bytes.Jdk.HAS_FOREIGN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Operations on byte arrays. Numbers are little-endian unless named otherwise; order is unsigned. */
public final class Bytes {
    public static final byte[] EMPTY = {};

    /** The room that {@link ByteWriter#putFew} needs on both sides to be quick. */
    public static final int FEW = 4 * Long.BYTES;

    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

    /** These are slow until they are compiled, and slow to compile. So they serve only where {@code Unsafe} may not. */
    private static final class Views {
        static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
        static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    }

    private Bytes() {}

    public static int getInt(byte[] bytes, int offset) {
        return HAS_FOREIGN ? (int) Views.INTS.get(bytes, offset) : UnsafeAccess.getInt(bytes, offset);
    }

    public static void putInt(byte[] bytes, int offset, int value) {
        if (HAS_FOREIGN) {
            Views.INTS.set(bytes, offset, value);
        } else {
            UnsafeAccess.putInt(bytes, offset, value);
        }
    }

    public static long getLong(byte[] bytes, int offset) {
        return HAS_FOREIGN ? (long) Views.LONGS.get(bytes, offset) : UnsafeAccess.getLong(bytes, offset);
    }

    public static void putLong(byte[] bytes, int offset, long value) {
        if (HAS_FOREIGN) {
            Views.LONGS.set(bytes, offset, value);
        } else {
            UnsafeAccess.putLong(bytes, offset, value);
        }
    }

    /** Copies {@link #FEW} bytes. The two stretches must not overlap. */
    static void copyFew(byte[] source, int from, byte[] target, int to) {
        if (HAS_FOREIGN) {
            System.arraycopy(source, from, target, to, FEW);
        } else {
            UnsafeAccess.copyFew(source, from, target, to);
        }
    }

    public static int compare(byte[] a, int aLength, byte[] b, int bLength) {
        return compare(a, 0, aLength, b, 0, bLength);
    }

    public static int compare(byte[] a, int aOffset, int aLength, byte[] b, int bLength) {
        return compare(a, aOffset, aLength, b, 0, bLength);
    }

    public static int compare(byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
        int shared = sharedLength(a, aOffset, aLength, b, bOffset, bLength);
        return shared < Math.min(aLength, bLength)
                ? Byte.compareUnsigned(a[aOffset + shared], b[bOffset + shared])
                : aLength - bLength;
    }

    public static boolean equal(byte[] a, int aLength, byte[] b, int bLength) {
        if (aLength != bLength || aLength < Long.BYTES) {
            return aLength == bLength && sharedLength(a, 0, aLength, b, 0, bLength) == aLength;
        }
        // Sorted neighbours differ towards their ends.
        int last = aLength - Long.BYTES;
        return getLong(a, last) == getLong(b, last) && sharedLength(a, 0, aLength, b, 0, bLength) == aLength;
    }

    /** The length of the prefix that two stretches of bytes share. */
    @NotInlined
    public static int sharedLength(byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
        int length = Math.min(aLength, bLength);
        if (length < Long.BYTES) {
            int shared = 0;
            while (shared < length && a[aOffset + shared] == b[bOffset + shared]) {
                shared++;
            }
            return shared;
        }
        int last = length - Long.BYTES;
        for (int at = 0; ; at = Math.min(at + Long.BYTES, last)) {
            long difference = getLong(a, aOffset + at) ^ getLong(b, bOffset + at);
            if (difference != 0 || at == last) {
                return at + Long.numberOfTrailingZeros(difference) / Byte.SIZE;
            }
        }
    }

    /** The least key above this one. */
    public static byte[] justAbove(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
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
        return XxHash64.hash(bytes, offset, length);
    }

    public static int crc32c(byte[] bytes, int offset, int length) {
        var crc = new CRC32C();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }

    /** Turns the machine's order into little-endian, or back. */
    public static long littleEndian(long value) {
        return LITTLE_ENDIAN ? value : Long.reverseBytes(value);
    }
}
