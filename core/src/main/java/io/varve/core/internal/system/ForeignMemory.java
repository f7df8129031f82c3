package io.varve.core.internal.system;

import io.varve.core.internal.bytes.NotInlined;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Native memory from JDK 22 on. */
final class ForeignMemory extends NativeMemory {
    private static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final byte[] ZEROS = new byte[4096];
    private static final ByteBuffer FREED = ByteBuffer.allocateDirect(0);

    private ByteBuffer buffer;
    /** Null if the memory is not this handle's to give back. */
    private @Nullable ForeignArena arena;

    private ForeignMemory(ByteBuffer buffer, @Nullable ForeignArena arena) {
        this.buffer = buffer.order(ByteOrder.nativeOrder());
        this.arena = arena;
    }

    static NativeMemory allocateAlone(int bytes) {
        var arena = new ForeignArena();
        return new ForeignMemory(arena.allocate(bytes), arena);
    }

    /** The memory goes when the arena is closed. */
    static NativeMemory allocateIn(ForeignArena arena, int bytes) {
        return new ForeignMemory(arena.allocate(bytes), null);
    }

    @Override
    public void free() {
        ForeignArena owned = arena;
        letGo();
        if (owned != null) {
            owned.close();
        }
    }

    @Override
    public NativeMemory handOver() {
        var next = new ForeignMemory(buffer, arena);
        letGo();
        return next;
    }

    @Override
    NativeMemory slice(int offset, int length) {
        return new ForeignMemory(buffer.slice(offset, length), null);
    }

    @Override
    public int capacity() {
        return buffer.capacity();
    }

    @Override
    public int getInt(int offset) {
        return buffer.getInt(offset);
    }

    @Override
    public void putInt(int offset, int value) {
        buffer.putInt(offset, value);
    }

    @Override
    public long getLong(int offset) {
        return buffer.getLong(offset);
    }

    @Override
    public void putLong(int offset, long value) {
        buffer.putLong(offset, value);
    }

    @Override
    public int getIntVolatile(int offset) {
        return (int) INTS.getVolatile(buffer, offset);
    }

    @Override
    public void putIntOrdered(int offset, int value) {
        INTS.setRelease(buffer, offset, value);
    }

    @Override
    public long getLongVolatile(int offset) {
        return (long) LONGS.getVolatile(buffer, offset);
    }

    @Override
    public void putLongOrdered(int offset, long value) {
        LONGS.setRelease(buffer, offset, value);
    }

    @Override
    @NotInlined
    public void getBytes(int offset, byte[] target, int targetOffset, int length) {
        buffer.get(offset, target, targetOffset, length);
    }

    @Override
    @NotInlined
    public void putBytes(int offset, byte[] source, int sourceOffset, int length) {
        buffer.put(offset, source, sourceOffset, length);
    }

    @Override
    public void zero(int offset, int length) {
        Objects.checkFromIndexSize(offset, length, capacity());
        for (int done = 0, count; done < length; done += count) {
            count = Math.min(ZEROS.length, length - done);
            putBytes(offset + done, ZEROS, 0, count);
        }
    }

    private void letGo() {
        buffer = FREED;
        arena = null;
    }
}
