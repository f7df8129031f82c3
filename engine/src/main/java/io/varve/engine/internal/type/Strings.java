package io.varve.engine.internal.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.core.internal.bytes.ByteReader;
import io.varve.core.internal.bytes.ByteWriter;
import io.varve.error.InvalidInputException;

/** Byte strings as keys: 0x00 ends one, and the bytes 0x00 and 0x01 within it become 0x01 0x01 and 0x01 0x02. */
public final class Strings {
    private static final int END = 0;
    private static final int ESCAPE = 1;

    private Strings() {}

    /** Refuses half a surrogate pair, which the JDK would quietly store as a question mark. */
    public static byte[] toUtf8(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (!Character.isSupplementaryCodePoint(text.codePointAt(i))) {
                    throw new InvalidInputException("the text has an unpaired surrogate at index " + i);
                }
                i++;
            }
        }
        return text.getBytes(UTF_8);
    }

    public static byte[] toAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 127) {
                throw new InvalidInputException(
                        "the text is not ASCII: it has U+%04X at index %d".formatted(text.codePointAt(i), i));
            }
        }
        return text.getBytes(UTF_8);
    }

    static boolean isAscii(byte[] in, int offset, int length) {
        int all = 0;
        for (int i = offset; i < offset + length; i++) {
            all |= in[i];
        }
        return all >= 0;
    }

    static void escape(byte[] in, int offset, int length, ByteWriter key) {
        int copied = offset;
        for (int i = offset; i < offset + length; i++) {
            if ((in[i] & 0xff) <= ESCAPE) {
                key.put(in, copied, i - copied).putByte(ESCAPE).putByte(in[i] + 1);
                copied = i + 1;
            }
        }
        key.put(in, copied, offset + length - copied).putByte(END);
    }

    static void unescape(ByteReader key, int mask, ByteWriter serialized) {
        int start = serialized.extend(key.remaining());
        byte[] out = serialized.array();
        int at = start;
        for (int next = (key.getByte() ^ mask) & 0xff; next != END; next = (key.getByte() ^ mask) & 0xff) {
            out[at++] = (byte) (next == ESCAPE ? (key.getByte() ^ mask) - 1 : next);
        }
        serialized.truncate(at);
    }
}
