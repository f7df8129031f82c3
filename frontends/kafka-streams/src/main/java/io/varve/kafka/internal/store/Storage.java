package io.varve.kafka.internal.store;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.varve.Varve;
import io.varve.error.VarveException;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.ChangelogRecordDeserializationHelper;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.query.Position;
import org.jspecify.annotations.Nullable;

/**
 * One state store from its opening to its closing: a sorted map of bytes in a Varve store of its own. Thread-safe.
 *
 * <p>After a crash Streams replays the changelog from the saved offset, which repairs anything but a write that never
 * reached the changelog. So writes wait in a {@link Transaction} until Streams commits, which it does once Kafka has
 * their records. If they outgrow their share of the heap first they are spilled into the store, in a way that
 * {@link Commits} can undo.
 */
final class Storage {
    private final Layout layout;
    private final StateStoreContext context;
    private final Task task;
    private final Varve db;
    private final Segments segments;
    private final Backlog restored = new Backlog();
    private final Position position;

    @GuardedBy("this")
    private final Commits commits;

    /** Replaced and never cleared, since scans may still be reading it. */
    @GuardedBy("this")
    private Transaction transaction = new Transaction();

    @GuardedBy("this")
    private Position committedPosition;

    /** It starts afresh at each opening, as in RocksDB's stores, so a restart undoes a record dated far ahead. */
    @GuardedBy("this")
    private long streamTime = -1;

    @GuardedBy("this")
    private long committedStreamTime = -1;

    /** Entries from this time on stay even if they have expired, because Streams has yet to emit them. */
    @GuardedBy("this")
    private long uncollectedFrom;

    /** The thread that opened the store, or wrote to it last. */
    @GuardedBy("this")
    private Thread taskThread = Thread.currentThread();

    private volatile boolean open = true;

    private Storage(Layout layout, StateStoreContext context, Task task, Varve db, Savepoint savepoint) {
        this.layout = layout;
        this.context = context;
        this.task = task;
        this.db = db;
        segments = new Segments(db);
        commits = new Commits(layout, context, task, db, savepoint);
        position = commits.savedPosition();
        committedPosition = position.copy();
        uncollectedFrom = layout.alsoByTime() ? 0 : Long.MAX_VALUE;
    }

    static Storage open(Layout layout, StateStoreContext context) {
        Task task = Task.of(context, layout.name());
        var savepoint = new Savepoint(context.stateDir().toPath(), layout.name());
        try {
            Varve db = Recovery.open(layout, task, savepoint, context.appConfigs());
            try {
                return new Storage(layout, context, task, db, savepoint);
            } catch (RuntimeException e) {
                Budget.close(db);
                throw e;
            }
        } catch (VarveException e) {
            throw new ProcessorStateException("Cannot open the store " + layout.name() + ": " + e.getMessage(), e);
        }
    }

    Layout layout() {
        return layout;
    }

    StateStoreContext context() {
        return context;
    }

    Task task() {
        return task;
    }

    boolean isOpen() {
        return open;
    }

    /** The latest time of any entry since the opening, or -1. */
    synchronized long streamTime(boolean committedOnly) {
        return hidesTransaction(committedOnly) ? committedStreamTime : streamTime;
    }

    /** No entry is later than this. */
    synchronized long latestPossibleTime() {
        long lastStart = segments.ids().isEmpty() ? 0 : segments.ids().last() * layout.segmentMillis();
        return layout.endOfSegmentAt(Math.max(Math.max(0, streamTime), lastStart));
    }

    /** Not a copy: Streams asks for it at every write. */
    synchronized Position position(boolean committedOnly) {
        return hidesTransaction(committedOnly) ? committedPosition : position;
    }

    synchronized @Nullable Long committedOffset(TopicPartition changelog) {
        return commits.offset(changelog);
    }

    /** What Streams must bound by committing. Other stores bound themselves. */
    synchronized long uncommittedBytes() {
        return task.transactional() ? transaction.bytes() : 0;
    }

    synchronized long approximateCount(boolean committedOnly) {
        long waiting = hidesTransaction(committedOnly) ? 0 : transaction.count();
        return call(segments::approximateCount) + waiting;
    }

