package io.varve.sstable.internal;

import io.varve.core.internal.bytes.Bytes;

/** Integer hashing. Frames, pages and filters store its results, so it is part of the file format. */
final class Mixing {
    static final long MULTIPLIER = 0x9e37_79b9_7f4a_7c15L;

    private Mixing() {}

    /** A one-to-one scramble whose high bits depend on all bits of the value. */
    static long mix(long value) {
        long product = value * MULTIPLIER;
        return (product ^ (product >>> 32)) * MULTIPLIER;
    }

    /** Scales the high half of a hash to the range from 0 up to {@code bound}, without a division. */
    static int scale(long hash, int bound) {
        return (int) (((hash >>> 32) * bound) >>> 32);
    }

    /** A CRC32C that holds only at one position of a file. */
    static int checksumAt(long position, byte[] bytes, int length) {
        return Bytes.crc32c(bytes, 0, length) ^ (int) (mix(position) >>> 32);
    }
}
