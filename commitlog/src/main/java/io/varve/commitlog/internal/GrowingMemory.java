package io.varve.commitlog.internal;

import io.varve.core.internal.system.MemoryGroup;
import io.varve.core.internal.system.NativeMemory;
import java.util.ArrayList;
import java.util.List;

/** Bytes outside the heap that take memory only as far as they are written. A gap reads as zeros. */
final class GrowingMemory {
    static final int PAGE_BYTES = 64 << 10;

    private final MemoryGroup memory = new MemoryGroup();
    private final List<NativeMemory> pages = new ArrayList<>();

    void put(int position, byte[] source, int offset, int length) {
        while ((long) pages.size() * PAGE_BYTES < position + length) {
            NativeMemory page = memory.allocate(PAGE_BYTES);
            page.zero(0, PAGE_BYTES);
            pages.add(page);
        }
        for (int done = 0, count; done < length; done += count) {
            int at = position + done;
            count = Math.min(length - done, PAGE_BYTES - at % PAGE_BYTES);
            pages.get(at / PAGE_BYTES).putBytes(at % PAGE_BYTES, source, offset + done, count);
        }
    }

    /** The bytes must not lie past all that has been put. */
    void get(int position, byte[] target, int offset, int length) {
        for (int done = 0, count; done < length; done += count) {
            int at = position + done;
            count = Math.min(length - done, PAGE_BYTES - at % PAGE_BYTES);
            pages.get(at / PAGE_BYTES).getBytes(at % PAGE_BYTES, target, offset + done, count);
        }
    }

    void free() {
        memory.free();
    }
}
