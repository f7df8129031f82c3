package io.varve.cql.internal.write;

import io.varve.cql.BatchType;
import io.varve.cql.internal.commit.Mutation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Says when Cassandra, with its default settings, would warn of a batch or refuse it. Here such a batch does no harm,
 * but a program that is tested here should learn of it.
 */
final class BatchWarnings {
    private static final int WARNED_BYTES = 5 << 10;
    private static final int REFUSED_BYTES = 50 << 10;
    private static final int WARNED_UNLOGGED_PARTITIONS = 10;

    private BatchWarnings() {}

    /** @param partitions what the batch does to each. One for a single partition may have any size */
    static List<String> of(BatchType type, Collection<Mutation> partitions) {
        List<String> warnings = new ArrayList<>(0);
        long bytes = partitions.size() <= 1
                ? 0
                : partitions.stream().mapToLong(Mutation::bytesInCassandra).sum();
        if (bytes > WARNED_BYTES) {
            boolean refused = bytes > REFUSED_BYTES;
            warnings.add("Batch for %s partitions is of about %s bytes; Cassandra %s one of over %s"
                    .formatted(
                            partitions.size(),
                            bytes,
                            refused ? "refuses" : "warns of",
                            refused ? REFUSED_BYTES : WARNED_BYTES));
        }
        if (type != BatchType.LOGGED && partitions.size() > WARNED_UNLOGGED_PARTITIONS) {
            warnings.add("Unlogged batch covering %s partitions; Cassandra warns of one that covers over %s"
                    .formatted(partitions.size(), WARNED_UNLOGGED_PARTITIONS));
        }
        return warnings;
    }
}
