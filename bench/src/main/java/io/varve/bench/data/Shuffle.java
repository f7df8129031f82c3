package io.varve.bench.data;

/** The numbers below a size in a scattered order, each once, without a table in memory. Immutable. */
public final class Shuffle {
    private final long size;
    private final long salt;
    private final long mask;
    private final int shift;

    public Shuffle(long size, long seed) {
        int bits = Math.max(2, Long.SIZE - Long.numberOfLeadingZeros(size - 1));
        this.size = size;
        salt = Bits.mix(seed);
        mask = (1L << bits) - 1;
        shift = bits / 2;
    }

    /** The index must be below the size. */
    public long at(long index) {
        // Each round permutes the numbers up to the mask, so repeating them leads back below the size.
        long number = index;
        do {
            for (int round = 0; round < 3; round++) {
                number = (number * 0x9E3779B97F4A7C15L + salt) & mask;
                number ^= number >>> shift;
            }
        } while (number >= size);
        return number;
    }
}
