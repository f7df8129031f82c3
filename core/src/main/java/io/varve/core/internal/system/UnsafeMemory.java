package io.varve.core.internal.system;

import static io.varve.core.internal.bytes.UnsafeAccess.ARRAY_BASE;
import static io.varve.core.internal.bytes.UnsafeAccess.UNSAFE;

import io.varve.core.internal.bytes.NotInlined;
import java.util.Objects;

/** Native memory before JDK 22. */
final class UnsafeMemory extends NativeMemory {
    /** Up to here, a loop over words beats the JVM's copy, which first branches on how its arguments are aligned. */
    private static final int SHORT_COPY_BYTES = 128;

    private final boolean isOwner;
    private long address;
    private int capacity;

    private UnsafeMemory(long address, int capacity, boolean isOwner) {
        this.address = address;
        this.capacity = capacity;
        this.isOwner = isOwner;
    }

    static NativeMemory allocateAlone(int bytes) {
        return new UnsafeMemory(UNSAFE.allocateMemory(bytes), bytes, true);
    }

    @Override
    public void free() {
        long freed = address;
        capacity = 0;
        address = 0;
        if (isOwner) {
            UNSAFE.freeMemory(freed);
        }
    }

    @Override
    public NativeMemory handOver() {
        var next = new UnsafeMemory(address, capacity, isOwner);
        capacity = 0;
        address = 0;
        return next;
    }

    @Override
    NativeMemory slice(int offset, int length) {
        return new UnsafeMemory(checkedStart(offset, length), length, false);
    }

    @Override
    public int capacity() {
        return capacity;
    }

    @Override
    public int getInt(int offset) {
        return UNSAFE.getInt(at(offset, Integer.BYTES));
    }

    @Override
    public void putInt(int offset, int value) {
        UNSAFE.putInt(at(offset, Integer.BYTES), value);
    }

    @Override
    public long getLong(int offset) {
        return UNSAFE.getLong(at(offset, Long.BYTES));
    }

    @Override
    public void putLong(int offset, long value) {
        UNSAFE.putLong(at(offset, Long.BYTES), value);
    }

    @Override
    public int getIntVolatile(int offset) {
        return UNSAFE.getIntVolatile(null, at(offset, Integer.BYTES));
    }

    @Override
    public void putIntOrdered(int offset, int value) {
        UNSAFE.putOrderedInt(null, at(offset, Integer.BYTES), value);
    }

    @Override
    public long getLongVolatile(int offset) {
        return UNSAFE.getLongVolatile(null, at(offset, Long.BYTES));
    }

    @Override
    public void putLongOrdered(int offset, long value) {
        UNSAFE.putOrderedLong(null, at(offset, Long.BYTES), value);
    }

    @Override
    @NotInlined
    public void getBytes(int offset, byte[] target, int targetOffset, int length) {
        long from = checkedStart(offset, length);
        long to = checkedStart(target, targetOffset, length);
        if (length < Long.BYTES || length > SHORT_COPY_BYTES) {
            UNSAFE.copyMemory(null, from, target, to, length);
            return;
        }
        int last = length - Long.BYTES;
        for (int done = -Long.BYTES; done != last; ) {
            done = Math.min(done + Long.BYTES, last);
            UNSAFE.putLong(target, to + done, UNSAFE.getLong(from + done));
        }
    }

    @Override
    @NotInlined
    public void putBytes(int offset, byte[] source, int sourceOffset, int length) {
        long from = checkedStart(source, sourceOffset, length);
        long to = checkedStart(offset, length);
        if (length < Long.BYTES || length > SHORT_COPY_BYTES) {
            UNSAFE.copyMemory(source, from, null, to, length);
            return;
        }
        int last = length - Long.BYTES;
        for (int done = -Long.BYTES; done != last; ) {
            done = Math.min(done + Long.BYTES, last);
            UNSAFE.putLong(to + done, UNSAFE.getLong(source, from + done));
        }
    }

    @Override
    public void zero(int offset, int length) {
        UNSAFE.setMemory(checkedStart(offset, length), length, (byte) 0);
    }

    private long at(int offset, int width) {
        return address + Objects.checkIndex(offset, capacity - width + 1);
    }

    private long checkedStart(int offset, int length) {
        return address + Objects.checkFromIndexSize(offset, length, capacity);
    }

    private static long checkedStart(byte[] array, int offset, int length) {
        return ARRAY_BASE + Objects.checkFromIndexSize(offset, length, array.length);
    }
}
