package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.config;
import static java.util.Objects.requireNonNull;

import io.varve.Compression;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A table's option {@code compression}: what Cassandra 5 takes for each compressor, and what the engine makes of it. */
final class CompressionOption {
    private static final String PACKAGE = "org.apache.cassandra.io.compress.";
    private static final String ZSTD = PACKAGE + "ZstdCompressor";
    private static final String CHUNK = "chunk_length_in_kb";
    private static final Map<String, Rule> OF_ALL = Map.of(
            CHUNK,
            new Rule(
                    "a power of two",
                    Rule.between(1, Integer.MAX_VALUE / 1024)
                            .test()
                            .and(text -> Long.bitCount(Long.parseLong(text)) == 1)),
            "min_compress_ratio",
            new Rule(
                    "0 or at least 1",
                    Rule.NUMBER.test().and(text -> Double.parseDouble(text) == 0 || Double.parseDouble(text) >= 1)));
    private static final Map<String, Map<String, Rule>> OF_EACH = new TreeMap<>(Map.of(
            "DeflateCompressor", Map.of(),
            "LZ4Compressor",
                    Map.of(
                            "lz4_compressor_type",
                            Rule.oneOf("", "fast", "high"),
                            "lz4_high_compressor_level",
                            Rule.between(1, 17)),
            "NoopCompressor", Map.of(),
            "SnappyCompressor", Map.of(),
            "ZstdCompressor", Map.of("compression_level", Rule.between(-131_072, 22))));

    static final Map<String, String> DEFAULT = check(Map.of("class", "LZ4Compressor"), true);

    private CompressionOption() {}

    /** As Cassandra keeps it. */
    static Map<String, String> check(Map<String, String> given, boolean strict) {
        Map<String, String> entries = new TreeMap<>(given);
        if (given.isEmpty() || !Boolean.parseBoolean(Objects.toString(entries.remove("enabled"), "true"))) {
            if (strict && !entries.isEmpty()) {
                throw config("compression that is not enabled takes no other options");
            }
            return Map.of("enabled", "false");
        }
        String compressor = Settings.className("compression", entries, PACKAGE, List.copyOf(OF_EACH.keySet()))
                .substring(PACKAGE.length());
        entries.remove("class");
        Map<String, Rule> rules = new HashMap<>(OF_ALL);
        rules.putAll(requireNonNull(OF_EACH.get(compressor)));
        Map<String, String> map = Rule.apply(compressor, rules, entries, strict);
        map.putIfAbsent(CHUNK, "16");
        map.computeIfPresent(
                "min_compress_ratio",
                (key, ratio) -> Double.parseDouble(ratio) == 0
                        ? null
                        : Double.valueOf(ratio).toString());
        map.put("class", PACKAGE + compressor);
        return map;
    }

    static Map<String, String> of(Compression compression) {
        return compression == Compression.ZSTD ? check(Map.of("class", ZSTD), true) : DEFAULT;
    }

    /** Without zstd's library the option is only kept, so that a schema from Cassandra loads anywhere. */
    static Compression toEngine(Map<String, String> map) {
        boolean zstd = ZSTD.equals(map.get("class")) && !"false".equalsIgnoreCase(map.get("enabled"));
        return zstd && Compression.ZSTD.isAvailable() ? Compression.ZSTD : Compression.LZ4;
    }
}
