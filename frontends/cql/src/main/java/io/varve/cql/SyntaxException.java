package io.varve.cql;

/** The text is not CQL. The message gives the line, the column and what was expected. */
public final class SyntaxException extends CqlException {
    private static final long serialVersionUID = 1;

    public SyntaxException(String message) {
        super(message);
    }
}
