package io.varve.error;

import org.jspecify.annotations.Nullable;

/** The root of every exception that Varve throws. The message names the cause. */
public class VarveException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public VarveException(String message) {
        super(message);
    }

    public VarveException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
