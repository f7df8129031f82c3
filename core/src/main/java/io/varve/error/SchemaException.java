package io.varve.error;

/** A family is missing or dropped, or has other types or options than the call assumes. */
public final class SchemaException extends VarveException {
    private static final long serialVersionUID = 1;

    public SchemaException(String message) {
        super(message);
    }
}
