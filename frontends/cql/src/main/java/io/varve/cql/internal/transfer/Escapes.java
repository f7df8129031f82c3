package io.varve.cql.internal.transfer;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Backslash escapes, of which JSON, Python, cqlsh and PostgreSQL each use some. */
public final class Escapes {
    private static final String LETTERS = "0bfnrtv";
    private static final String CONTROLS = "\0\b\f\n\r\t\013";

    private Escapes() {}

    /**
     * The text that the escapes stand for, or null if a backslash starts none. After {@code x}, {@code u} and {@code U}
     * come 2, 4 and 8 hex digits, and a sign stands for itself.
     *
     * @param allowed the characters that may follow a backslash
     */
    public static @Nullable String decode(String text, String allowed) {
        var plain = new StringBuilder();
        int from = 0;
        for (int at = text.indexOf('\\'); at >= 0; at = text.indexOf('\\', from)) {
            if (at + 1 == text.length() || allowed.indexOf(text.charAt(at + 1)) < 0) {
                return null;
            }
            char kind = text.charAt(at + 1);
            plain.append(text, from, at);
            from = at + 2 + (kind == 'x' ? 2 : kind == 'u' ? 4 : kind == 'U' ? 8 : 0);
            int control = LETTERS.indexOf(kind);
            try {
                plain.appendCodePoint(
                        from > at + 2
                                ? HexFormat.fromHexDigits(text, at + 2, from)
                                : control < 0 ? kind : CONTROLS.charAt(control));
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                return null;
            }
        }
        return from == 0 ? text : plain.append(text, from, text.length()).toString();
    }
}
