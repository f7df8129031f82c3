package io.varve.core.internal.bytes;

import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** The JVM's unchecked access to memory. Agrona 1 hands it out too, but an application may well bring Agrona 2. */
public final class RawAccess {
    /** Whoever uses it checks the bounds first. */
    public static final Unsafe UNSAFE = find();

    private RawAccess() {}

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
