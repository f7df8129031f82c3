package io.varve.core.internal.system;

import static java.lang.invoke.MethodType.methodType;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;

/**
 * A shared {@code java.lang.foreign.Arena}, called through handles so that JDK 17 can compile it. Its memory is handed out
 * as byte buffers, so no read or write needs a handle. {@code -Xmx} does not cap it, and no restricted method is called.
 *
 * <p>Closing one briefly stops each thread of the JVM. So memory that is freed together should share one, and what is
 * needed again soon should be kept.
 */
final class ForeignArena {
    private static final MethodHandle OF_SHARED;
    private static final MethodHandle ALLOCATE;
    private static final MethodHandle MAP;
    private static final MethodHandle AS_BYTE_BUFFER;

    static {
        try {
            Class<?> arena = Class.forName("java.lang.foreign.Arena");
            Class<?> segment = Class.forName("java.lang.foreign.MemorySegment");
            MethodHandles.Lookup lookup = MethodHandles.publicLookup();
            OF_SHARED = lookup.findStatic(arena, "ofShared", methodType(arena));
            ALLOCATE = lookup.findVirtual(arena, "allocate", methodType(segment, long.class, long.class));
            MAP = lookup.findVirtual(
                    FileChannel.class, "map", methodType(segment, MapMode.class, long.class, long.class, arena));
            AS_BYTE_BUFFER = lookup.findVirtual(segment, "asByteBuffer", methodType(ByteBuffer.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JVM has no java.lang.foreign", e);
        }
    }

    private final AutoCloseable arena;

    ForeignArena() {
        try {
            arena = (AutoCloseable) OF_SHARED.invoke();
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** Zeroed, and aligned to 8 bytes. */
    ByteBuffer allocate(int bytes) {
        try {
            return (ByteBuffer) AS_BYTE_BUFFER.invoke(ALLOCATE.invoke(arena, (long) bytes, (long) Long.BYTES));
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    MappedByteBuffer map(FileChannel channel, MapMode mode, long position, long bytes) throws IOException {
        try {
            return (MappedByteBuffer) AS_BYTE_BUFFER.invoke(MAP.invoke(channel, mode, position, bytes, arena));
        } catch (IOException e) {
            throw e;
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** Frees and unmaps all that it has handed out. Call it once. */
    void close() {
        try {
            arena.close();
        } catch (Exception e) {
            throw unchecked(e);
        }
    }

    private static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(failure);
    }
}
