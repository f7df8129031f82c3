package io.varve.cql;

import java.util.List;
import java.util.Map;

/**
 * What a request would do, as far as a cluster's consistency levels depend on it.
 *
 * @param partitions how many a query names by their keys. Zero for a scan, and for anything but a query
 * @param limit a query's LIMIT, or else {@link Long#MAX_VALUE}
 * @param replication the option of that name, of each keyspace whose data it reads or writes
 */
public record Footprint(Kind kind, int partitions, long limit, List<Map<String, String>> replication) {
    /** The kinds of request that Cassandra has different rules for. */
    public enum Kind {
        /** A SELECT that gives rows as they are stored. */
        QUERY,
        /** A SELECT with an aggregate or GROUP BY. */
        AGGREGATE,
        /** A SELECT with ANN OF. */
        VECTOR_SEARCH,
        /** One INSERT, UPDATE or DELETE, without IF or counters. */
        WRITE,
        /** One UPDATE or DELETE of counters. */
        COUNTER_WRITE,
        /** A write or a batch with IF. */
        CONDITIONAL_WRITE,
        /** A batch without IF. */
        BATCH,
        /** A change of schema, USE, DESCRIBE and the like. */
        OTHER
    }

    public Footprint {
        replication = replication.stream().map(Map::copyOf).distinct().toList();
    }
}
