package io.varve.engine.internal.manifest;

import io.varve.compaction.internal.Rules;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** A family's options, as they are stored. */
public record Settings(
        boolean tokenOrder,
        int versions,
        long graceMillis,
        long defaultTtlMillis,
        int minRuns,
        int maxRuns,
        Map<String, String> properties) {

    public Settings {
        properties = Collections.unmodifiableMap(new TreeMap<>(properties));
    }

    public Settings withLayout(boolean newTokenOrder, int newVersions) {
        return new Settings(newTokenOrder, newVersions, graceMillis, defaultTtlMillis, minRuns, maxRuns, properties);
    }

    public Settings withLifetimes(long newGraceMillis, long newDefaultTtlMillis) {
        return new Settings(tokenOrder, versions, newGraceMillis, newDefaultTtlMillis, minRuns, maxRuns, properties);
    }

    public Settings withThresholds(int newMinRuns, int newMaxRuns) {
        return new Settings(tokenOrder, versions, graceMillis, defaultTtlMillis, newMinRuns, newMaxRuns, properties);
    }

    public Settings withProperties(Map<String, String> newProperties) {
        return new Settings(tokenOrder, versions, graceMillis, defaultTtlMillis, minRuns, maxRuns, newProperties);
    }

    public Rules compactionRules() {
        return new Rules(versions, graceMillis, minRuns, maxRuns);
    }
}
