package io.varve.cql.internal.type;

import java.util.concurrent.ThreadLocalRandom;

/** UUIDs of version 1, whose high half holds a count of 100 ns since 1582 in three pieces. */
public final class TimeUuids {
    private static final long TICKS_PER_MILLI = 10_000;
    private static final long EPOCH_MILLIS = -12_219_292_800_000L;

    private TimeUuids() {}

    public static byte[] of(long high, long low) {
        return new Out().putNumber(high, 8).putNumber(low, 8).toArray();
    }

    /** One that no other has, given a time that no other call on this store gives. */
    public static byte[] unique(long micros) {
        // The variant's bits, and the multicast bit that marks a random node.
        long low = ThreadLocalRandom.current().nextLong() >>> 2 | Long.MIN_VALUE | 1L << 40;
        return at(micros * 10 - EPOCH_MILLIS * TICKS_PER_MILLI, low);
    }

    public static byte[] lowestIn(long millis) {
        return at((millis - EPOCH_MILLIS) * TICKS_PER_MILLI, 0x8080808080808080L);
    }

    public static byte[] highestIn(long millis) {
        return at((millis - EPOCH_MILLIS + 1) * TICKS_PER_MILLI - 1, 0x7f7f7f7f7f7f7f7fL);
    }

    public static long millis(byte[] uuid) {
        return (toSortable(Bytes.toLong(uuid, 0, 8)) & -1L >>> 4) / TICKS_PER_MILLI + EPOCH_MILLIS;
    }

    static int version(byte[] uuid) {
        return (uuid[6] & 0xff) >> 4;
    }

    /** The high half of any UUID with its version first, and then its time or its other bits. */
    static long toSortable(long high) {
        long version = high >>> 12 & 0xf;
        long rest = version == 1
                ? (high >>> 32) | (high >>> 16 & 0xffff) << 32 | (high & 0xfff) << 48
                : high >>> 16 << 12 | (high & 0xfff);
        return version << 60 | rest;
    }

    static long fromSortable(long sortable) {
        long version = sortable >>> 60;
        long rest = version == 1
                ? sortable << 32 | (sortable >>> 32 & 0xffff) << 16 | (sortable >>> 48 & 0xfff)
                : sortable >>> 12 << 16 | (sortable & 0xfff);
        return version << 12 | rest;
    }

    private static byte[] at(long ticks, long low) {
        return of(fromSortable(1L << 60 | (ticks & -1L >>> 4)), low);
    }
}
