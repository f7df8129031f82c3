package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.config;
import static java.util.Objects.requireNonNull;

import io.varve.FamilyOptions;
import io.varve.cql.ConfigurationException;
import io.varve.cql.internal.Limits;
import java.time.Duration;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/**
 * The options that a table was given. The engine acts on the grace period, the TTL, the compression, and the
 * thresholds and time window of compaction. The others are checked and kept, so that schemas move to and from Cassandra.
 */
public record TableOptions(Map<String, Object> given) {
    public static final TableOptions NONE = new TableOptions(Map.of());

    private static final Map<String, Rule> CACHING = Map.of(
            "keys", Rule.oneOf("(?i)", "ALL", "NONE"),
            "rows_per_partition", Rule.matching("ALL, NONE or a number", "(?i)all|none|\\d{1,9}"));
    private static final Map<String, Rule> WORDS = Map.of(
            "id", Rule.matching("a UUID", "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"),
            "memtable", Rule.oneOf("", "default", "skiplist", "trie"),
            "read_repair", Rule.oneOf("(?i)", "BLOCKING", "NONE"));
    private static final Map<String, Object> DEFAULTS = Map.ofEntries(
            Map.entry("additional_write_policy", "99p"),
            Map.entry("allow_auto_snapshot", true),
            Map.entry("bloom_filter_fp_chance", 0.01),
            Map.entry("caching", new TreeMap<>(Map.of("keys", "ALL", "rows_per_partition", "NONE"))),
            Map.entry("cdc", false),
            Map.entry("comment", ""),
            Map.entry("compaction", CompactionOption.DEFAULT),
            Map.entry("compression", CompressionOption.DEFAULT),
            Map.entry("crc_check_chance", 1.0),
            Map.entry("default_time_to_live", 0),
            Map.entry("extensions", Map.of()),
            Map.entry("gc_grace_seconds", 864_000),
            Map.entry("id", ""),
            Map.entry("incremental_backups", true),
            Map.entry("max_index_interval", 2048),
            Map.entry("memtable", "default"),
            Map.entry("memtable_flush_period_in_ms", 0),
            Map.entry("min_index_interval", 128),
            Map.entry("read_repair", "BLOCKING"),
            Map.entry("speculative_retry", "99p"));

    /** Those of a family that was not made by CQL. */
    static TableOptions of(FamilyOptions family) {
        return load(Map.of(
                "gc_grace_seconds",
                        Long.toString(
                                Math.min(Integer.MAX_VALUE, family.gcGrace().toSeconds())),
                "default_time_to_live",
                        Long.toString(family.defaultTtl().plusMillis(999).toSeconds()),
                "compaction", CompactionOption.of(family),
                "compression", CompressionOption.of(family.compression())));
    }

    /** Those of a stored statement, unchecked. */
    static TableOptions load(Map<String, Object> stored) {
        return new TableOptions(Settings.load(stored, DEFAULTS));
    }

    /** Checks only the changes, so that an option which an earlier release accepted is in no one's way. */
    public TableOptions with(Map<String, Object> written) {
        Map<String, Object> changes = Dialects.translate(written);
        Map<String, Object> merged = new TreeMap<>(Settings.merge(given, changes, DEFAULTS));
        changes.keySet().forEach(option -> merged.computeIfPresent(option, (name, value) -> check(name, value, true)));
        var options = new TableOptions(Collections.unmodifiableMap(merged));
        changes.keySet().forEach(options::checkRange);
        return options;
    }

    /** All that Cassandra 5 has, as it would keep them. What an earlier release stored and it would refuse is left out. */
    public Map<String, Object> all() {
        Map<String, Object> all = new TreeMap<>(DEFAULTS);
        if (Settings.asMap(get("compaction")).getOrDefault("class", "").endsWith(CompactionOption.LEVELED)) {
            all.put("bloom_filter_fp_chance", 0.1);
        }
        given.forEach((option, stored) -> {
            try {
                Dialects.translate(Map.of(option, stored))
                        .forEach((name, value) -> all.replace(name, check(name, value, false)));
            } catch (ConfigurationException e) {
                // The default stays.
            }
        });
        return all;
    }

    /** The one that WITH ID gave. */
    Optional<UUID> id() {
        return Optional.of(get("id").toString())
                .filter(requireNonNull(WORDS.get("id")).test())
                .map(UUID::fromString);
    }

    public int defaultTtlSeconds() {
        return (Integer) get("default_time_to_live");
    }

    public int graceSeconds() {
        return (Integer) get("gc_grace_seconds");
    }

    FamilyOptions applyTo(FamilyOptions family) {
        return CompactionOption.applyTo(family, Settings.asMap(get("compaction")))
                .gcGrace(Duration.ofSeconds(graceSeconds()))
                .defaultTtl(Duration.ofSeconds(defaultTtlSeconds()))
                .compression(CompressionOption.toEngine(Settings.asMap(get("compression"))));
    }

    private Object get(String option) {
        return requireNonNull(given.getOrDefault(option, DEFAULTS.get(option)));
    }

    /** @param strict whether a wrong entry of a map is refused, or else left out */
    private static Object check(String option, Object value, boolean strict) {
        if (WORDS.containsKey(option)) {
            Rule.apply("a table", WORDS, Map.of(option, value.toString()), true);
        }
        return switch (option) {
            case "additional_write_policy", "speculative_retry" -> RetryOption.check(option, value.toString());
            case "caching" -> {
                Map<String, String> caching = Rule.apply(option, CACHING, Settings.asMap(value), strict);
                CACHING.keySet()
                        .forEach(key -> caching.put(
                                key,
                                caching.getOrDefault(key, "NONE")
                                        .toUpperCase(Locale.ROOT)
                                        .replaceFirst("^0+$", "NONE")));
                yield caching;
            }
            case "compaction" -> CompactionOption.check(Settings.asMap(value), strict);
            case "compression" -> CompressionOption.check(Settings.asMap(value), strict);
            case "extensions" -> Map.of(); // Cassandra ignores them too.
            case "read_repair" -> value.toString().toUpperCase(Locale.ROOT);
            default -> value;
        };
    }

    private void checkRange(String option) {
        switch (option) {
            case "bloom_filter_fp_chance" -> requireBetween(option, 0.0000671, 1);
            case "crc_check_chance" -> requireBetween(option, 0, 1);
            case "default_time_to_live" -> requireBetween(option, 0, Limits.TTL_SECONDS);
            case "gc_grace_seconds", "memtable_flush_period_in_ms" -> requireBetween(option, 0, Integer.MAX_VALUE);
            case "min_index_interval", "max_index_interval" ->
                requireBetween("min_index_interval", 1, (Integer) get("max_index_interval"));
            default -> {}
        }
    }

    private void requireBetween(String option, Number least, Number most) {
        double value = ((Number) get(option)).doubleValue();
        if (!(value >= least.doubleValue() && value <= most.doubleValue())) {
            throw config("the option %s must be from %s to %s, not %s", option, least, most, get(option));
        }
    }
}
