package io.varve.error;

/** A condition of a batch did not hold, so none of the batch was written. */
public final class ConflictException extends VarveException {
    private static final long serialVersionUID = 1;

    public ConflictException(String message) {
        super(message);
    }
}
