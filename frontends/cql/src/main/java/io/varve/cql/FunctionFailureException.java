package io.varve.cql;

import java.util.List;

/** An operator or a function has no result for its arguments, as in a division by zero. */
public final class FunctionFailureException extends InvalidQueryException {
    private static final long serialVersionUID = 1;

    private final String function;
    private final String[] argumentTypes;

    public FunctionFailureException(String message, String function, List<String> argumentTypes) {
        super(message);
        this.function = function;
        this.argumentTypes = argumentTypes.toArray(String[]::new);
    }

    /** Its name in Cassandra's keyspace {@code system}, such as {@code _divide}. */
    public String function() {
        return function;
    }

    /** As CQL text. */
    public List<String> argumentTypes() {
        return List.of(argumentTypes);
    }
}
