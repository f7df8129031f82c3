package io.varve.cql.internal.syntax;

/** Parses a term that stands alone, outside any statement. */
public final class Terms {
    private Terms() {}

    public static Expr parse(String text) {
        var in = new Tokens(text);
        Expr term = new ExprParser(in, false).expression();
        if (in.peek().kind() != Token.Kind.END) {
            throw in.unexpected("the end of the value");
        }
        return term;
    }
}
