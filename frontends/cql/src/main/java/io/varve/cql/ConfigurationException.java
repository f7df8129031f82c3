package io.varve.cql;

/** A keyspace or table would get a name or an option that is not allowed. */
public final class ConfigurationException extends CqlException {
    private static final long serialVersionUID = 1;

    public ConfigurationException(String message) {
        super(message);
    }
}
