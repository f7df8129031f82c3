package io.varve.compaction.internal;

import io.varve.sstable.internal.Run;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The intent to merge some runs into one. Its progress is recorded in the runs alone, so it pins nothing, and
 * forgetting it at any point leaves ordinary runs.
 *
 * @param fileBytes the size of the file that a step aims to write
 * @param tierBytes the size of the largest input at the start
 */
record Job(Set<Long> inputIds, long outputId, long fileBytes, long tierBytes) {
    /** An input file stays on disk until all of it has been merged, so files must be a small part of their run. */
    private static final int FILES_PER_RUN = 32;

    private static final long MAX_FILE_BYTES = 256L << 20;

    static Job of(List<Run> inputs, long outputId, long minFileBytes) {
        return new Job(
                inputs.stream().map(Run::id).collect(Collectors.toUnmodifiableSet()),
                outputId,
                fileBytes(liveBytes(inputs), minFileBytes),
                largestBytes(inputs));
    }

    static long fileBytes(long inputBytes, long minFileBytes) {
        return Math.max(minFileBytes, Math.min(inputBytes / FILES_PER_RUN, MAX_FILE_BYTES));
    }

    static long liveBytes(List<Run> runs) {
        return runs.stream().mapToLong(Run::liveBytes).sum();
    }

    static long largestBytes(List<Run> runs) {
        return runs.stream().mapToLong(Run::liveBytes).max().orElse(0);
    }

    /** What is left of the inputs. */
    List<Run> inputsIn(List<Run> runs) {
        return runs.stream().filter(run -> inputIds.contains(run.id())).toList();
    }

    boolean owns(Run run) {
        return run.id() == outputId || inputIds.contains(run.id());
    }
}
