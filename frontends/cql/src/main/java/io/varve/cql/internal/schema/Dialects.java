package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.config;
import static java.util.Objects.requireNonNull;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.JavaValues;
import io.varve.cql.internal.type.JsonReader;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Turns the table options in dumps of Cassandra 2.0 to 4.1 and of ScyllaDB into those of Cassandra 5. One that has no
 * successor is left out, since it tuned something that is gone.
 */
final class Dialects {
    private static final Set<String> WITHOUT_SUCCESSOR = Set.of(
            "auto_repair",
            "dclocal_read_repair_chance",
            "in_memory",
            "index_interval",
            "paxos_grace_seconds",
            "per_partition_rate_limit",
            "populate_io_cache_on_flush",
            "read_repair_chance",
            "replicate_on_write",
            "synchronous_updates",
            "tablets",
            "tombstone_gc");
    private static final Set<String> RETIRED_STRATEGIES = Set.of(
            "DateTieredCompactionStrategy",
            "IncrementalCompactionStrategy",
            "InMemoryCompactionStrategy",
            "NullCompactionStrategy");
    private static final Set<String> RETIRED_FROM_COMPACTION = Set.of(
            "base_time_seconds",
            "cold_reads_to_omit",
            "enable_optimized_twcs_queries",
            "max_sstable_age_days",
            "max_window_size_seconds",
            "space_amplification_goal",
            "unsafe_aggressive_sstable_expiration");
    private static final Pattern CACHING_WORD = Pattern.compile("(?i)all|keys_only|rows_only|none");
    private static final CqlType MAP_OF_TEXT = CqlType.of(Kind.MAP, CqlType.TEXT, CqlType.TEXT);

    private Dialects() {}

    static Map<String, Object> translate(Map<String, Object> options) {
        Map<String, Object> translated = new TreeMap<>(options);
        translated.keySet().removeAll(WITHOUT_SUCCESSOR);
        translated.replaceAll((name, value) -> {
            if (!(value instanceof Map<?, ?>)) {
                return name.equals("caching") ? caching(value.toString()) : value;
            }
            Map<String, String> map = new TreeMap<>(Settings.asMap(value));
            return switch (name) {
                case "caching" -> caching(map);
                case "cdc" -> map.getOrDefault("enabled", "false");
                case "compaction" -> compaction(map);
                case "compression" -> compression(map);
                default -> map;
            };
        });
        return translated;
    }

    /** A word in 2.0, and JSON in 2.1. Anything else is left for the check to refuse. */
    private static Object caching(String text) {
        if (CACHING_WORD.matcher(text).matches()) {
            return Map.of(
                    "keys",
                    text.matches("(?i)all|keys_only") ? "ALL" : "NONE",
                    "rows_per_partition",
                    text.matches("(?i)all|rows_only") ? "ALL" : "NONE");
        }
        return text.startsWith("{")
                ? requireNonNull(JavaValues.read(MAP_OF_TEXT, JsonReader.read(MAP_OF_TEXT, text)))
                : text;
    }

    private static Map<String, String> caching(Map<String, String> map) {
        return "false".equalsIgnoreCase(map.remove("enabled")) ? Map.of() : map;
    }

    private static Map<String, String> compaction(Map<String, String> map) {
        map.keySet().removeAll(RETIRED_FROM_COMPACTION);
        String strategy = map.getOrDefault("class", "").replace(CompactionOption.PACKAGE, "");
        if (RETIRED_STRATEGIES.contains(strategy)) {
            map.keySet().removeAll(Set.of("sstable_size_in_mb", "timestamp_resolution"));
            map.put("class", strategy.startsWith("Date") ? CompactionOption.TIME_WINDOW : CompactionOption.SIZE_TIERED);
        }
        return map;
    }

    private static Map<String, String> compression(Map<String, String> map) {
        map.remove("crc_check_chance");
        String compressor = map.remove("sstable_compression");
        String chunk = map.remove("chunk_length_kb");
        if (compressor != null && map.containsKey("class")) {
            throw config("compression takes a 'class' or the older 'sstable_compression', but not both");
        } else if (chunk != null && map.put("chunk_length_in_kb", chunk) != null) {
            throw config("compression takes a 'chunk_length_in_kb' or the older 'chunk_length_kb', but not both");
        } else if ("".equals(compressor)) {
            return Map.of("enabled", "false");
        } else if (compressor != null) {
            map.put("class", compressor);
        }
        map.computeIfPresent("class", (key, name) -> name.replace("WithDicts", ""));
        return map;
    }
}
