package io.varve.cql.internal.read;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;
import static java.util.Objects.requireNonNull;

import io.varve.cql.internal.Limits;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.storage.CellFormat;
import io.varve.cql.internal.storage.Partition;
import io.varve.cql.internal.storage.Range;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.In;
import io.varve.cql.internal.type.Out;
import io.varve.cql.internal.type.Validation;
import java.util.zip.CRC32C;

/**
 * Where a page ended: after all the rows with a prefix, in one partition. It comes back from clients, so nothing in it
 * is trusted.
 *
 * @param remaining of the query's LIMIT
 * @param inPartition how many results that partition has given; or the bits of the last score, in a vector search
 */
@SuppressWarnings("ArrayRecordComponent") // Positions are never compared.
record Position(byte[] key, byte[] prefix, long remaining, long inPartition) {
    /** @param query ties it to one statement */
    byte[] encode(int query) {
        byte[] body = new Out()
                .putFramed(key)
                .putFramed(prefix)
                .putNumber(remaining, Long.BYTES)
                .putNumber(inPartition, Long.BYTES)
                .toArray();
        return Bytes.concat(Bytes.of(checksum(body, 0, query), Integer.BYTES), body);
    }

    static Position decode(byte[] state, int query, Table table, CellFormat format) {
        try {
            var in = new In(state, 0);
            require(in.getNumber(Integer.BYTES) == checksum(state, Integer.BYTES, query), "its checksum is wrong");
            var position = new Position(
                    requireNonNull(in.getFramed()),
                    requireNonNull(in.getFramed()),
                    in.getNumber(Long.BYTES),
                    in.getNumber(Long.BYTES));
            byte[][] parts = new Partition(table, position.key).parts();
            table.partitionKey().forEach(column -> Validation.check(column.type(), parts[column.position()]));
            require(
                    position.prefix.length <= Limits.KEY_BYTES
                            && position.prefix[0] == Range.ROWS.low()[0],
                    "it is not in a row");
            format.readClustering(new In(position.prefix, 1));
            return position;
        } catch (RuntimeException e) {
            var refusal = invalid("the paging state is damaged, or comes from another statement");
            refusal.initCause(e);
            throw refusal;
        }
    }

    private static int checksum(byte[] bytes, int offset, int query) {
        var crc = new CRC32C();
        crc.update(bytes, offset, bytes.length - offset);
        return (int) crc.getValue() ^ query;
    }
}
