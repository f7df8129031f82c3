package io.varve.cql.internal.syntax;

/**
 * A word or sign of a statement.
 *
 * @param text in lower case for a word, and without its quotes for a string or a quoted name
 */
public record Token(Kind kind, String text, int start, int end) {
    public enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        INTEGER,
        FLOAT,
        BOOLEAN,
        UUID,
        HEX,
        DURATION,
        SIGN,
        END
    }

    /** Whether it is this keyword or sign. */
    boolean is(String spelling) {
        return (kind == Kind.WORD || kind == Kind.SIGN) && text.equals(spelling);
    }

    boolean isName() {
        return kind == Kind.QUOTED_NAME || (kind == Kind.WORD && !Names.isReserved(text));
    }

    boolean isConstant() {
        return kind != Kind.WORD && kind != Kind.QUOTED_NAME && kind != Kind.SIGN && kind != Kind.END;
    }
}
