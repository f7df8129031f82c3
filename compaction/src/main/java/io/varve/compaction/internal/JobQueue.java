package io.varve.compaction.internal;

import io.varve.sstable.internal.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A family's jobs in progress. The one with the least left to do goes first, since that lowers the number of runs
 * soonest. A job that is passed over still gets about a fifth of the bytes.
 */
final class JobQueue {
    /** How many times the size of its own step a job lets others write before it takes a turn. */
    private static final int PATIENCE = 4;

    private static final class Waiting {
        final Job job;
        long bytesByOthers;

        Waiting(Job job) {
            this.job = job;
        }

        double impatience() {
            return (double) bytesByOthers / job.fileBytes();
        }
    }

    private final List<Waiting> queue = new ArrayList<>();

    void add(Job job) {
        queue.add(new Waiting(job));
    }

    void remove(Job job) {
        queue.removeIf(waiting -> waiting.job.equals(job));
    }

    void removeOwnerOf(Run run) {
        queue.removeIf(waiting -> waiting.job.owns(run));
    }

    void clear() {
        queue.clear();
    }

    boolean isEmpty() {
        return queue.isEmpty();
    }

    boolean contains(Job job) {
        return queue.stream().anyMatch(waiting -> waiting.job.equals(job));
    }

    boolean owns(Run run) {
        return queue.stream().anyMatch(waiting -> waiting.job.owns(run));
    }

    boolean isMergingTierOf(long runBytes) {
        return queue.stream().anyMatch(waiting -> SizeTiers.sameTier(waiting.job.tierBytes(), runBytes));
    }

    /** Forgets the jobs that have no input left, as after a truncation. */
    void forgetVanished(List<Run> runs) {
        queue.removeIf(waiting -> waiting.job.inputsIn(runs).isEmpty());
    }

    /** The job to step next. The turn counts even if the step fails, so one that keeps failing stops no other. */
    Job takeTurn(List<Run> runs) {
        Waiting next = queue.stream()
                .filter(waiting -> waiting.impatience() >= PATIENCE)
                .max(Comparator.comparingDouble(Waiting::impatience))
                .or(() -> queue.stream()
                        .min(Comparator.comparingLong(waiting -> Job.liveBytes(waiting.job.inputsIn(runs)))))
                .orElseThrow();
        for (Waiting waiting : queue) {
            waiting.bytesByOthers += next.job.fileBytes();
        }
        next.bytesByOthers = 0;
        return next.job;
    }
}
