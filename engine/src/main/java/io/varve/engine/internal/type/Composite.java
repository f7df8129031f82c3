package io.varve.engine.internal.type;

import io.varve.core.internal.bytes.ByteReader;
import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.bytes.Bytes;
import io.varve.error.InvalidInputException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A tuple. Serialized, each part follows its length in 4 big-endian bytes. As a key, the parts' keys follow one
 * another with a byte between, so the key of a tuple's first parts is a prefix of the keys of all tuples that start
 * with them. A name that is stored without its last parts ends with a lower byte there.
 */
public record Composite(List<Encoding> parts) implements Encoding {
    public static final int GOES_ON = 3;
    public static final int STOPS = 2;

    static final String PREFIX = "tuple(";
    static final String SEPARATOR = ", ";

    /** Starts a serialized part, and returns what {@link #endPart} needs. */
    public static int beginPart(ByteWriter serialized) {
        return serialized.extend(Integer.BYTES);
    }

    public static void endPart(ByteWriter serialized, int start) {
        Bytes.putInt(serialized.array(), start, Integer.reverseBytes(serialized.length() - start - Integer.BYTES));
    }

    /** The length of the part whose framing starts here. Its bytes start 4 further on. */
    public static int partLength(byte[] serialized, int offset) {
        return Integer.reverseBytes(Bytes.getInt(serialized, offset));
    }

    @Override
    public void validate(byte[] serialized, int offset, int length, Utf8Check utf8) {
        int at = offset;
        int end = offset + length;
        for (int i = 0; i < parts.size(); i++) {
            int partLength = end - at < Integer.BYTES ? -1 : partLength(serialized, at);
            at += Integer.BYTES;
            if (partLength < 0 || partLength > end - at) {
                throw new InvalidInputException("part " + (i + 1) + " of a " + this + " is missing or cut short");
            }
            parts.get(i).validate(serialized, at, partLength, utf8);
            at += partLength;
        }
        if (at != end) {
            throw new InvalidInputException((end - at) + " bytes follow the last part of a " + this);
        }
    }

    /** Also takes a tuple that stops early, as a bound may. */
    @Override
    public int toKey(byte[] serialized, int offset, int length, ByteWriter key) {
        int size = 0;
        for (int i = 0, at = offset; at < offset + length; i++) {
            int partLength = partLength(serialized, at);
            if (i > 0) {
                key.putByte(GOES_ON);
            }
            size += parts.get(i).toKey(serialized, at + Integer.BYTES, partLength, key);
            at += Integer.BYTES + partLength;
        }
        return size;
    }

    /** Ends the key of a name, if that is a tuple that stops early. */
    public static void stopEarly(Encoding type, ByteWriter serialized, ByteWriter key) {
        boolean descends = type instanceof Descending;
        if ((descends ? type.descending() : type) instanceof Composite tuple) {
            int count = 0;
            for (int at = 0; at < serialized.length(); at += Integer.BYTES + partLength(serialized.array(), at)) {
                count++;
            }
            if (count < tuple.parts.size()) {
                key.putByte(descends ? ~STOPS : STOPS);
            }
        }
    }

    @Override
    public void fromKey(ByteReader key, int mask, ByteWriter serialized) {
        for (int i = 0; i < parts.size() && (i == 0 || (byte) (key.getByte() ^ mask) != STOPS); i++) {
            int start = beginPart(serialized);
            parts.get(i).fromKey(key, mask, serialized);
            endPart(serialized, start);
        }
    }

    @Override
    public String toString() {
        return parts.stream().map(Encoding::toString).collect(Collectors.joining(SEPARATOR, PREFIX, ")"));
    }
}
