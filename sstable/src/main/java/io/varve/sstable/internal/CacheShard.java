package io.varve.sstable.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.varve.core.internal.bytes.NotInlined;
import io.varve.core.internal.system.MemoryGroup;
import io.varve.core.internal.system.NativeMemory;
import io.varve.error.StorageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A part of the {@link BlockCache}, under one lock. Records are appended to a ring of segments and overwritten in turn;
 * one that is still wanted comes back after two misses.
 *
 * <pre>
 * record = length:4, bytes             within one segment
 * bucket = 4 x (hash:8, address:8)     the oldest record gives way when it is full
 * </pre>
 *
 * An address counts all bytes ever appended, so it shows by itself whether its record has been overwritten.
 */
final class CacheShard {
    private static final int SLOT_BYTES = 16;
    private static final int BUCKET_BYTES = 4 * SLOT_BYTES;
    /** Two slots for each row of a kilobyte. */
    private static final int RING_BYTES_PER_BUCKET = 2048;
    /** Misses are remembered for an eighth as many blocks as fit, so random reads of far more are seldom admitted. */
    private static final int RING_BYTES_PER_MISS = 16 << 10;

    /** While the ring has room, a record displaces none, so misses are remembered this many times as long. */
    private static final int PATIENCE_WITH_ROOM = 16;

    private static final int MIN_MISSES = 64;
    private static final int MAX_MISSES = 4096;
    private static final int MAX_SEGMENT_BYTES = 128 << 10;
    /** Keeps the index below 2 GiB. */
    private static final long MAX_CAPACITY_BYTES = 32L << 30;

    /** In place of an address. It is older than any. */
    private static final long REMOVED = Long.MIN_VALUE;

    private final int segmentBytes;
    private final long ringBytes;
    private final int missSlots;
    private final int roomySlots;

    @GuardedBy("this")
    private final List<NativeMemory> segments = new ArrayList<>();

    @GuardedBy("this")
    private final MemoryGroup ring = new MemoryGroup();
    /** The hashes of recent misses, one to a slot. */
    @GuardedBy("this")
    private @Nullable NativeMemory misses;

    @GuardedBy("this")
    private @Nullable NativeMemory index;
    /** The address of the next record. */
    @GuardedBy("this")
    private long head;

    @GuardedBy("this")
    private boolean closed;

    CacheShard(long capacityBytes) {
        long capacity = Math.min(capacityBytes, MAX_CAPACITY_BYTES);
        missSlots = (int) Math.max(MIN_MISSES, Math.min(MAX_MISSES, capacity / RING_BYTES_PER_MISS));
        roomySlots = (int) Math.max(missSlots, capacity / RING_BYTES_PER_MISS * PATIENCE_WITH_ROOM);
        long indexBytes = capacity / RING_BYTES_PER_BUCKET * BUCKET_BYTES;
        long room = capacity - indexBytes - (long) roomySlots * Integer.BYTES;
        long segmentCount = Math.max(4, (room - 1) / MAX_SEGMENT_BYTES + 1);
        segmentBytes = (int) (room / segmentCount);
        ringBytes = segmentCount * segmentBytes;
    }

    synchronized long allocatedBytes() {
        return (long) segments.size() * segmentBytes
                + tables().mapToLong(NativeMemory::capacity).sum();
    }

    synchronized BlockCache.Outcome get(long hash, boolean wanted, BlockCache.Target target) {
        int slot = slotOf(hash);
        if (slot < 0) {
            return wanted ? miss(hash) : BlockCache.Outcome.MISS;
        }
        long address = addressIn(slot);
        NativeMemory segment = segments.get(segmentOf(address));
        int offset = (int) (address % segmentBytes);
        int length = segment.getInt(offset);
        segment.getBytes(offset + Integer.BYTES, target.reserve(length), 0, length);
        return BlockCache.Outcome.HIT;
    }

    synchronized BlockCache.Outcome miss(long hash) {
        return !closed && missedLately(hash) ? BlockCache.Outcome.REPEATED_MISS : BlockCache.Outcome.MISS;
    }

