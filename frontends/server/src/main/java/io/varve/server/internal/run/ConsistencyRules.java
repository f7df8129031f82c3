package io.varve.server.internal.run;

import io.varve.cql.Footprint;
import io.varve.cql.Footprint.Kind;
import io.varve.cql.Request;
import io.varve.server.internal.wire.Consistency;
import io.varve.server.internal.wire.Parameters;
import io.varve.server.internal.wire.Refusal;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/**
 * Refuses the consistency levels that a healthy Cassandra cluster would. This node stands for all the replicas that a
 * keyspace declares, so QUORUM is met with a replication factor of 3, and TWO is not with one of 1.
 */
final class ConsistencyRules {
    private static final Set<Consistency> ALWAYS_MET = EnumSet.of(
            Consistency.ONE, Consistency.LOCAL_ONE, Consistency.QUORUM, Consistency.LOCAL_QUORUM, Consistency.ALL);

    private ConsistencyRules() {}

    static void check(Request request, Parameters parameters) {
        Consistency level = parameters.consistency();
        Consistency serial = parameters.serialConsistency();
        if (ALWAYS_MET.contains(level) && serial.isSerial()) {
            return;
        }
        Footprint footprint = request.footprint();
        switch (footprint.kind()) {
            case QUERY, AGGREGATE -> checkRead(level, footprint, parameters.pageSize());
            case VECTOR_SEARCH -> { // Cassandra lowers the other levels to ONE.
                refuseIf(level.isSerial() || level == Consistency.ANY, "ANN OF cannot search at %s", level);
                return;
            }
            case WRITE -> refuseIf(level.isSerial(), "%s is only for reads; make a write serial with IF", level);
            case COUNTER_WRITE ->
                refuseIf(level.isSerial() || level == Consistency.ANY, "counters cannot be written at %s", level);
            case CONDITIONAL_WRITE -> checkConditional(level, serial, footprint);
            case BATCH, OTHER -> {}
        }
        int required = level == Consistency.THREE ? 3 : level == Consistency.TWO ? 2 : 0;
        for (Map<String, String> replication : footprint.replication()) {
            if (required > 0 && replicas(replication) < required) {
                throw Refusal.unavailable(level, required, (int) replicas(replication));
            }
        }
    }

    /** Cassandra reads one partition at a time if it pages, which it does to aggregate or if a page is too small. */
    private static void checkRead(Consistency level, Footprint footprint, int pageSize) {
        refuseIf(level == Consistency.ANY, "%s is only for writes", level);
        boolean pages = footprint.kind() == Kind.AGGREGATE || (pageSize > 0 && pageSize < footprint.limit());
        refuseIf(level.isSerial() && footprint.partitions() > 1 && !pages, "%s reads one partition at a time", level);
    }

    private static void checkConditional(Consistency level, Consistency serial, Footprint footprint) {
        refuseIf(!serial.isSerial(), "the serial consistency must be SERIAL or LOCAL_SERIAL, not %s", serial);
        refuseIf(level.isSerial(), "a write with IF cannot commit at %s; give that as its serial consistency", level);
        refuseIf(
                level == Consistency.EACH_QUORUM
                        && !footprint.replication().stream().allMatch(each -> uses(each, "NetworkTopologyStrategy")),
                "a write with IF can commit at %s only in a keyspace with NetworkTopologyStrategy",
                level);
    }

    /** The sum of the factors. The system keyspaces give none, and have one replica. */
    private static long replicas(Map<String, String> replication) {
        return replication.values().stream()
                .filter(factor -> factor.matches("\\d{1,9}"))
                .map(Long::valueOf)
                .reduce(Long::sum)
                .orElse(1L);
    }

    private static boolean uses(Map<String, String> replication, String strategy) {
        return replication.getOrDefault("class", "").endsWith(strategy);
    }

    private static void refuseIf(boolean condition, String template, Consistency level) {
        if (condition) {
            throw Refusal.invalid(template.formatted(level));
        }
    }
}
