package io.varve.error;

/** The path is not a Varve store, and cannot become one. */
public final class NotAStoreException extends VarveException {
    private static final long serialVersionUID = 1;

    public NotAStoreException(String message) {
        super(message);
    }
}
