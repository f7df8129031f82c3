package io.varve.cql.internal.storage;

import io.varve.ColumnFamily;
import io.varve.cql.internal.schema.Derived;
import io.varve.cql.internal.schema.KeyspaceSchema;
import java.util.function.Consumer;

/** Says which cells an index or a view has for a row of its table. They depend on that row alone. */
public interface Derivation {
    @SuppressWarnings("ArrayRecordComponent") // Entries are compared part by part.
    record Entry(byte[] rowKey, byte[] name, byte[] value, long expiryMillis) {}

    ColumnFamily<byte[], byte[], byte[]> family();

    /** Each must expire when what it stands for does, since nothing is written then. */
    void entries(StoredRow row, Consumer<Entry> out);

    @SuppressWarnings("unchecked") // It was created with these types.
    static ColumnFamily<byte[], byte[], byte[]> familyOf(KeyspaceSchema keyspace, Derived derived) {
        return (ColumnFamily<byte[], byte[], byte[]>) keyspace.family(derived.familyName());
    }
}
