package io.varve.compaction.internal;

import io.varve.error.CorruptFileException;
import io.varve.sstable.internal.Run;
import io.varve.sstable.internal.TableFolder;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Compacts one family, a step at a time. One thread at a time. It holds no file between steps and needs no closing.
 *
 * <p>Work is looked for in this order: files that can be dropped unread, size-tiered merges, and then a merge that
 * reclaims deleted and expired data.
 */
public final class Compactor {
    private final Step.Tools tools;
    private final LongSupplier runIds;
    private final JobQueue jobs = new JobQueue();
    /** Runs with these files are left out of all but major compactions, so that damage does not stop their tier. */
    private final Set<Path> damaged = new HashSet<>();

    private @Nullable Job major;
    private @Nullable Lull lull;

    /**
     * @param minFileBytes the size of the files that small jobs write. Eight times as much disk is left free.
     * @param cancelled polled for every entry that is read, so it must be cheap
     */
    public Compactor(
            TableFolder folder,
            LongSupplier runIds,
            long minFileBytes,
            BooleanSupplier cancelled,
            CompactionCounts counts) {
        this.tools = new Step.Tools(folder, minFileBytes, cancelled, counts);
        this.runIds = runIds;
    }

    /** The input bytes of the size-tiered work that is due. */
    public static long pendingBytes(List<Run> runs, Rules rules) {
        return SizeTiers.due(runs, Run::liveBytes, rules).stream()
                .mapToLong(Job::liveBytes)
                .sum();
    }

    /**
     * Does one bounded piece of work and commits it. A step that throws leaves no file behind, and can be retried.
     *
     * @param commit takes over the reference to the created tables whatever happens, retains what the added runs hold,
     *     and deletes the files that no run holds any more. It may throw.
     * @return false if no work is due or it was cancelled
     */
    public boolean step(Situation situation, Consumer<RunEdit> commit) {
        if (tools.cancelled().getAsBoolean() || (lull != null && lull.holdsIn(situation))) {
            return false;
        }
        lull = null;
        jobs.forgetVanished(situation.runs());
        var deadlines = new Deadlines(situation.nowMillis(), situation.rules().graceMillis());
        try {
            if (dropExpiredFiles(situation, deadlines, commit) || stepJob(situation, deadlines, commit)) {
                return true;
            }
            lull = Lull.of(situation, deadlines.nextMillis());
            return false;
        } catch (CancellableCursor.Cancelled e) {
            return false;
        } catch (CorruptFileException e) {
            damaged.add(e.file());
            situation.runs().stream().filter(this::isDamaged).forEach(jobs::removeOwnerOf);
            throw e;
        }
    }

    /** Starts to merge all these runs, in place of the jobs in progress. At its end everything droppable has gone. */
    public void startMajor(Situation situation) {
        jobs.clear();
        lull = null;
        major = situation.runs().isEmpty() ? null : start(situation.runs());
    }

    public boolean isMajorRunning() {
        return major != null && jobs.contains(major);
    }

    private boolean dropExpiredFiles(Situation situation, Deadlines deadlines, Consumer<RunEdit> commit) {
        var expired = new ExpiredFiles(situation, deadlines);
        if (expired.count() == 0) {
            return false;
        }
        commit.accept(expired.drop());
        tools.counts().addDrop(expired.count());
        return true;
    }

    private boolean stepJob(Situation situation, Deadlines deadlines, Consumer<RunEdit> commit) {
        startDueTiers(situation);
        if (jobs.isEmpty()) {
            List<Run> wasteful = Reclaim.choose(freeRuns(situation), situation, deadlines, tools.cancelled());
            if (wasteful.isEmpty()) {
                return false;
            }
            start(wasteful);
        }
        Job job = jobs.takeTurn(situation.runs());
        if (new Step(tools, job, situation, deadlines).run(commit)) {
            jobs.remove(job);
        }
        return true;
    }

    /** A tier has one job at a time. When merging lags, the next job then takes more runs, and writes less for each. */
    private void startDueTiers(Situation situation) {
        for (List<Run> group : SizeTiers.due(freeRuns(situation), Run::liveBytes, situation.rules())) {
            if (!jobs.isMergingTierOf(Job.largestBytes(group))) {
                start(group);
            }
        }
    }

    private List<Run> freeRuns(Situation situation) {
        return situation.runs().stream()
                .filter(run -> !jobs.owns(run) && !isDamaged(run))
                .toList();
    }

    private boolean isDamaged(Run run) {
        return run.pieces().stream()
                .anyMatch(piece -> damaged.contains(piece.table().file()));
    }

    private Job start(List<Run> inputs) {
        Job job = Job.of(inputs, runIds.getAsLong(), tools.minFileBytes());
        jobs.add(job);
        return job;
    }
}
