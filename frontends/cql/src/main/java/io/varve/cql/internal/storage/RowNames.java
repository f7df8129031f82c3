package io.varve.cql.internal.storage;

import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.In;
import io.varve.cql.internal.type.Out;
import io.varve.cql.internal.type.Sortable;
import io.varve.cql.internal.type.SortableGrammar;
import java.util.Arrays;

/**
 * Names for the rows of a table that sort as the rows are stored: the token, the partition key as a sortable blob, and the
 * row's prefix. Without the prefix, it names the partition.
 */
public final class RowNames {
    private RowNames() {}

    public static byte[] of(Source table, byte[] key, byte[] prefix) {
        var out = new Out().put(ofToken(table.token(key)));
        Sortable.write(CqlType.BLOB, key, out);
        return out.put(prefix).toArray();
    }

    /** What the names of all partitions with this token start with. */
    static byte[] ofToken(long token) {
        return Bytes.of(token ^ Long.MIN_VALUE);
    }

    static byte[] keyOf(byte[] name) {
        return Sortable.read(CqlType.BLOB, new In(name, Long.BYTES));
    }

    /** The name of the partition in which these bytes lie, or else the bytes themselves. */
    static byte[] partitionOf(byte[] position) {
        var in = new In(position, Math.min(Long.BYTES, position.length));
        return SortableGrammar.skip(CqlType.BLOB, in) ? Arrays.copyOf(position, in.position()) : position;
    }
}
