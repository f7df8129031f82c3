package io.varve.engine.internal.type;

import io.varve.error.UnsupportedFormatException;
import java.util.ArrayList;
import java.util.List;

/** Reads a stored description, such as {@code tuple(utf8, long desc)}, back into its encoding. */
public final class Descriptions {
    /** Bounds how deep and wide a type is, and so what its framing adds to a key. */
    public static final int MAX_CHARS = 2048;

    private final String text;
    private int at;

    private Descriptions(String text) {
        this.text = text;
    }

    public static Encoding parse(String description) {
        var parser = new Descriptions(description);
        parser.require(description.length() <= MAX_CHARS);
        Encoding encoding = parser.type();
        parser.require(parser.at == description.length());
        return encoding;
    }

    private Encoding type() {
        Encoding ascending = take(Composite.PREFIX) ? tuple() : scalar();
        return take(Descending.SUFFIX) ? ascending.descending() : ascending;
    }

    private Encoding tuple() {
        List<Encoding> parts = new ArrayList<>();
        do {
            parts.add(type());
        } while (take(Composite.SEPARATOR));
        require(take(")"));
        return new Composite(List.copyOf(parts));
    }

    private Encoding scalar() {
        for (Scalar scalar : Scalar.values()) {
            if (take(scalar.toString())) {
                return scalar;
            }
        }
        throw unknown();
    }

    private boolean take(String word) {
        boolean found = text.startsWith(word, at);
        at += found ? word.length() : 0;
        return found;
    }

    private void require(boolean known) {
        if (!known) {
            throw unknown();
        }
    }

    private UnsupportedFormatException unknown() {
        return new UnsupportedFormatException("the stored type " + text + " needs a newer Varve");
    }
}
