package io.varve.core.internal.bytes;

import io.varve.error.VarveException;

/** Bytes do not follow their format. Whoever knows which file they came from reports that file as corrupt. */
public final class MalformedException extends VarveException {
    private static final long serialVersionUID = 1;

    public MalformedException(String message) {
        super(message);
    }
}
