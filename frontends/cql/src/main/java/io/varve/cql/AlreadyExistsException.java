package io.varve.cql;

/** The keyspace, table or view to be created exists. */
public final class AlreadyExistsException extends CqlException {
    private static final long serialVersionUID = 1;

    private final String keyspace;
    private final String table;

    public AlreadyExistsException(String keyspace, String table) {
        super((table.isEmpty() ? "the keyspace " + keyspace : keyspace + "." + table)
                + " already exists; add IF NOT EXISTS to allow that");
        this.keyspace = keyspace;
        this.table = table;
    }

    /** The bare name of the keyspace. */
    public String keyspace() {
        return keyspace;
    }

    /** Empty if it is the keyspace that exists. */
    public String table() {
        return table;
    }
}
