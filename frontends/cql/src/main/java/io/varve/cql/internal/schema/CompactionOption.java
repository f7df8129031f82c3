package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.config;
import static java.util.Objects.requireNonNull;

import io.varve.FamilyOptions;
import io.varve.cql.internal.Limits;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A table's option {@code compaction}: what Cassandra 5 takes for each strategy, and what the engine makes of it. */
final class CompactionOption {
    static final String PACKAGE = "org.apache.cassandra.db.compaction.";
    static final String SIZE_TIERED = "SizeTieredCompactionStrategy";
    static final String TIME_WINDOW = "TimeWindowCompactionStrategy";
    static final String LEVELED = "LeveledCompactionStrategy";
    private static final String UNIFIED = "UnifiedCompactionStrategy";

    private static final String WINDOW_UNIT = "compaction_window_unit";
    private static final String WINDOW_SIZE = "compaction_window_size";
    private static final Map<String, Duration> WINDOW_UNITS =
            Map.of("MINUTES", Duration.ofMinutes(1), "HOURS", Duration.ofHours(1), "DAYS", Duration.ofDays(1));
    private static final Map<String, String> THRESHOLDS = Map.of("min_threshold", "4", "max_threshold", "32");
    private static final int MAX_THRESHOLD = 1024;

    private static final Rule LONG = Rule.between(0, Long.MAX_VALUE);
    private static final Rule SIZE = Rule.matching("a size like 100MiB", "\\d+(\\.\\d+)? ?([kMGTPE]|[KMGTPE]i)?B");
    private static final Map<String, Rule> OF_ALL = Map.of(
            "enabled",
            Rule.BOOLEAN,
            "log_all",
            Rule.BOOLEAN,
            "only_purge_repaired_tombstones",
            new Rule("any text", text -> true),
            "provide_overlapping_tombstones",
            Rule.oneOf("(?i)", "NONE", "ROW", "CELL"),
            "tombstone_compaction_interval",
            LONG,
            "tombstone_threshold",
            new Rule("a number of at least 0", Rule.NUMBER.test().and(text -> !text.startsWith("-"))),
            "unchecked_tombstone_compaction",
            Rule.BOOLEAN);
    private static final Map<String, Rule> OF_TIERS = Map.of(
            "bucket_high",
            Rule.NUMBER,
            "bucket_low",
            Rule.NUMBER,
            "max_threshold",
            Rule.atLeast(2),
            "min_threshold",
            Rule.atLeast(2),
            "min_sstable_size",
            LONG);
    private static final Map<String, Map<String, Rule>> OF_EACH = Map.of(
            SIZE_TIERED, Map.of(),
            LEVELED,
                    Map.of(
                            "fanout_size",
                            Rule.atLeast(1),
                            "single_sstable_uplevel",
                            new Rule("any text", text -> true),
                            "sstable_size_in_mb",
                            Rule.atLeast(1)),
            TIME_WINDOW,
                    Map.of(
                            WINDOW_SIZE,
                            Rule.atLeast(1),
                            WINDOW_UNIT,
                            Rule.oneOf("", "MINUTES", "HOURS", "DAYS"),
                            "expired_sstable_check_frequency_seconds",
                            LONG,
                            "timestamp_resolution",
                            Rule.oneOf("", "SECONDS", "MILLISECONDS", "MICROSECONDS", "NANOSECONDS")),
            UNIFIED,
                    Map.of(
                            "base_shard_count", Rule.atLeast(1),
                            "expired_sstable_check_frequency_seconds", Rule.atLeast(1),
                            "flush_size_override", SIZE,
                            "max_sstables_to_compact", Rule.atLeast(Integer.MIN_VALUE),
                            "min_sstable_size", SIZE,
                            "overlap_inclusion_method", Rule.oneOf("(?i)", "NONE", "SINGLE", "TRANSITIVE"),
                            "scaling_parameters",
                                    Rule.matching(
                                            "a list like T4, L10",
                                            "(\\s*+(N|[LT]([2-9]|[1-9]\\d{1,8})|[+-]?\\d{1,9})\\s*+(,|$))++"),
                            "sstable_growth",
                                    Rule.matching(
                                            "from 0 to 1, or a percentage",
                                            "0?\\.\\d+|[01](\\.0*)?|(\\d\\d?(\\.\\d+)?|100)%"),
                            "target_sstable_size", SIZE));

    static final Map<String, String> DEFAULT = check(Map.of("class", SIZE_TIERED), true);

    private CompactionOption() {}

    /** As Cassandra keeps it. */
    static Map<String, String> check(Map<String, String> given, boolean strict) {
        Map<String, String> entries = new TreeMap<>(given);
        String strategy = Settings.className(
                        "compaction", entries, PACKAGE, List.of(SIZE_TIERED, LEVELED, TIME_WINDOW, UNIFIED))
                .substring(PACKAGE.length());
        entries.remove("class");
        Map<String, Rule> rules = new HashMap<>(OF_ALL);
        rules.putAll(requireNonNull(OF_EACH.get(strategy)));
        if (!strategy.equals(UNIFIED)) {
            rules.putAll(OF_TIERS);
            THRESHOLDS.forEach(entries::putIfAbsent);
        }
        Map<String, String> map = Rule.apply(strategy, rules, entries, strict);
        if (threshold(map, "min_threshold") > threshold(map, "max_threshold")) {
            throw config("the compaction's min_threshold must be from 2 to its max_threshold");
        } else if (Double.parseDouble(map.getOrDefault("bucket_low", "0.5"))
                >= Double.parseDouble(map.getOrDefault("bucket_high", "1.5"))) {
            throw config("the compaction's bucket_low must be below its bucket_high");
        }
        map.put("class", PACKAGE + strategy);
        return map;
    }

    /** That of a family that was not made by CQL. */
    static Map<String, String> of(FamilyOptions family) {
        Map<String, String> map = new TreeMap<>(DEFAULT);
        map.putAll(Map.of(
                "min_threshold", "" + family.minCompactionRuns(), "max_threshold", "" + family.maxCompactionRuns()));
        if (!family.compactionWindow().isZero()) {
            long minutes = family.compactionWindow().plusMillis(59_999).toMinutes();
            map.putAll(Map.of("class", PACKAGE + TIME_WINDOW, WINDOW_UNIT, "MINUTES", WINDOW_SIZE, "" + minutes));
        }
        return map;
    }

    static FamilyOptions applyTo(FamilyOptions family, Map<String, String> map) {
        return family.compactionWindow(window(map))
                .compactionThresholds(
                        Math.min(MAX_THRESHOLD, threshold(map, "min_threshold")),
                        Math.min(MAX_THRESHOLD, threshold(map, "max_threshold")));
    }

    /** One day unless it is given, as in Cassandra. Zero for another strategy, or for what 0.1.0 stored unchecked. */
    private static Duration window(Map<String, String> map) {
        Duration unit = WINDOW_UNITS.get(map.getOrDefault(WINDOW_UNIT, "DAYS"));
        String size = map.getOrDefault(WINDOW_SIZE, "1");
        if (!(PACKAGE + TIME_WINDOW).equals(map.get("class")) || unit == null || !size.matches("\\+?\\d{1,10}")) {
            return Duration.ZERO;
        }
        // No TTL is longer, so a wider window would merge the same runs.
        return Collections.min(
                List.of(unit.multipliedBy(Long.parseLong(size)), Duration.ofSeconds(Limits.TTL_SECONDS)));
    }

    private static int threshold(Map<String, String> map, String name) {
        return Integer.parseInt(map.getOrDefault(name, THRESHOLDS.get(name)));
    }
}
