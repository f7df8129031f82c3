package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.config;
import static java.util.Objects.requireNonNull;

import io.varve.cql.internal.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A keyspace's options. They mean nothing on one node, and are only checked and kept. */
public record KeyspaceOptions(Map<String, String> replication, boolean durableWrites) {
    /** That of the one node. */
    public static final String DATA_CENTER = "datacenter1";

    private static final String ANY_CENTER = "replication_factor";
    private static final String STRATEGIES = "org.apache.cassandra.locator.";
    private static final Pattern FACTOR = Pattern.compile("\\d{1,9}");

    public static final KeyspaceOptions DEFAULT = new KeyspaceOptions(
            new TreeMap<>(Map.of("class", STRATEGIES + "SimpleStrategy", "replication_factor", "1")), true);
    static final KeyspaceOptions LOCAL = new KeyspaceOptions(Map.of("class", STRATEGIES + "LocalStrategy"), true);

    /** Those of a stored statement, unchecked. */
    static KeyspaceOptions load(Map<String, Object> stored) {
        Map<String, Object> options = DEFAULT.asMap();
        options.putAll(Settings.load(stored, options));
        KeyspaceOptions loaded = of(options);
        return new KeyspaceOptions(expand(new TreeMap<>(loaded.replication), Map.of()), loaded.durableWrites);
    }

    /** Checks only the changes. */
    public KeyspaceOptions with(Map<String, Object> written) {
        Map<String, Object> changes = new HashMap<>(written);
        changes.remove("tablets"); // ScyllaDB's way of spreading rows.
        KeyspaceOptions merged = of(Settings.merge(asMap(), changes, asMap()));
        return changes.containsKey("replication")
                ? new KeyspaceOptions(
                        expand(checkReplication(new TreeMap<>(merged.replication)), replication), merged.durableWrites)
                : merged;
    }

    /** What drivers are told. They must find the node among the replicas, whatever data centres the schema names. */
    public Map<String, String> replicationWithThisNode() {
        Map<String, String> shown = new TreeMap<>(replication);
        if (!equals(LOCAL)) {
            shown.merge(
                    isByCenter(replication) ? DATA_CENTER : ANY_CENTER,
                    "1",
                    (factor, one) -> factor.matches("0+") ? one : factor);
        }
        return shown;
    }

    /** As in Cassandra, a factor that names no data centre is for those that have none yet. */
    private static Map<String, String> expand(Map<String, String> map, Map<String, String> earlier) {
        if (map.size() == 1) {
            map.put(ANY_CENTER, earlier.getOrDefault(ANY_CENTER, "1"));
        }
        if (isByCenter(map)) {
            String factor = map.get(ANY_CENTER);
            if (factor != null) {
                earlier.forEach(map::putIfAbsent);
                map.remove(ANY_CENTER);
                map.putIfAbsent(DATA_CENTER, factor);
            }
            map.values().removeIf("0"::equals);
        }
        return map;
    }

    private static boolean isByCenter(Map<String, String> replication) {
        return replication.getOrDefault("class", "").endsWith("NetworkTopologyStrategy");
    }

    private static KeyspaceOptions of(Map<String, Object> options) {
        return new KeyspaceOptions(
                new TreeMap<>(Settings.asMap(requireNonNull(options.get("replication")))),
                Boolean.TRUE.equals(options.get("durable_writes")));
    }

    private Map<String, Object> asMap() {
        return new TreeMap<>(Map.of("replication", replication, "durable_writes", durableWrites));
    }

    private static Map<String, String> checkReplication(Map<String, String> map) {
        String strategy = Settings.className(
                "replication", map, STRATEGIES, List.of("SimpleStrategy", "NetworkTopologyStrategy"));
        map.remove("class");
        map.forEach((key, factor) -> {
            if (strategy.endsWith("SimpleStrategy") && !key.equals("replication_factor")) {
                throw config("SimpleStrategy takes only a 'replication_factor', not %s", Names.string(key));
            } else if (!FACTOR.matcher(factor).matches()) {
                throw config("a replication factor must be a whole number, not %s", Names.string(factor));
            }
        });
        if (strategy.endsWith("NetworkTopologyStrategy")
                && !map.isEmpty()
                && map.values().stream().allMatch("0"::equals)) {
            throw config("NetworkTopologyStrategy needs a data centre with a replica");
        }
        map.put("class", strategy);
        return map;
    }
}
