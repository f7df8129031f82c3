package io.varve.cql;

import io.varve.error.VarveException;

/** A statement was refused, and changed nothing. The subclasses match the error codes of Cassandra's protocol. */
public abstract sealed class CqlException extends VarveException
        permits SyntaxException, InvalidQueryException, ConfigurationException, AlreadyExistsException {
    private static final long serialVersionUID = 1;

    CqlException(String message) {
        super(message);
    }
}
