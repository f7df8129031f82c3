package io.varve.core.internal.system;

import io.varve.core.internal.bytes.Jdk;
import io.varve.error.StorageException;

/**
 * Bounds-checked memory outside the heap, in the machine's byte order. {@code ByteBuffer.allocateDirect} will not do,
 * because {@code -Xmx} caps it unless a flag is set, and only a garbage collection frees it.
 *
 * <p>A JVM loads just one of the two kinds, so its JIT calls that one directly. For that, no method may declare either
 * kind as its result: verifying the caller would load it.
 */
public abstract sealed class NativeMemory permits ForeignMemory, UnsafeMemory {
    NativeMemory() {}

    /** New memory that is aligned to 8 bytes, and may not be zeroed. For many pieces, see {@link MemoryGroup}. */
    public static NativeMemory allocate(int bytes) {
        try {
            return Jdk.HAS_FOREIGN ? ForeignMemory.allocateAlone(bytes) : UnsafeMemory.allocateAlone(bytes);
        } catch (IllegalArgumentException | OutOfMemoryError e) {
            throw refusal(bytes, e);
        }
    }

    /** Rounds up to a multiple of 8. */
    public static int align(int bytes) {
        return (bytes + Long.BYTES - 1) & -Long.BYTES;
    }

    static StorageException refusal(int bytes, Throwable cause) {
        return new StorageException("cannot allocate " + bytes + " bytes of native memory", cause);
    }

    /** Afterwards, every access fails its bounds check. */
    public abstract void free();

    /** The same memory under a new handle. Afterwards, every access through this one fails its bounds check. */
    public abstract NativeMemory handOver();

    /** A handle on a part, which must be freed before the whole is. Freeing it gives no memory back. */
    abstract NativeMemory slice(int offset, int length);

    public abstract int capacity();

    public abstract int getInt(int offset);

    public abstract void putInt(int offset, int value);

    public abstract long getLong(int offset);

    public abstract void putLong(int offset, long value);

    /** The offset is aligned, as in the three methods that follow. */
    public abstract int getIntVolatile(int offset);

    public abstract void putIntOrdered(int offset, int value);

    public abstract long getLongVolatile(int offset);

    public abstract void putLongOrdered(int offset, long value);

    public abstract void getBytes(int offset, byte[] target, int targetOffset, int length);

    public abstract void putBytes(int offset, byte[] source, int sourceOffset, int length);

    public abstract void zero(int offset, int length);
}
