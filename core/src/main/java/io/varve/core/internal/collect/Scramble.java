package io.varve.core.internal.collect;

/** Hashing of numbers, for what never leaves memory. */
public final class Scramble {
    private Scramble() {}

    /** Each bit of the result depends on all bits of the value. It is SplitMix64's last step, folded in half. */
    public static int toInt(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xbf58_476d_1ce4_e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d0_49bb_1331_11ebL;
        return Long.hashCode(mixed ^ (mixed >>> 31));
    }
}
