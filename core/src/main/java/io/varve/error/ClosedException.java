package io.varve.error;

/** The store, cursor or snapshot has been closed. */
public final class ClosedException extends VarveException {
    private static final long serialVersionUID = 1;

    public ClosedException(String message) {
        super(message);
    }
}
