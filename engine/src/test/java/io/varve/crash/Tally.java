package io.varve.crash;

import io.varve.testkit.DiskOperation;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** What some histories went through. */
final class Tally {
    private final Map<Phase, Long> byPhase = new EnumMap<>(Phase.class);
    long kills;
    long cutsAfterKills;
    long inUpgrades;
    long continued;
    long checkpoints;
    long backups;
    long readers;
    long purges;
    long resumedFeeds;
    long clockSteps;
    long fromFormat1;
    long largeBatches;
    long transactions;
    long groups;
    long rowRanges;
    long series;

    /** A hash of every disk operation and every recovered state, in order. */
    long trace;

    void count(Phase phase) {
        byPhase.merge(phase, 1L, Long::sum);
    }

    /** Takes in the counts of other histories. */
    void add(Tally other) {
        other.byPhase.forEach((phase, count) -> byPhase.merge(phase, count, Long::sum));
        kills += other.kills;
        cutsAfterKills += other.cutsAfterKills;
        inUpgrades += other.inUpgrades;
        continued += other.continued;
        checkpoints += other.checkpoints;
        backups += other.backups;
        readers += other.readers;
        purges += other.purges;
        resumedFeeds += other.resumedFeeds;
        clockSteps += other.clockSteps;
        fromFormat1 += other.fromFormat1;
        largeBatches += other.largeBatches;
        transactions += other.transactions;
        groups += other.groups;
        rowRanges += other.rowRanges;
        series += other.series;
    }

    void trace(DiskOperation operation) {
        trace(operation.verb().name().hashCode()
                + 31L * operation.path().toString().hashCode());
    }

    void trace(long event) {
        trace = trace * 1_000_003 + event;
    }

    long crashes() {
        return byPhase.values().stream().mapToLong(Long::longValue).sum();
    }

    double percent(Phase phase) {
        return 100.0 * byPhase.getOrDefault(phase, 0L) / Math.max(1, crashes());
    }

    @Override
    public String toString() {
        var text = new StringBuilder();
        for (Phase phase : Phase.values()) {
            String name = phase.name().toLowerCase(Locale.ROOT);
            text.append(String.format(
                    Locale.ROOT, "  %-11s%,10d %5.1f%%%n", name, byPhase.getOrDefault(phase, 0L), percent(phase)));
        }
        return text
                + String.format(
                        Locale.ROOT,
                        "  %,d were kills and the rest power cuts, %,d of those while recovering from a kill.%n"
                                + "  %,d befell a store begun in format 1, %,d of those before its first write ended.%n"
                                + "  The workload had %,d large batches, %,d transactions, %,d putAlls,%n"
                                + "  %,d deletions of a range of rows and %,d time series.%n"
                                + "  %,d recovered stores worked on, %,d checkpoints were read, %,d purges happened.%n"
                                + "  %,d backups were restored, and %,d readers opened beside the writer.%n"
                                + "  %,d feeds were resumed from a saved position, and the clock stepped ahead %,d times.",
                        kills,
                        cutsAfterKills,
                        fromFormat1,
                        inUpgrades,
                        largeBatches,
                        transactions,
                        groups,
                        rowRanges,
                        series,
                        continued,
                        checkpoints,
                        purges,
                        backups,
                        readers,
                        resumedFeeds,
                        clockSteps);
    }
}
