package io.varve.error;

/** The thread was interrupted while it waited. Its interrupt flag is still set. */
public final class InterruptedCallException extends VarveException {
    private static final long serialVersionUID = 1;

    public InterruptedCallException(String message) {
        super(message);
    }
}
