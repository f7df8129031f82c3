package io.varve.compaction.internal;

import io.varve.sstable.internal.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Chooses a merge for the sake of the space that deleted and expired data takes, when no tier is due. */
final class Reclaim {
    /** A merge must free this share of its input, so it writes at most four bytes for each that it frees. */
    private static final double MIN_GARBAGE_SHARE = 0.2;

    private Reclaim() {}

    /** One run if it repays a rewrite alone, else all of them if they do together, else none. */
    static List<Run> choose(List<Run> runs, Situation situation, Deadlines deadlines, BooleanSupplier cancelled) {
        List<Run> aged = runs.stream()
                .filter(run -> run.pieces().stream()
                        .anyMatch(piece -> deadlines.hasAgedAnyOf(piece.table().stats())))
                .toList();
        var candidates = new ArrayList<List<Run>>();
        aged.forEach(run -> candidates.add(List.of(run)));
        if (!aged.isEmpty() && runs.size() > 1) {
            candidates.add(runs);
        }
        return candidates.stream()
                .filter(inputs ->
                        new GarbageEstimate(inputs, situation, deadlines, cancelled).share() > MIN_GARBAGE_SHARE)
                .findFirst()
                .orElse(List.of());
    }
}
