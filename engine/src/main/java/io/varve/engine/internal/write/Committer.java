package io.varve.engine.internal.write;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.varve.core.internal.batch.BatchReader;
import io.varve.core.internal.batch.BatchWriter;
import io.varve.core.internal.bytes.NotInlined;
import io.varve.core.internal.collect.LongList;
import io.varve.core.internal.entry.KeyRange;
import io.varve.engine.internal.env.Context;
import io.varve.engine.internal.feed.Feed;
import io.varve.engine.internal.feed.FeedHead;
import io.varve.engine.internal.feed.Feeds;
import io.varve.engine.internal.manifest.Settings;
import io.varve.engine.internal.read.Condition;
import io.varve.engine.internal.version.CachedRow;
import io.varve.engine.internal.version.Catalog;
import io.varve.engine.internal.version.CommitSequence;
import io.varve.engine.internal.version.Family;
import io.varve.engine.internal.version.ReadView;
import io.varve.engine.internal.version.VersionSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts batches into the log and the memtables. A commit has three parts, and only the second holds the commit lock:
 *
 * <ol>
 *   <li>Wait for memory, read the clock, and test the conditions.
 *   <li>Take a timestamp, append to the log, and apply to the memtables. No reader sees the batch yet.
 *   <li>Wait for the disk if the batch or another that is applied asked to, and make it visible: {@link StoreLog#publish}.
 * </ol>
 *
 * <p>For example, batch 7 asks for a sync and batch 8 does not. Both are applied, and 8 waits with 7, since readers see
 * a prefix of the commits. Meanwhile 9 and 10 are applied, and one more sync serves them both.
 *
 * <p>{@link ConditionTests} has the conditions, and {@link LargeCommits} the batches that are too large for the log.
 */
public final class Committer {
    private final CommitLock lock;
    private final Context context;
    private final Catalog catalog;
    private final CommitSequence sequence;
    private final StoreLog log;
    private final Timestamps timestamps;
    private final Freezer freezer;
    private final Throttle throttle;
    private final Fences fences;
    private final ConditionTests conditionTests;
    private final Feeds feeds;
    private final Priority priority = new Priority();

    @GuardedBy("lock")
    private final BatchReader operations = new BatchReader();

    @GuardedBy("lock")
    private final CachedRow cachedRow = new CachedRow();

    @GuardedBy("lock")
    private final Watches watches = new Watches();

    public Committer(
            CommitLock lock,
            VersionSet versions,
            StoreLog log,
            Timestamps timestamps,
            Freezer freezer,
            FlushQueue flushes) {
        this.lock = lock;
        context = versions.context();
        catalog = versions.catalog();
        sequence = versions.sequence();
        this.log = log;
        this.timestamps = timestamps;
        this.freezer = freezer;
        throttle = new Throttle(versions, log, flushes);
        fences = new Fences(lock, versions, watches);
        conditionTests = new ConditionTests(lock, versions, watches, fences);
        feeds = new Feeds(versions);
    }

    public Feeds feeds() {
        return feeds;
    }

    public Priority priority() {
        return priority;
    }

    /**
     * Applies a batch, and returns the sequence number to publish.
     *
     * @param byManager whether a family's manager made it, who alone may write to a managed family
     * @param hasTurn whether {@link Priority} has admitted it already
     */
    @NotInlined
    public long apply(BatchWriter batch, boolean durable, boolean byManager, boolean hasTurn) {
        int steps = prepare(batch, hasTurn);
        while (true) {
            long nowMicros = context.clock().nowMicros();
            Family fenced;
            long written = 0;
            synchronized (lock) {
                fenced = checkAndFindFenced(batch, byManager);
                if (fenced == null) {
                    written = write(batch, steps, /* conditional= */ false, nowMicros, durable);
                }
            }
            if (fenced == null) {
                timestamps.pace(batch, steps, nowMicros);
                return written;
            }
            fences.await(fenced);
        }
    }

    /** {@link #apply}, if the conditions hold. */
    public Outcome applyIf(
            BatchWriter batch, List<Condition> conditions, boolean durable, boolean byManager, boolean hasTurn) {
        int steps = prepare(batch, hasTurn);
        Outcome outcome = conditionTests.runIf(
                HiddenWrites.addConditions(catalog, batch, conditions), new ConditionTests.Action() {
                    @Override
                    public @Nullable Family checkAndFindFenced() {
                        return Committer.this.checkAndFindFenced(batch, byManager);
                    }

                    @Override
                    public long run(long nowMicros) {
                        synchronized (lock) {
                            return write(batch, steps, /* conditional= */ true, nowMicros, durable);
                        }
                    }
                });
        if (outcome.violation() == null) {
            timestamps.pace(batch, steps, context.clock().latestMillis() * 1_000);
        }
        return outcome;
    }

    /**
     * Orders a batch, or a chunk of a large one, and returns once it may be written.
     *
     * @return its highest <em>step</em>: what an operation adds to the timestamp to beat an earlier one
     */
    public int orderAndAdmit(BatchWriter batch) {
        context.health().checkWritable();
        int steps = batch.orderOperations();
        throttle.admit(batch);
        return steps;
    }

    /** The timestamp with which a view shows a batch that is not committed. */
    public long timestampForPreview(ReadView view, boolean conditional, long nowMicros) {
        return timestamps.baseForPreview(view.version().maxTimestamp(), conditional, nowMicros);
    }

    public long reserveTimestamp() {
        return timestamps.reserve(context.clock().nowMicros());
    }

    /** A timestamp in program order within a range or, if winning, above all that is stored there. */
    public long reserveTimestamp(Family family, Supplier<KeyRange> range, boolean winning) {
        long nowMicros = context.clock().nowMicros();
        if (!winning && timestamps.areAllNear(nowMicros)) {
            return timestamps.reserve(nowMicros);
        }
        KeyRange keys = range.get();
        synchronized (lock) {
            return timestamps.reserveIn(catalog, family, keys, winning, nowMicros);
        }
    }

    /** Makes every commit so far durable. */
    public void sync() {
        context.health().checkWritable();
        log.syncAndPublish(sequence.applied());
    }

    /** Waits for the commit in progress. In a store that is marked closed, none follows it. */
    public long awaitLastCommit() {
        synchronized (lock) {
            return sequence.applied();
        }
    }

    Fences fences() {
        return fences;
    }

    ConditionTests conditionTests() {
        return conditionTests;
    }

    private int prepare(BatchWriter batch, boolean hasTurn) {
        int steps = orderAndAdmit(batch);
        if (!hasTurn && priority.isTaken()) {
            priority.admit(family -> batch.families().contains(family.id()));
        }
        return steps;
    }

    /** Throws if the batch cannot be written, and returns a family that it must first wait for. */
    private @Nullable Family checkAndFindFenced(BatchWriter batch, boolean byManager) {
        context.health().checkWritable();
        LongList ids = batch.families();
        for (int i = 0; i < ids.size(); i++) {
            Family family = catalog.get(ids.getInt(i));
            if (family.isFenced()) {
                return family;
            }
            if (!byManager) { // The family may have got its manager since the batch was filled.
                family.checkManager(Settings.NO_MANAGER);
            }
        }
        return null;
    }

    @GuardedBy("lock")
    @NotInlined
    private long write(BatchWriter batch, int steps, boolean conditional, long nowMicros, boolean durable) {
        if (batch.isEmpty()) {
            return sequence.applied();
        }
        long base = timestamps.baseFor(catalog, batch, steps, conditional, nowMicros);
        timestamps.take(batch, base, steps);
        batch.stamp(base, context.clock().latestMillis());
        Map<Feed, FeedHead> heads = keepsChanges(batch) ? new HashMap<>() : null;
        long appended = heads == null ? log.append(batch.array(), batch.length()) : appendWithChanges(batch, heads);
        try {
            applyToMemtables(batch, appended);
        } catch (RuntimeException | Error e) {
            // Publishing any later batch would show this half of one. A restart replays it whole.
            throw context.health().makeReadOnly(e);
        }
        log.markApplied(appended, durable);
        if (heads != null) {
            heads.forEach((feed, head) -> feed.advance(head, appended));
        }
        context.counters().commits.increment();
        context.counters().committedBytes.add(batch.length());
        LongList ids = batch.families();
        for (int i = 0; i < ids.size(); i++) {
            Family family = catalog.get(ids.getInt(i));
            family.counters().countCommit();
            freezer.freezeIfFull(family);
        }
        freezer.relieveLog();
        return appended;
    }

    @GuardedBy("lock")
    private void applyToMemtables(BatchWriter batch, long appended) {
        boolean watched = !watches.isEmpty();
        Family family = catalog.get(batch.families().getInt(0));
        for (operations.wrap(batch.array(), 0, batch.length()); operations.nextOperation(); ) {
            if (operations.family() != family.id()) {
                family = catalog.get(operations.family());
            }
            if (watched) {
                watches.noteWrite(operations);
            }
            family.rowCache().write(operations, appended, cachedRow);
            family.active().apply(operations, appended);
        }
    }

    private boolean keepsChanges(BatchWriter batch) {
        LongList ids = batch.families();
        for (int i = 0; i < ids.size(); i++) {
            if (catalog.get(ids.getInt(i)).feedFamily() != null) {
                return true;
            }
        }
        return false;
    }

    /** The cells of the feeds join the batch, and leave it again if the log refuses it. */
    @NotInlined
    private long appendWithChanges(BatchWriter batch, Map<Feed, FeedHead> heads) {
        long[] appended = new long[1];
        batch.addAllOrNone(() -> {
            for (int i = 0; i < batch.families().size(); i++) {
                int id = batch.families().getInt(i);
                Feed feed = feeds.of(catalog.get(id));
                if (feed != null) {
                    heads.put(feed, feed.record(batch, context.clock().latestMillis()));
                }
            }
            appended[0] = log.append(batch.array(), batch.length());
        });
        return appended[0];
    }
}
