package io.varve.cql.internal.type;

import static io.varve.cql.internal.Refusals.invalid;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Byte arrays, and whole numbers in the big-endian form that Cassandra serializes. */
public final class Bytes {
    @SuppressWarnings("MutablePublicArray") // It has nothing to change.
    public static final byte[] EMPTY = new byte[0];

    private Bytes() {}

    /** The low {@code width} bytes. */
    public static byte[] of(long number, int width) {
        byte[] bytes = new byte[width];
        for (int i = 0; i < width; i++) {
            bytes[width - 1 - i] = (byte) (number >> (8 * i));
        }
        return bytes;
    }

    public static byte[] of(long number) {
        return of(number, Long.BYTES);
    }

    public static byte[] of(boolean truth) {
        return of(truth ? 1 : 0, 1);
    }

    /** Refuses half a surrogate pair, which the JDK would quietly turn into a question mark. */
    public static byte[] of(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                throw invalid("the text has an unpaired surrogate at index %s, and so is not Unicode", i - 1);
            }
        }
        return text.getBytes(UTF_8);
    }

    /** Reads up to 8 bytes as a signed number. */
    public static long toLong(byte[] bytes) {
        return toLong(bytes, 0, bytes.length);
    }

    public static long toLong(byte[] bytes, int offset, int width) {
        long number = width == 0 ? 0 : bytes[offset];
        for (int i = 1; i < width; i++) {
            number = number << 8 | (bytes[offset + i] & 0xff);
        }
        return number;
    }

    public static String toText(byte[] bytes) {
        return new String(bytes, UTF_8);
    }

    public static byte[] concat(byte[] first, byte[] second) {
        byte[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    public static boolean startsWith(byte[] bytes, byte[] prefix, int prefixLength) {
        return bytes.length >= prefixLength && Arrays.equals(bytes, 0, prefixLength, prefix, 0, prefixLength);
    }

    /** The least string above all that start with this one, which must have a byte below 0xff. */
    public static byte[] successor(byte[] prefix) {
        int length = prefix.length;
        while (prefix[length - 1] == (byte) 0xff) {
            length--;
        }
        byte[] next = Arrays.copyOf(prefix, length);
        next[length - 1]++;
        return next;
    }
}