    /** False if it changed nothing. */
    @NotInlined
    synchronized boolean put(long hash, byte[] source, int sourceOffset, int length, BooleanSupplier condition) {
        int size = Integer.BYTES + length;
        if (closed || size > segmentBytes / 2 || !condition.getAsBoolean()) {
            return false;
        }
        int slot = slotOf(hash);
        boolean inPlace = slot >= 0 && lengthAt(addressIn(slot)) >= length;
        long room = segmentBytes - head % segmentBytes;
        long address = inPlace ? addressIn(slot) : size <= room ? head : head + room;
        if (segmentOf(address) == segments.size() && !tryGrow()) {
            return false;
        }
        NativeMemory segment = segments.get(segmentOf(address));
        int offset = (int) (address % segmentBytes);
        segment.putInt(offset, length);
        segment.putBytes(offset + Integer.BYTES, source, sourceOffset, length);
        if (!inPlace) {
            head = address + size;
            insert(Objects.requireNonNull(index), hash, address);
        }
        return true;
    }

    synchronized void remove(long hash) {
        int slot = slotOf(hash);
        if (slot >= 0) {
            Objects.requireNonNull(index).putLong(slot + Long.BYTES, REMOVED);
        }
        if (misses != null) {
            missedLately(hash);
        }
    }

    synchronized void close() {
        closed = true;
        ring.free();
        tables().forEach(NativeMemory::free);
        segments.clear();
        index = null;
        misses = null;
    }

    /** The slot of an intact record, or -1. */
    @GuardedBy("this")
    private int slotOf(long hash) {
        if (index != null) {
            int bucket = bucketOf(index, hash);
            for (int slot = bucket; slot < bucket + BUCKET_BYTES; slot += SLOT_BYTES) {
                if (index.getLong(slot) == hash) {
                    return addressIn(slot) >= head - ringBytes ? slot : -1;
                }
            }
        }
        return -1;
    }

    @GuardedBy("this")
    private long addressIn(int slot) {
        return Objects.requireNonNull(index).getLong(slot + Long.BYTES);
    }

    @GuardedBy("this")
    private int lengthAt(long address) {
        return segments.get(segmentOf(address)).getInt((int) (address % segmentBytes));
    }

    /** A cache that cannot get memory must not fail the read or the commit that it serves. */
    @GuardedBy("this")
    private boolean tryGrow() {
        try {
            growIndex();
            segments.add(ring.allocate(segmentBytes));
            return true;
        } catch (StorageException e) {
            return false;
        }
    }

    @GuardedBy("this")
    private boolean missedLately(long hash) {
        if (misses == null) {
            misses = allocateZeroed(roomySlots * Integer.BYTES);
        }
        int slot = Mixing.scale(hash, head < ringBytes ? roomySlots : missSlots) * Integer.BYTES;
        boolean repeated = misses.getInt(slot) == (int) hash;
        misses.putInt(slot, (int) hash);
        return repeated;
    }

    /** Makes the index fit for one more segment. It doubles, and has its full size once the ring is half allocated. */
    @GuardedBy("this")
    private void growIndex() {
        long covered = ringBytes;
        while (covered / 2 >= (segments.size() + 1L) * segmentBytes) {
            covered /= 2;
        }
        int bytes = (int) Math.max(1, covered / RING_BYTES_PER_BUCKET) * BUCKET_BYTES;
        NativeMemory old = index;
        if (old != null && old.capacity() == bytes) {
            return;
        }
        index = allocateZeroed(bytes);
        if (old != null) {
            for (int slot = 0; slot < old.capacity(); slot += SLOT_BYTES) {
                if (old.getLong(slot) != 0) {
                    insert(index, old.getLong(slot), old.getLong(slot + Long.BYTES));
                }
            }
            old.free();
        }
    }

    private static void insert(NativeMemory table, long hash, long address) {
        int bucket = bucketOf(table, hash);
        int victim = bucket;
        for (int slot = bucket; slot < bucket + BUCKET_BYTES; slot += SLOT_BYTES) {
            if (table.getLong(slot) == 0 || table.getLong(slot) == hash) { // So no hash is there twice.
                victim = slot;
                break;
            }
            victim = table.getLong(slot + Long.BYTES) < table.getLong(victim + Long.BYTES) ? slot : victim;
        }
        table.putLong(victim, hash);
        table.putLong(victim + Long.BYTES, address);
    }

    private static int bucketOf(NativeMemory table, long hash) {
        return Mixing.scale(hash, table.capacity() / BUCKET_BYTES) * BUCKET_BYTES;
    }

    private int segmentOf(long address) {
        return (int) (address % ringBytes / segmentBytes);
    }

    @GuardedBy("this")
    private Stream<NativeMemory> tables() {
        return Stream.of(index, misses).filter(Objects::nonNull);
    }

    private static NativeMemory allocateZeroed(int bytes) {
        NativeMemory buffer = NativeMemory.allocate(bytes);
        buffer.zero(0, bytes);
        return buffer;
    }
}