    synchronized byte @Nullable [] get(byte[] key, boolean committedOnly) {
        catchUp();
        long time = layout.timeOf(key);
        if (time < layout.firstLiveTime(streamTime(committedOnly)) || key.length > layout.maxKeyBytes()) {
            return null;
        }
        long segment = layout.segmentOf(time);
        byte[] row = Layout.rowOf(key);
        Write write = hidesTransaction(committedOnly) ? null : transaction.find(segment, row);
        try {
            return write != null ? write.copyOfValue() : segments.get(segment, row);
        } catch (VarveException e) {
            throw failure(e);
        }
    }

    /** The segments that there are now between two times. Each is opened when the iterator reaches it. */
    synchronized Iterator<SegmentScan> scan(Range range, long fromTime, long toTime, boolean committedOnly) {
        if (open) {
            catchUp();
        }
        NavigableSet<Long> ids = new TreeSet<>(segments.ids());
        if (!hidesTransaction(committedOnly)) {
            ids.addAll(transaction.segmentIds());
            ids.headSet(firstKeptSegment()).clear(); // Their files go at the commit.
        }
        ids = ids.subSet(layout.segmentOf(fromTime), true, layout.segmentOf(toTime), true);
        Iterator<Long> order = range.forward() ? ids.iterator() : ids.descendingIterator();
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return order.hasNext();
            }

