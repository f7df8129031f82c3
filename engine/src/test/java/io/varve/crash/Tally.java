package io.varve.crash;

import io.varve.testkit.DiskOperation;
import java.util.Arrays;
import java.util.Locale;

/** What some histories went through. */
final class Tally {
    private final long[] byPhase = new long[Phase.values().length];
    long kills;
    long cutsAfterKills;
    long continued;
    long checkpoints;
    long purges;

    /** A hash of every disk operation and every recovered state, in order. */
    long trace;

    void count(Phase phase) {
        byPhase[phase.ordinal()]++;
    }

    void trace(DiskOperation operation) {
        trace(operation.verb().ordinal() + 31L * operation.path().toString().hashCode());
    }

    void trace(long event) {
        trace = trace * 1_000_003 + event;
    }

    long crashes() {
        return Arrays.stream(byPhase).sum();
    }

    double percent(Phase phase) {
        return 100.0 * byPhase[phase.ordinal()] / Math.max(1, crashes());
    }

    @Override
    public String toString() {
        var text = new StringBuilder();
        for (Phase phase : Phase.values()) {
            String name = phase.name().toLowerCase(Locale.ROOT);
            text.append(String.format(
                    Locale.ROOT, "  %-11s%,10d %5.1f%%%n", name, byPhase[phase.ordinal()], percent(phase)));
        }
        return text
                + String.format(
                        Locale.ROOT,
                        "  %,d were kills and the rest power cuts, %,d of those while recovering from a kill.%n"
                                + "  %,d recovered stores worked on, %,d checkpoints were read, %,d purges happened.",
                        kills,
                        cutsAfterKills,
                        continued,
                        checkpoints,
                        purges);
    }
}
