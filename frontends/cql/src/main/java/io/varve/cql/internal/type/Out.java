package io.varve.cql.internal.type;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bytes being written. */
public final class Out {
    private byte[] bytes = new byte[32];
    private int length;

    public Out put(int oneByte) {
        reserve(1);
        bytes[length++] = (byte) oneByte;
        return this;
    }

    public Out put(byte[] more) {
        return put(more, 0, more.length);
    }

    public Out put(byte[] more, int offset, int count) {
        reserve(count);
        System.arraycopy(more, offset, bytes, length, count);
        length += count;
        return this;
    }

    /** The low {@code width} bytes, big-endian. */
    public Out putNumber(long number, int width) {
        for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
            put((int) (number >> shift));
        }
        return this;
    }

    /** A value after its length in 4 bytes, which is -1 for null. */
    public Out putFramed(byte @Nullable [] value) {
        return value == null
                ? putNumber(-1, Integer.BYTES)
                : putNumber(value.length, Integer.BYTES).put(value);
    }

    /** An unsigned number in as few bytes as it needs. The first starts with a one for each byte that follows it. */
    Out putVariable(long number) {
        int following = Math.min(8, (63 - Long.numberOfLeadingZeros(number | 1)) / 7);
        return put(~(0xff >> following) | (following == 8 ? 0 : (int) (number >>> (8 * following))))
                .putNumber(number, following);
    }

    /** Inverts every bit from an offset on, which reverses the order of prefix-free strings. */
    public void invertFrom(int offset) {
        for (int i = offset; i < length; i++) {
            bytes[i] = (byte) ~bytes[i];
        }
    }

    public int length() {
        return length;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, length);
    }

    private void reserve(int count) {
        if (count > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, Math.max(length + count, 2 * length));
        }
    }
}
