package io.varve.cql;

/** The statement would change a system keyspace, which nobody may. */
public final class UnauthorizedException extends InvalidQueryException {
    private static final long serialVersionUID = 1;

    public UnauthorizedException(String message) {
        super(message);
    }
}