            @Override
            public SegmentScan next() {
                return scanSegment(order.next(), range, committedOnly);
            }
        };
    }

    /** A null value deletes. Returns false if the entry is too old to keep. */
    synchronized boolean put(byte[] key, byte @Nullable [] value) {
        checkSize(key, value);
        makeRoom();
        taskThread = Thread.currentThread();
        return add(key, value);
    }

    /** False for an interactive query. It runs on another thread, or under a test driver between two records. */
    synchronized boolean isCalledByProcessor() {
        return Thread.currentThread() == taskThread
                && context instanceof InternalProcessorContext<?, ?> processing
                && processing.currentNode() != null;
    }

    /** Streams collects final results by one scan after another, so it has emitted all that precedes a scan. */
    synchronized void collectedUpTo(long time) {
        uncollectedFrom = Math.max(uncollectedFrom, time);
    }

    /** Readers see all of the entries or none. */
    synchronized void putAll(List<KeyValue<Bytes, byte[]>> entries) {
        entries.forEach(entry -> checkSize(entry.key.get(), entry.value));
        makeRoom();
        entries.forEach(entry -> add(entry.key.get(), entry.value));
    }

    /** These records are in the changelog, so they need not wait for a commit. */
    synchronized void restore(Collection<ConsumerRecord<byte[], byte[]>> records) {
        commits.noteRestore(records);
        for (var record : records) {
            streamTime = Math.max(streamTime, layout.timeOf(record.key()));
            ChangelogRecordDeserializationHelper.applyChecksAndUpdatePosition(
                    record, task.changelogHasPositions(), position);
        }
        long firstLive = layout.firstLiveSegment(streamTime);
        Sink sink = transaction.count() == 0 ? restored : transaction; // Else an earlier write would hide them.
        for (var record : records) {
            write(sink, layout.segmentOf(layout.timeOf(record.key())), record.key(), record.value());
        }
        if (restored.bytes() >= Budget.heapBytes()) {
            catchUp();
        }
        try {
            advanceCommitted(firstLive);
        } catch (VarveException e) {
            throw failure(e);
        }
    }

    /**
     * Saves the offsets with the last of the waiting writes. A crash may leave some of those under the old offsets, but
     * Kafka has them by now and the replay adds the rest.
     *
     * @param offsets null where Streams gives none
     */
    synchronized void commit(@Nullable Map<TopicPartition, @Nullable Long> offsets) {
        if (!open) {
            return;
        }
        catchUp();
        try {
            commits.beforeCommit(offsets);
            commits.commit(segments.write(transaction.writes(), firstKeptSegment()), offsets, position);
            transaction = new Transaction();
            advanceCommitted(firstKeptSegment());
        } catch (VarveException e) {
            throw failure(e);
        }
    }

    /** Discards what is uncommitted, unless no changelog could bring it back and no transaction may have aborted it. */
    synchronized void close() {
        if (!open) {
            return;
        }
        try {
            catchUp();
            if (task.changelog() == null && !task.exactlyOnce() && !task.transactional()) {
                commit(null);
            }
            commits.beforeClose();
        } catch (VarveException e) {
            throw failure(e);
        } finally {
            open = false;
            restored.clear();
            transaction = new Transaction();
            Budget.close(db);
        }
    }

    /** Runs several operations with no other thread's between them. */
    synchronized <T extends @Nullable Object> T call(Supplier<T> operations) {
        catchUp();
        try {
            return operations.get();
        } catch (VarveException e) {
            throw failure(e);
        }
    }

    StreamsException failure(VarveException cause) {
        return open
                ? new ProcessorStateException("The store " + layout.name() + " failed: " + cause.getMessage(), cause)
                : closed();
    }

    InvalidStateStoreException closed() {
        return new InvalidStateStoreException("The store " + layout.name() + " is closed");
    }

    /** Without transactional stores, both isolation levels see every write, as they do on RocksDB. */
    private boolean hidesTransaction(boolean committedOnly) {
        return committedOnly && task.transactional();
    }

    private synchronized SegmentScan scanSegment(long id, Range range, boolean committedOnly) {
        var cursor = call(() -> segments.cursor(id, range));
        return new SegmentScan(range, cursor, hidesTransaction(committedOnly) ? null : transaction.within(id, range));
    }

    /** Comes before a write and not after it, so that one which throws has changed nothing: Streams will not log it. */
    @GuardedBy("this")
    private void makeRoom() {
        catchUp();
        boolean keepsExpired = !task.commitsRegularly()
                && !segments.ids().isEmpty()
                && segments.ids().first() < firstKeptSegment();
        if (task.transactional() || (transaction.bytes() < Budget.heapBytes() && !keepsExpired)) {
            return;
        }
        try {
            commits.beforeSpill();
            segments.write(transaction.writes(), firstKeptSegment()).commit();
            transaction = new Transaction();
            segments.dropBefore(firstKeptSegment());
        } catch (VarveException e) {
            throw failure(e);
        }
    }

    @GuardedBy("this")
    private boolean add(byte[] key, byte @Nullable [] value) {
        commits.noteWrite();
        long time = layout.timeOf(key);
        streamTime = Math.max(streamTime, time);
        long segment = layout.segmentOf(time);
        if (segment < layout.firstLiveSegment(streamTime)) {
            return false;
        }
        write(transaction, segment, key, value);
        context.recordMetadata()
                .filter(input -> input.topic() != null)
                .ifPresent(input -> position.withComponent(input.topic(), input.partition(), input.offset()));
        return true;
    }

    private void write(Sink sink, long segment, byte[] key, byte @Nullable [] value) {
        sink.put(segment, Layout.rowOf(key), value);
        if (layout.alsoByTime()) {
            sink.put(segment, layout.timeRowOf(key), value);
        }
    }

    @GuardedBy("this")
    private void advanceCommitted(long firstKeptSegment) {
        committedPosition = position.copy();
        committedStreamTime = streamTime;
        segments.dropBefore(firstKeptSegment);
    }

    @GuardedBy("this")
    private long firstKeptSegment() {
        return Math.min(layout.firstLiveSegment(streamTime), layout.segmentOf(uncollectedFrom));
    }

    /** Comes before anything that reads, writes or saves an offset. Throws if the store has closed. */
    @GuardedBy("this")
    private void catchUp() {
        if (!open) {
            throw closed();
        }
        if (restored.isEmpty()) {
            return;
        }
        try {
            segments.write(restored.writes(), layout.firstLiveSegment(streamTime))
                    .commit();
            restored.clear();
        } catch (VarveException e) {
            throw failure(e);
        }
    }

    /** Varve would refuse these too, but only once the changelog had them. */
    private void checkSize(byte[] key, byte @Nullable [] value) {
        if (key.length > layout.maxKeyBytes() || (value != null && value.length > Segments.MAX_VALUE_BYTES)) {
            throw new ProcessorStateException("The store " + layout.name() + " takes keys of up to "
                    + (layout.maxKeyBytes() - layout.suffixBytes()) + " bytes and values of up to "
                    + Segments.MAX_VALUE_BYTES);
        }
    }
}
