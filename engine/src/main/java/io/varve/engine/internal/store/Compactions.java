package io.varve.engine.internal.store;

import io.varve.compaction.internal.Compactor;
import io.varve.compaction.internal.Rules;
import io.varve.compaction.internal.RunEdit;
import io.varve.compaction.internal.Situation;
import io.varve.core.internal.bytes.MalformedException;
import io.varve.core.internal.system.Scheduler;
import io.varve.error.CorruptFileException;
import io.varve.error.StorageException;
import io.varve.error.VarveException;
import io.varve.sstable.internal.Run;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Gives the families turns at compaction, one step each. */
public final class Compactions {
    private static final int CHECK_TICKS = 4;
    private static final int RETRY_TICKS = 8;

    private static final class Request {
        volatile boolean done;
        volatile @Nullable VarveException failure;
    }

    /** One family's compaction. The worker alone writes these fields, except as noted. */
    private static final class Job {
        final Family family;
        final Compactor compactor;
        final BulkLoad load;
        /** Added to by callers of {@link #compact}. */
        final Queue<Request> requested = new ConcurrentLinkedQueue<>();
        /** Those that wait for the major compaction in progress. */
        final List<Request> started = new ArrayList<>();

        /** Guarded by the {@code Compactions}. */
        int excessRuns;

        volatile @Nullable VarveException failure;
        volatile long retryAtTick;

        Job(Family family, Compactor compactor, BulkLoad load) {
            this.family = family;
            this.compactor = compactor;
            this.load = load;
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
        var request = new Request();
        job.requested.add(request);
        enqueue(job);
        context.health().await("a compaction", () -> request.done || family.isDropped());
        family.checkUsable();
        rethrow(request.failure, null);
    }

    /** Looks at every family now, and returns when none has work due. */
    public void awaitIdle() {
        VarveException earlier = lastFailure;
        for (Family family : catalog.families()) {
            Job job = job(family);
            job.load.end();
            enqueue(job);
        }
        context.health().await("compaction", () -> !worker.isBusy());
        rethrow(lastFailure, earlier);
    }

    /** A store that is only ever open for a moment adds a run each time, and has no other chance to merge them. */
    void awaitBacklog() {
        List<Job> behind = catalog.families().stream()
                .map(this::job)
                .filter(this::isBehind)
                .toList();
        if (!behind.isEmpty()) {
            behind.forEach(this::enqueue);
            context.scheduler()
                    .awaitUninterruptibly(
                            () -> !worker.isBusy() || behind.stream().noneMatch(this::isBehind));
        }
    }

    /** By how many runs the worst family is past what compaction should allow. */
    int excessRuns() {
        return excessRuns;
    }

    void afterFlush(Family family, long memtableBytes) {
        if (memtableBytes >= context.sizes().memtableBytes()) {
            job(family).load.noteFullFlush(tick, family.folder().freeBytes());
        }
        consider(family);
    }

    /** Gives a family a turn, unless it is resting after a failure. */
    private void consider(Family family) {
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
            for (Job job : List.copyOf(jobs.values())) {
                if (job.family.isDropped()) {
                    measureBacklog(job);
                    jobs.remove(job.family);
                }
            }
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
                                () -> context.health().isClosed() || family.isDropped()),
                        new BulkLoad(context.counters(), context.sizes().memtableBytes())));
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
                job.retryAtTick = tick + RETRY_TICKS;
                job.failure = context.health()
                        .report("compaction of " + job.family.schema().qualifiedName(), e, job.failure);
                lastFailure = job.failure;
                start(job, job.requested.size());
                finish(job, job.failure);
            }
        }
        measureBacklog(job);
        return true;
    }

    private boolean advance(Job job) {
        context.health().checkNotReadOnly();
        // Both come before the view. It then holds what the requesters flushed, and lacks only writes after this time.
        int requested = job.requested.size();
        long nowMillis = context.clock().nowMillis();
        View view = job.family.pin();
        boolean worked;
        try {
            var situation = new Situation(view.runs(), view.memtableMinTimestamp(), nowMillis, rules(job));
            if (requested > 0 && !job.compactor.isMajorRunning()) {
                job.compactor.startMajor(situation);
                start(job, requested);
            }
            worked = job.compactor.step(situation, edit -> commit(job.family, edit));
        } catch (MalformedException e) {
            throw job.family.damage(e);
        } finally {
            view.release();
        }
        if (!job.compactor.isMajorRunning()) {
            finish(job, null);
        }
        return worked || !job.requested.isEmpty();
    }

    private void commit(Family family, RunEdit edit) {
        catalog.commitCompaction(family, edit);
        Counters counters = context.counters();
        edit.created().forEach(table -> counters.compactedBytes.add(table.sizeBytes()));
        counters.purges.add(edit.purged());
        counters.purgesRefused.add(edit.purgesRefused());
    }

    private static void start(Job job, int requests) {
        for (int i = 0; i < requests; i++) {
            job.started.add(job.requested.remove());
        }
    }

    private static void finish(Job job, @Nullable VarveException failure) {
        for (Request request : job.started) {
            request.failure = failure;
            request.done = true;
        }
        job.started.clear();
    }

    private synchronized void measureBacklog(Job job) {
        int excess = excess(job);
        if (excess != job.excessRuns) {
            job.excessRuns = excess;
            excessRuns = jobs.values().stream()
                    .mapToInt(each -> each.excessRuns)
                    .max()
                    .orElse(0);
        }
    }

    /** Slowing writers helps only while compaction has work that it can do. */
    private int excess(Job job) {
        List<Run> runs = job.family.unpinnedView().runs();
        Rules rules = rules(job);
        long waiting = rules.loadRunBytes() > 0 ? 2 * Rules.LOAD_RUNS : 0;
        long excess = runs.size() - Math.max(32, 8L * rules.minRuns()) - waiting;
        boolean lagging =
                excess > 0 && job.failure == null && !job.family.isDropped() && Compactor.pendingBytes(runs, rules) > 0;
        return lagging ? (int) excess : 0;
    }

    /** Whether it has far too many runs, or too many that take no time to merge. */
    private boolean isBehind(Job job) {
        List<Run> runs = job.family.unpinnedView().runs();
        Rules rules = rules(job);
        long dueBytes =
                runs.size() > 2 * rules.minRuns() && job.failure == null ? Compactor.pendingBytes(runs, rules) : 0;
        return dueBytes > 0 && (dueBytes <= context.sizes().fileBytes() || excess(job) > 0);
    }

    private Rules rules(Job job) {
        return job.load.adjust(job.family.schema().settings().compactionRules(), tick);
    }

    private void rethrow(@Nullable VarveException failure, @Nullable VarveException earlier) {
        if (failure != null && Failures.isNew(failure, earlier)) {
            context.health().checkWritable();
            throw failure instanceof CorruptFileException
                    ? failure
                    : new StorageException("cannot compact: " + failure.getMessage(), failure);
        }
    }
}
