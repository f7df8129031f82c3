package io.varve.engine.internal.store;

import io.varve.core.internal.system.Scheduler;
import io.varve.error.CorruptFileException;
import io.varve.error.StorageException;
import io.varve.error.VarveException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives the families turns at compaction, one step each. */
public final class Compactions {
    private static final int CHECK_TICKS = 4;

    private final StoreState state;
    private final Context context;
    private final Worker worker;
    private final Map<Family, FamilyCompaction> byFamily = new ConcurrentHashMap<>();
    /** Guarded by itself. */
    private final Set<FamilyCompaction> turns = new LinkedHashSet<>();

    private volatile long tick;
    private volatile int excessRuns;
    private volatile @Nullable VarveException lastFailure;

    Compactions(StoreState state) {
        this.state = state;
        context = state.context();
        worker = new Worker(context.scheduler(), Scheduler.Lane.COMPACTION, this::step);
    }

    /** Merges all of a family's runs, and returns when that is done. */
    public void compact(Family family) {
        FamilyCompaction compaction = of(family);
        var request = compaction.requestMajor();
        enqueue(compaction);
        context.health().await("a compaction", () -> request.isDone() || family.isDropped());
        family.checkUsable();
        request.join().ifPresent(this::rethrow);
    }

    /** Looks at every family now, and returns when none has work due. */
    public void awaitIdle() {
        VarveException earlier = lastFailure;
        for (FamilyCompaction compaction : ofAllFamilies()) {
            compaction.load.end();
            enqueue(compaction);
        }
        context.health().await("compaction", () -> !worker.isBusy());
        VarveException latest = lastFailure;
        if (latest != null && Failures.isNew(latest, earlier)) {
            rethrow(latest);
        }
    }

    /** A store that is only ever open for a moment adds a run each time, and has no other chance to merge them. */
    void awaitBacklog() {
        Predicate<FamilyCompaction> isBehind = compaction -> compaction.isBehind(tick);
        List<FamilyCompaction> behind =
                ofAllFamilies().stream().filter(isBehind).toList();
        if (!behind.isEmpty()) {
            behind.forEach(this::enqueue);
            context.scheduler()
                    .awaitUninterruptibly(
                            () -> !worker.isBusy() || behind.stream().noneMatch(isBehind));
        }
    }

    /** By how many runs the worst family is past what compaction should allow. */
    int excessRuns() {
        return excessRuns;
    }

    void afterFlush(Family family, long memtableBytes) {
        FamilyCompaction compaction = of(family);
        if (memtableBytes >= context.sizes().memtableBytes()) {
            compaction.load.noteFullFlush(tick, family.folder().freeBytes());
        }
        consider(compaction);
    }

    /** Time alone makes work: cells expire, and grace periods end. */
    void tick(long newTick) {
        tick = newTick;
        if (newTick % CHECK_TICKS == 0) {
            for (FamilyCompaction compaction : List.copyOf(byFamily.values())) {
                if (compaction.family.isDropped()) {
                    measureBacklog(compaction);
                    byFamily.remove(compaction.family);
                }
            }
            ofAllFamilies().forEach(this::consider);
        }
    }

    void stop() {
        worker.stop();
    }

    private FamilyCompaction of(Family family) {
        return byFamily.computeIfAbsent(family, unused -> new FamilyCompaction(state, family));
    }

    private List<FamilyCompaction> ofAllFamilies() {
        return state.catalog().families().stream().map(this::of).toList();
    }

    private void consider(FamilyCompaction compaction) {
        measureBacklog(compaction);
        if (!compaction.isResting(tick)) {
            enqueue(compaction);
        }
    }

    private void enqueue(FamilyCompaction compaction) {
        synchronized (turns) {
            turns.add(compaction);
        }
        worker.wake();
    }

    private boolean step() {
        FamilyCompaction compaction;
        synchronized (turns) {
            if (turns.isEmpty()) {
                return false;
            }
            compaction = turns.iterator().next();
            turns.remove(compaction);
        }
        try {
            if (compaction.step(tick)) {
                enqueue(compaction);
            }
        } catch (RuntimeException | Error e) {
            if (!compaction.isCancelled()) {
                lastFailure = compaction.fail(e, tick);
                compaction.failRequests();
            }
        }
        measureBacklog(compaction);
        return true;
    }

    private synchronized void measureBacklog(FamilyCompaction compaction) {
        int excess = compaction.excessRuns(tick);
        if (excess != compaction.knownExcessRuns) {
            compaction.knownExcessRuns = excess;
            excessRuns = byFamily.values().stream()
                    .mapToInt(each -> each.knownExcessRuns)
                    .max()
                    .orElse(0);
        }
    }

    private void rethrow(VarveException failure) {
        context.health().checkWritable();
        throw failure instanceof CorruptFileException
                ? failure
                : new StorageException("cannot compact: " + failure.getMessage(), failure);
    }
}
