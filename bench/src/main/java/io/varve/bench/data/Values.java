package io.varve.bench.data;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Makes and checks values of 50 random bytes twice over. Each follows from its row, its column and a version that it
 * carries, so a reader checks every byte without a copy of the data. One thread at a time.
 */
public final class Values {
    public static final int BYTES = 100;
    /** The version that a load writes. */
    public static final long LOADED = 0;

    private static final int HALF = BYTES / 2;

    private final byte[] expected = new byte[BYTES];

    /** Fills in the value and returns it. */
    public static byte[] write(byte[] row, long column, long version, byte[] value) {
        long stamp = seed(row, column) + version;
        Bits.noise(stamp, value, HALF);
        Bits.putLong(value, 0, stamp);
        System.arraycopy(value, 0, value, HALF, HALF);
        return value;
    }

    /** Throws unless this is the value that the load wrote in this cell. */
    public void checkLoaded(byte[] row, long column, byte @Nullable [] value) {
        if (versionOf(row, column, value) != LOADED) {
            throw wrong(row, column, "has a value that the load did not write");
        }
    }

    /** Throws unless this is some version of this cell. */
    public long versionOf(byte[] row, long column, byte @Nullable [] value) {
        if (value == null) {
            throw wrong(row, column, "is missing");
        }
        long version = value.length == BYTES ? Bits.getLong(value, 0) - seed(row, column) : -1;
        // Another cell's value would pass for a huge version of this one.
        if (version >>> 40 != 0 || !Arrays.equals(value, write(row, column, version, expected))) {
            throw wrong(row, column, "has a wrong value");
        }
        return version;
    }

    public static WrongAnswerException wrong(byte[] row, long column, String fault) {
        return new WrongAnswerException(
                "column " + column + " of row " + HexFormat.of().formatHex(row) + " " + fault);
    }

    private static long seed(byte[] row, long column) {
        return Bits.mix(Bits.mix(Bits.mix(Bits.getLong(row, 0)) + Bits.getLong(row, 8)) + column);
    }
}
