package io.varve.compaction.internal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * The size-tiered choice, a pure function of sizes. A merge is due when {@code minRuns} runs lie within a factor of
 * three. So when none is due, each such factor holds fewer, and the number of runs is logarithmic in their sizes.
 */
final class SizeTiers {
    /** Below the default of four runs to a merge, so that an output leaves the tier of its inputs. */
    private static final int TIER_RATIO = 3;

    private SizeTiers() {}

    /** The disjoint groups that are due. Groups and their members ascend in size. */
    static <T> List<List<T>> due(List<T> runs, ToLongFunction<T> size, Rules rules) {
        List<T> bySize = runs.stream().sorted(Comparator.comparingLong(size)).toList();
        var groups = new ArrayList<List<T>>();
        int firstFree = 0;
        int start = 0;
        while (start < bySize.size()) {
            long smallest = size.applyAsLong(bySize.get(start));
            int end = start + 1;
            while (end < bySize.size()
                    && end - start < rules.maxRuns()
                    && sameTier(smallest, size.applyAsLong(bySize.get(end)))) {
                end++;
            }
            if (end - start < rules.runsNeeded(size.applyAsLong(bySize.get(end - 1)))) {
                start++;
            } else {
                // Smaller runs come along. They add little, and may never fill a tier of their own.
                groups.add(bySize.subList(Math.max(firstFree, end - rules.maxRuns()), end));
                firstFree = end;
                start = end;
            }
        }
        return groups;
    }

    static boolean sameTier(long aBytes, long bBytes) {
        return Math.max(aBytes, bBytes) <= TIER_RATIO * Math.min(aBytes, bBytes);
    }
}
