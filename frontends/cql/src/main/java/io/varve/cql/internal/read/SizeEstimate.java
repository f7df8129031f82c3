package io.varve.cql.internal.read;

import io.varve.ColumnFamily;
import io.varve.Cursor;
import io.varve.FamilyStats;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.stream.Stream;

/** How large a table is, from its first cells and the engine's counts. Tools that read it in parallel split it by this. */
record SizeEstimate(long partitions, long meanPartitionBytes) {
    private static final int SAMPLED_CELLS = 4096;

    static SizeEstimate of(ColumnFamily<?, ?, ?> family) {
        long cells = 0;
        long partitions = 0;
        long bytes = 0;
        ByteBuffer noRoom = ByteBuffer.allocate(0);
        try (Cursor<?, ?, ?> sample = family.rows().limit(SAMPLED_CELLS).cursor()) {
            for (; sample.next(); cells++) {
                partitions += sample.startsRow() ? 1 : 0;
                bytes += sample.readName(noRoom) + sample.readValue(noRoom);
            }
        }
        FamilyStats stats = family.stats();
        long stored = stats.memtableCells()
                + stats.runs().stream().mapToLong(FamilyStats.Run::cells).sum();
        double scale = cells < SAMPLED_CELLS ? 1 : Math.max(1, (double) stored / cells);
        return new SizeEstimate(Math.round(partitions * scale), partitions == 0 ? 0 : bytes / partitions);
    }

    /** One for each side of the node's token, where Cassandra cuts the ring. */
    Stream<Map<String, Object>> rows() {
        String ringStart = Long.toString(Long.MIN_VALUE);
        return Stream.of(
                row(ringStart, SystemRows.TOKEN, partitions / 2),
                row(SystemRows.TOKEN, ringStart, partitions - partitions / 2));
    }

    private Map<String, Object> row(String from, String to, long count) {
        return Map.of(
                "range_start",
                from,
                "range_end",
                to,
                "partitions_count",
                count,
                "mean_partition_size",
                meanPartitionBytes);
    }
}
