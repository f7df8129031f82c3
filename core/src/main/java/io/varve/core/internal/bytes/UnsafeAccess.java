package io.varve.core.internal.bytes;

import java.lang.reflect.Field;
import java.nio.ByteOrder;
import java.util.Objects;
import sun.misc.Unsafe;

/** The JVM's unchecked access to memory, for JDKs without {@link Jdk#HAS_FOREIGN the API} that replaces it. */
public final class UnsafeAccess {
    /** Whoever uses it checks the bounds first. */
    public static final Unsafe UNSAFE = find();

    public static final long ARRAY_BASE = UNSAFE.arrayBaseOffset(byte[].class);

    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

    private UnsafeAccess() {}

    static int getInt(byte[] bytes, int offset) {
        return littleEndian(UNSAFE.getInt(bytes, at(bytes, offset, Integer.BYTES)));
    }

    static void putInt(byte[] bytes, int offset, int value) {
        UNSAFE.putInt(bytes, at(bytes, offset, Integer.BYTES), littleEndian(value));
    }

    static long getLong(byte[] bytes, int offset) {
        return Bytes.littleEndian(UNSAFE.getLong(bytes, at(bytes, offset, Long.BYTES)));
    }

    static void putLong(byte[] bytes, int offset, long value) {
        UNSAFE.putLong(bytes, at(bytes, offset, Long.BYTES), Bytes.littleEndian(value));
    }

    static void copyFew(byte[] source, int from, byte[] target, int to) {
        long read = at(source, from, Bytes.FEW);
        long written = at(target, to, Bytes.FEW);
        UNSAFE.putLong(target, written, UNSAFE.getLong(source, read));
        UNSAFE.putLong(target, written + 8, UNSAFE.getLong(source, read + 8));
        UNSAFE.putLong(target, written + 16, UNSAFE.getLong(source, read + 16));
        UNSAFE.putLong(target, written + 24, UNSAFE.getLong(source, read + 24));
    }

    private static int littleEndian(int value) {
        return LITTLE_ENDIAN ? value : Integer.reverseBytes(value);
    }

    private static long at(byte[] bytes, int offset, int width) {
        return ARRAY_BASE + Objects.checkIndex(offset, bytes.length - width + 1);
    }

    private static Unsafe find() {
        try {
            Field instance = Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            return (Unsafe) instance.get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JVM has no sun.misc.Unsafe", e);
        }
    }
}
