package io.varve.bench.scale;

import io.varve.bench.data.Bits;
import io.varve.bench.data.WrongAnswerException;
import java.util.Arrays;

/** Incompressible values of one length, each known by a number. One thread at a time. */
final class Noise {
    private final byte[] value;

    Noise(int bytes) {
        value = new byte[bytes];
    }

    /** Lasts until the next call. */
    byte[] of(long number) {
        return Bits.noise(number, value, value.length);
    }

    void check(long number, byte[] found) {
        if (!Arrays.equals(found, of(number))) {
            throw new WrongAnswerException("value " + number + " was read back wrong");
        }
    }

    static void checkKey(long found, long expected) {
        if (found != expected) {
            throw new WrongAnswerException("a read gave the key " + found + " where " + expected + " belongs");
        }
    }
}
