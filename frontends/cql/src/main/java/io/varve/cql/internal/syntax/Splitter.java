package io.varve.cql.internal.syntax;

import io.varve.cql.SyntaxException;

/** Finds where each statement of a script starts and ends, without parsing it. It starts before the first. */
public final class Splitter {
    private final String text;
    private final Lexer lexer;
    private int start;
    private int end;
    private String keyword = "";
    private boolean awaitsMore;

    public Splitter(String text) {
        this.text = text;
        lexer = new Lexer(text);
    }

    /** Text that cannot be cut into tokens makes the rest of the script one statement, which the parser will refuse. */
    public boolean next() {
        if (end == text.length()) {
            return false;
        }
        start = end;
        keyword = "";
        try {
            return findEnd();
        } catch (SyntaxException e) {
            end = text.length();
            awaitsMore = lexer.isCutShort();
            return true;
        }
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    /** The first word, in lower case, or nothing if it starts otherwise. */
    public String keyword() {
        return keyword;
    }

    /** Whether the text ended before this statement did. */
    public boolean awaitsMore() {
        return awaitsMore;
    }

    private boolean findEnd() {
        Token token = lexer.next();
        while (token.is(";")) {
            start = token.end();
            token = lexer.next();
        }
        if (token.kind() == Token.Kind.END) {
            return false;
        }
        start = token.start();
        keyword = token.kind() == Token.Kind.WORD ? token.text() : "";
        boolean inBatch = token.is("begin");
        while (token.kind() != Token.Kind.END && (inBatch || !token.is(";"))) {
            inBatch &= !token.is("apply"); // It is reserved, so it is never a name.
            end = token.end();
            token = lexer.next();
        }
        awaitsMore = token.kind() == Token.Kind.END;
        end = awaitsMore ? end : token.end();
        return true;
    }
}
