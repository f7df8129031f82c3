package io.varve.bench.data;

import java.util.Locale;

/** Turns a number into a 16-byte row key. Different numbers give different keys. */
public enum Keys {
    RANDOM {
        @Override
        public byte[] write(long number, byte[] key) {
            long high = Bits.mix(number);
            Bits.putLong(key, 0, high);
            Bits.putLong(key, 8, Bits.mix(high));
            return key;
        }
    },
    /** Zero-padded, so that all keys share a long prefix. */
    DECIMAL {
        @Override
        public byte[] write(long number, byte[] key) {
            long rest = number;
            for (int i = BYTES - 1; i >= 0; i--, rest /= 10) {
                key[i] = (byte) ('0' + rest % 10);
            }
            return key;
        }
    };

    public static final int BYTES = 16;

    /** Fills in the key and returns it. */
    public abstract byte[] write(long number, byte[] key);

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
