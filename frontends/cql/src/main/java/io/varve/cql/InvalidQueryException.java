package io.varve.cql;

/** The statement is CQL, but does not fit the schema or its values, passes a limit, or is not supported. */
public sealed class InvalidQueryException extends CqlException permits FunctionFailureException, UnauthorizedException {
    private static final long serialVersionUID = 1;

    public InvalidQueryException(String message) {
        super(message);
    }
}
