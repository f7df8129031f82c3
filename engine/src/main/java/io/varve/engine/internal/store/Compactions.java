package io.varve.engine.internal.store;

import io.varve.compaction.internal.Compactor;
import io.varve.compaction.internal.Rules;
import io.varve.compaction.internal.Situation;
import io.varve.core.internal.system.Scheduler;
import io.varve.error.CorruptFileException;
import io.varve.error.StorageException;
import io.varve.error.VarveException;
import io.varve.sstable.internal.Run;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Gives the families turns at compaction, one step each. */
public final class Compactions {
    private static final int CHECK_TICKS = 4;
    private static final int RETRY_TICKS = 8;
    private static final int RETRY_DAMAGED_TICKS = 2400;

    /** One family's compaction. The worker alone writes these fields, except as noted. */
    private static final class Job {
        final Family family;
        final Compactor compactor;
        /** Raised by callers of {@link #compact}. */
        final AtomicLong majorsRequested = new AtomicLong();

        long majorsStarted;
        volatile long majorsDone;
        volatile @Nullable VarveException failure;
        volatile long retryAtTick;

        Job(Family family, Compactor compactor) {
            this.family = family;
            this.compactor = compactor;
        }
    }

    private final Context context;
    private final Catalog catalog;
    private final Ledger ledger;
    private final Worker worker;
    private final Map<Family, Job> jobs = new ConcurrentHashMap<>();
    /** Guarded by itself. */
    private final Set<Job> turns = new LinkedHashSet<>();

    private volatile long tick;
    private volatile int excessRuns;
    private volatile @Nullable VarveException lastFailure;

    Compactions(Core core) {
        context = core.context();
        catalog = core.catalog();
        ledger = core.ledger();
        worker = new Worker(context.scheduler(), Scheduler.Lane.COMPACTION, this::step);
    }

    /** Merges all of a family's runs, and returns when that is done. */
    public void compact(Family family) {
        Job job = job(family);
        VarveException earlier = job.failure;
        long ticket = job.majorsRequested.incrementAndGet();
        enqueue(job);
        while (job.majorsDone < ticket) {
            context.health()
                    .await(
                            "a compaction",
                            () -> job.majorsDone >= ticket || family.isDropped() || Health.isNew(job.failure, earlier));
            family.checkUsable();
            if (job.majorsDone < ticket) {
                rethrow(job.failure, earlier);
            }
        }
    }

    /** Looks at every family now, and returns when none has work due. */
    public void awaitIdle() {
        VarveException earlier = lastFailure;
        catalog.families().forEach(family -> enqueue(job(family)));
        context.health().await("compaction", () -> !worker.isBusy());
        rethrow(lastFailure, earlier);
    }

    /** By how many runs the worst family is past what compaction should allow. */
    int excessRuns() {
        return excessRuns;
    }

    /** Gives a family a turn, unless it is resting after a failure. */
    void consider(Family family) {
        Job job = job(family);
        measureBacklog(job);
        if (tick >= job.retryAtTick) {
            enqueue(job);
        }
    }

    /** Time alone makes work: cells expire, and grace periods end. */
    void tick(long newTick) {
        tick = newTick;
        if (newTick % CHECK_TICKS == 0) {
            jobs.keySet().removeIf(Family::isDropped);
            catalog.families().forEach(this::consider);
        }
    }

    void stop() {
        worker.stop();
    }

    private Job job(Family family) {
        return jobs.computeIfAbsent(
                family,
                unused -> new Job(
                        family,
                        new Compactor(
                                family.folder(),
                                ledger::newFileId,
                                context.sizes().fileBytes(),
                                () -> context.health().isClosed() || family.isDropped(),
                                context.counters().compaction)));
    }

    private void enqueue(Job job) {
        synchronized (turns) {
            turns.add(job);
        }
        worker.wake();
    }

    private boolean step() {
        Job job;
        synchronized (turns) {
            if (turns.isEmpty()) {
                return false;
            }
            job = turns.iterator().next();
            turns.remove(job);
        }
        try {
            boolean more = advance(job);
            job.failure = null;
            job.retryAtTick = 0;
            if (more) {
                enqueue(job);
            }
        } catch (RuntimeException | Error e) {
            if (!context.health().isClosed() && !job.family.isDropped()) {
                job.retryAtTick = tick + (e instanceof CorruptFileException ? RETRY_DAMAGED_TICKS : RETRY_TICKS);
                job.failure = context.health()
                        .report("compaction of " + job.family.schema().qualifiedName(), e, job.failure);
                lastFailure = job.failure;
            }
        }
        measureBacklog(job);
        return true;
    }

    private boolean advance(Job job) {
        context.health().checkNotReadOnly();
        // Both come before the view. It then holds what the requesters flushed, and lacks only writes after this time.
        long requested = job.majorsRequested.get();
        long nowMillis = context.clock().nowMillis();
        View view = job.family.pin();
        boolean worked;
        try {
            var situation = new Situation(view.runs(), view.memtableMinTimestamp(), nowMillis, rules(job.family));
            if (requested > job.majorsStarted && !job.compactor.isMajorRunning()) {
                job.compactor.startMajor(situation);
                job.majorsStarted = requested;
            }
            worked = job.compactor.step(situation, edit -> catalog.commitCompaction(job.family, edit));
        } finally {
            view.release();
        }
        if (!job.compactor.isMajorRunning()) {
            job.majorsDone = job.majorsStarted;
        }
        return worked || job.majorsDone < requested;
    }

    private void measureBacklog(Job job) {
        if (excessRuns > 0 || excess(job) > 0) {
            excessRuns =
                    jobs.values().stream().mapToInt(Compactions::excess).max().orElse(0);
        }
    }

    /** Slowing writers helps only while compaction has work that it can do. */
    private static int excess(Job job) {
        List<Run> runs = job.family.unpinnedView().runs();
        Rules rules = rules(job.family);
        long excess = runs.size() - Math.max(32, 8L * rules.minRuns());
        boolean lagging =
                excess > 0 && job.failure == null && !job.family.isDropped() && Compactor.pendingBytes(runs, rules) > 0;
        return lagging ? (int) excess : 0;
    }

    private static Rules rules(Family family) {
        return family.schema().settings().compactionRules();
    }

    private void rethrow(@Nullable VarveException failure, @Nullable VarveException earlier) {
        if (failure != null && Health.isNew(failure, earlier)) {
            context.health().checkWritable();
            throw failure instanceof CorruptFileException
                    ? failure
                    : new StorageException("cannot compact: " + failure.getMessage(), failure);
        }
    }
}
