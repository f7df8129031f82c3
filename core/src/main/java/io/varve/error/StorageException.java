package io.varve.error;

import org.jspecify.annotations.Nullable;

/** The operating system refused something, as it does when a disk is full. The same call may succeed later. */
public final class StorageException extends VarveException {
    private static final long serialVersionUID = 1;

    public StorageException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
