package io.varve.server.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.cql.Cql;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a request in the notations of the protocol's specification. It trusts no length, and copies no value. */
public final class Body {
    private static final int NULL = -1;
    private static final int UNSET = -2;
    private static final char REPLACEMENT = 0xFFFD;

    private final ByteBuffer in;

    Body(ByteBuffer in) {
        this.in = in;
    }

    public int getByte() {
        return need(Byte.BYTES).get() & 0xff;
    }

    public int getShort() {
        return need(Short.BYTES).getChar();
    }

    public int getInt() {
        return need(Integer.BYTES).getInt();
    }

    public long getLong() {
        return need(Long.BYTES).getLong();
    }

    public String getString() {
        return text(take(getShort()));
    }

    public String getLongString() {
        return text(take(getInt()));
    }

    public ByteBuffer getShortBytes() {
        return take(getShort());
    }

    public byte @Nullable [] getBytes() {
        int length = getInt();
        if (length < 0) {
            return null;
        }
        need(length);
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    /** Null, {@link Cql#UNSET} or a serialized value. */
    public @Nullable Object getValue() {
        int length = getInt();
        return length == NULL ? null : length == UNSET ? Cql.UNSET : take(length);
    }

    public List<String> getStringList() {
        List<String> strings = new ArrayList<>();
        for (int left = getShort(); left > 0; left--) {
            strings.add(getString());
        }
        return strings;
    }

    public Map<String, String> getStringMap() {
        Map<String, String> map = new HashMap<>();
        for (int left = getShort(); left > 0; left--) {
            map.put(getString(), getString());
        }
        return map;
    }

    private ByteBuffer take(int length) {
        ByteBuffer part = need(length).slice(in.position(), length);
        in.position(in.position() + length);
        return part;
    }

    private ByteBuffer need(int bytes) {
        if (bytes < 0) {
            throw Refusal.protocol("a length in the frame is negative");
        } else if (bytes > in.remaining()) {
            throw Refusal.protocol("the frame ends in the middle of its message");
        }
        return in;
    }

    /** The lenient decoder is the fast one, and leaves a mark where the strict one might object. */
    private static String text(ByteBuffer bytes) {
        String text = new String(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining(), UTF_8);
        try {
            return text.indexOf(REPLACEMENT) < 0
                    ? text
                    : UTF_8.newDecoder().decode(bytes).toString();
        } catch (CharacterCodingException e) {
            throw Refusal.protocol("a string in the frame is not UTF-8");
        }
    }
}
