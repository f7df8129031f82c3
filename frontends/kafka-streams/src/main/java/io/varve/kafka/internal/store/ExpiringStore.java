package io.varve.kafka.internal.store;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Predicate;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.metrics.Sensor;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.metrics.StreamsMetricsImpl;
import org.apache.kafka.streams.processor.internals.metrics.TaskMetrics;
import org.jspecify.annotations.Nullable;

/** What windows and sessions have in common: keys that end with a time, and a retention. */
abstract class ExpiringStore extends VarveStore {
    private @Nullable Sensor droppedRecords;

    ExpiringStore(Layout layout) {
        super(layout);
    }

    ExpiringStore(ExpiringStore store, IsolationLevel level) {
        super(store, level);
    }

    @Override
    public void init(StateStoreContext context, StateStore root) {
        if (context.metrics() instanceof StreamsMetricsImpl metrics) {
            droppedRecords = TaskMetrics.droppedRecordsSensor(
                    Thread.currentThread().getName(), context.taskId().toString(), metrics);
        }
        super.init(context, root);
    }

    /** Implements Kafka's {@code WithRetentionPeriod} in the subclasses that {@link FormatSuppliers} makes. */
    public long retentionPeriod() {
        return layout.retentionMillis();
    }

    final void putOrDrop(byte[] key, byte @Nullable [] value) {
        if (!storage().put(key, value) && droppedRecords != null) {
            droppedRecords.record();
        }
    }

    /** The later of this time and the first that has not expired. */
    final long unexpired(long time) {
        return Math.max(time, layout.firstLiveTime(storage().streamTime(committedOnly)));
    }

    /** A buffer that holds the key and the time, and has room for the rest of the suffix. */
    final ByteBuffer startKey(byte[] key, long time) {
        return ByteBuffer.allocate(key.length + layout.suffixBytes()).put(key).putLong(time);
    }

    final Bytes recordKeyOf(byte[] key) {
        return Bytes.wrap(Arrays.copyOf(key, key.length - layout.suffixBytes()));
    }

    /** The entries between two record keys and two times, all included, that pass a filter. A null key is no bound. */
    final Iterator<SegmentScan> find(
            @Nullable Bytes from,
            @Nullable Bytes to,
            long fromTime,
            long toTime,
            Predicate<byte[]> filter,
            boolean forward) {
        Storage storage = storage();
        long earliest = Math.max(0, fromTime);
        long latest = Math.min(toTime, storage.latestPossibleTime());
        if (isBackwards(from, to) || earliest > latest) {
            return Collections.emptyIterator();
        }
        byte[] low = from == null ? Range.LEAST_KEY : from.get().clone();
        byte[] high = to == null ? null : to.get().clone();
        // The entries of longer and shorter keys may lie among those of the keys that are wanted.
        Predicate<byte[]> wanted = key -> {
            int length = key.length - layout.suffixBytes();
            long time = layout.timeOf(key);
            return time >= earliest
                    && time <= latest
                    && Arrays.compareUnsigned(key, 0, length, low, 0, low.length) >= 0
                    && (high == null || Arrays.compareUnsigned(key, 0, length, high, 0, high.length) <= 0)
                    && filter.test(key);
        };
        Range range = Arrays.equals(low, high)
                ? Range.ofKeys(startKey(low, earliest).array(), lastOf(low, latest), wanted, forward)
                : Range.ofKeys(low, high == null ? null : lastUpTo(high, latest), wanted, forward);
        return storage.scan(range, earliest, latest, committedOnly);
    }

    /** All entries between two times, both included, in the order of time. The store must keep them by time. */
    final Iterator<SegmentScan> findByTime(long fromTime, long toTime, boolean forward) {
        long earliest = Math.max(0, fromTime);
        return earliest > toTime
                ? Collections.emptyIterator()
                : storage().scan(Range.ofTimes(layout, earliest, toTime, forward), earliest, toTime, committedOnly);
    }

    /** The greatest entry that this record key can have up to this time. */
    private byte[] lastOf(byte[] key, long time) {
        byte[] last = startKey(key, time).array();
        Arrays.fill(last, key.length + Long.BYTES, last.length, (byte) 0xFF);
        return last;
    }

    /** The same for all record keys up to this one. With its suffix, a prefix of the key may sort after it. */
    private byte[] lastUpTo(byte[] key, long time) {
        byte[] suffix = lastOf(Range.LEAST_KEY, time);
        byte[] last = lastOf(key, time);
        for (int length = key.length - 1; length >= 0; length--) {
            if (Arrays.compareUnsigned(suffix, 0, suffix.length, last, length, last.length) > 0) {
                last = lastOf(Arrays.copyOf(key, length), time);
            }
        }
        return last;
    }
}
