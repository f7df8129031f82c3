package io.varve.bench.cassandra;

import io.varve.bench.store.CqlClient;
import io.varve.bench.store.Store;
import java.nio.ByteBuffer;
import org.apache.cassandra.cql3.QueryProcessor;
import org.apache.cassandra.cql3.UntypedResultSet;
import org.apache.cassandra.utils.ByteBufferUtil;
import org.jspecify.annotations.Nullable;

/** {@code executeInternal} prepares each statement once, and passes by the coordinator. */
final class CassandraCqlClient extends CqlClient {
    @Override
    public void put(byte[] row, long column, byte[] value) {
        QueryProcessor.executeInternal(INSERT, key(row), column, ByteBuffer.wrap(value));
    }

    @Override
    public byte @Nullable [] get(byte[] row, long column) {
        UntypedResultSet rows = QueryProcessor.executeInternal(GET, key(row), column);
        return rows.isEmpty() ? null : ByteBufferUtil.getArray(rows.one().getBytes("v"));
    }

    @Override
    public void readSlice(byte[] row, long firstColumn, long lastColumn, Store.Visitor visitor) {
        for (UntypedResultSet.Row found : QueryProcessor.executeInternal(SLICE, key(row), firstColumn, lastColumn)) {
            visitor.visit(row, found.getLong("c"), ByteBufferUtil.getArray(found.getBytes("v")));
        }
    }

    /** A copy, since Cassandra's samplers and caches may keep a key. */
    private static ByteBuffer key(byte[] row) {
        return ByteBuffer.wrap(row.clone());
    }
}
