package io.varve.cql.internal.type;

import static io.varve.cql.internal.Refusals.invalid;

import io.varve.cql.InvalidQueryException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bytes being read. Reading past their end is refused as an invalid value. */
public final class In {
    private byte[] bytes;
    private int at;
    private int mask;

    public In(byte[] bytes, int offset) {
        this.bytes = bytes;
        at = offset;
    }

    /** Starts on other bytes. */
    public In wrap(byte[] others, int offset) {
        bytes = others;
        at = offset;
        mask = 0;
        return this;
    }

    /** The next byte, unsigned. */
    public int get() {
        if (at >= bytes.length) {
            throw cutShort();
        }
        return (bytes[at++] ^ mask) & 0xff;
    }

    /** Signed and big-endian. */
    public long getNumber(int width) {
        long number = (byte) get();
        for (int i = 1; i < width; i++) {
            number = number << 8 | get();
        }
        return number;
    }

    public byte[] get(int count) {
        if (count < 0 || count > remaining()) {
            throw cutShort();
        }
        byte[] part = Arrays.copyOfRange(bytes, at, at + count);
        at += count;
        for (int i = 0; mask != 0 && i < count; i++) {
            part[i] = (byte) ~part[i];
        }
        return part;
    }

    /** What {@link Out#putFramed} wrote. */
    public byte @Nullable [] getFramed() {
        int length = (int) getNumber(Integer.BYTES);
        return length < 0 ? null : get(length);
    }

    /** What {@link Out#putVariable} wrote. */
    long getVariable() {
        int first = get();
        int following = Integer.numberOfLeadingZeros(~first & 0xff) - 24;
        long number = first & 0xff >> following;
        for (int i = 0; i < following; i++) {
            number = number << 8 | get();
        }
        return number;
    }

    /** Starts or stops reading every bit inverted. */
    public void invert() {
        mask = ~mask;
    }

    public int position() {
        return at;
    }

    public int remaining() {
        return bytes.length - at;
    }

    private static InvalidQueryException cutShort() {
        return invalid("a serialized value is cut short");
    }
}
