package io.varve.error;

/** An argument is null, empty, out of range or past a limit. The call changed nothing. */
public final class InvalidInputException extends VarveException {
    private static final long serialVersionUID = 1;

    public InvalidInputException(String message) {
        super(message);
    }
}
