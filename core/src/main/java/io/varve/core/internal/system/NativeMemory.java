package io.varve.core.internal.system;

import io.varve.error.StorageException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import org.agrona.concurrent.UnsafeBuffer;

/** Memory outside the heap. Direct byte buffers will not do, because {@code -Xmx} caps them unless a flag is set. */
public final class NativeMemory {
    private static final MethodHandle ALLOCATE = unsafe("allocateMemory", long.class);
    private static final MethodHandle FREE = unsafe("freeMemory", void.class);

    private NativeMemory() {}

    /** A bounds-checked buffer over new memory that is not zeroed, aligned to 8 bytes. */
    public static UnsafeBuffer allocate(int bytes) {
        try {
            return new UnsafeBuffer((long) ALLOCATE.invokeExact((long) bytes), bytes);
        } catch (Throwable e) {
            throw new StorageException("cannot allocate " + bytes + " bytes of native memory", e);
        }
    }

    /** Frees what {@link #allocate} returned, and empties the buffer so that a later use fails its bounds check. */
    public static void free(UnsafeBuffer buffer) {
        long address = buffer.addressOffset();
        buffer.wrap(0, 0);
        try {
            FREE.invokeExact(address);
        } catch (Throwable e) {
            throw new StorageException("cannot free native memory", e);
        }
    }

    /** Reached by reflection, since javac warns of the class by name and no option silences it. */
    private static MethodHandle unsafe(String method, Class<?> returnType) {
        try {
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            Field instance = unsafe.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            return MethodHandles.lookup()
                    .findVirtual(unsafe, method, MethodType.methodType(returnType, long.class))
                    .bindTo(instance.get(null));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JVM lacks sun.misc.Unsafe." + method, e);
        }
    }
}
