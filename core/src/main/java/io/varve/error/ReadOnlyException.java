package io.varve.error;

import org.jspecify.annotations.Nullable;

/** The store takes no writes: it was opened read-only, or the cause made writing unsafe until it is reopened. */
public final class ReadOnlyException extends VarveException {
    private static final long serialVersionUID = 1;

    public ReadOnlyException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
