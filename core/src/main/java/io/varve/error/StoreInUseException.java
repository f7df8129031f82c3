package io.varve.error;

/** The directory is open in this process or another. */
public final class StoreInUseException extends VarveException {
    private static final long serialVersionUID = 1;

    public StoreInUseException(String message) {
        super(message);
    }
}
