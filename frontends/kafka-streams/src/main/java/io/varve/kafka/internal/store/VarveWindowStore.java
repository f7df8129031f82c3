package io.varve.kafka.internal.store;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.internals.TimeWindow;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.ReadOnlyWindowStore;
import org.apache.kafka.streams.state.TimestampedBytesStore;
import org.apache.kafka.streams.state.WindowStore;
import org.apache.kafka.streams.state.WindowStoreIterator;
import org.jspecify.annotations.Nullable;

/** Windows of one size, which expire by their starts. */
class VarveWindowStore extends ExpiringStore implements WindowStore<Bytes, byte[]> {
    private final Shape shape;
    /** Counts as the changelog's writer does, so that a replay overwrites a duplicate and does not add it again. */
    private int sequence;

    record Shape(long sizeMillis, boolean retainsDuplicates, boolean sliding) {}

    VarveWindowStore(Layout layout, Shape shape) {
        super(layout);
        this.shape = shape;
    }

    private VarveWindowStore(VarveWindowStore store, IsolationLevel level) {
        super(store, level);
        shape = store.shape;
        sequence = store.sequence;
    }

    @Override
    public ReadOnlyWindowStore<Bytes, byte[]> readOnly(IsolationLevel level) {
        return new VarveWindowStore(this, level);
    }

    @Override
    public void put(Bytes key, byte @Nullable [] value, long start) {
        if (shape.retainsDuplicates()) {
            sequence = (sequence + 1) & Integer.MAX_VALUE;
        }
        if (value != null || !shape.retainsDuplicates()) {
            putOrDrop(keyOf(key, start), value);
        }
    }

    @Override
    public byte @Nullable [] fetch(Bytes key, long start) {
        return storage().get(keyOf(key, start), committedOnly);
    }

    @Override
    public WindowStoreIterator<byte[]> fetch(Bytes key, long from, long to) {
        return startsOf(key, from, to, true);
    }

    @Override
    public WindowStoreIterator<byte[]> backwardFetch(Bytes key, long from, long to) {
        return startsOf(key, from, to, false);
    }

    @Override
    public KeyValueIterator<Windowed<Bytes>, byte[]> fetch(
            @Nullable Bytes fromKey, @Nullable Bytes toKey, long from, long to) {
        return windows(find(fromKey, toKey, unexpired(from), to, key -> true, true));
    }

    @Override
    public KeyValueIterator<Windowed<Bytes>, byte[]> backwardFetch(
            @Nullable Bytes fromKey, @Nullable Bytes toKey, long from, long to) {
        return windows(find(fromKey, toKey, unexpired(from), to, key -> true, false));
    }

    /**
     * This is how Streams collects final results, and a window may expire by the very record that closes it. So expired
     * windows are hidden only from queries.
     */
    @Override
    public KeyValueIterator<Windowed<Bytes>, byte[]> fetchAll(long earliest, long to) {
        if (!layout.alsoByTime()) {
            return fetch(null, null, earliest, to);
        }
        boolean collecting = !isView && storage().isCalledByProcessor();
        if (collecting) {
            storage().collectedUpTo(earliest);
        }
        long from = collecting ? earliest : unexpired(earliest);
        if (shape.sliding()) {
            return windows(findByTime(from, to, true));
        }
        // Streams may merge these with its cache, in the order of keys. That is the order of time only within one
        // start, but as a rule just one closes.
        long first = outermostStart(from, to, true);
        boolean oneStart = first == outermostStart(from, to, false);
        return windows(oneStart ? findByTime(first, first, true) : find(null, null, from, to, key -> true, true));
    }

    @Override
    public KeyValueIterator<Windowed<Bytes>, byte[]> backwardFetchAll(long from, long to) {
        return backwardFetch(null, null, from, to);
    }

    @Override
    public KeyValueIterator<Windowed<Bytes>, byte[]> all() {
        return fetch(null, null, 0, Long.MAX_VALUE);
    }

    @Override
    public KeyValueIterator<Windowed<Bytes>, byte[]> backwardAll() {
        return backwardFetch(null, null, 0, Long.MAX_VALUE);
    }

    /** The first or last start between two times, or -1. */
    private long outermostStart(long from, long to, boolean first) {
        try (var starts = new Scan.OfStarts(storage(), findByTime(from, to, first))) {
            return starts.hasNext() ? starts.peekNextKey() : -1;
        }
    }

    private byte[] keyOf(Bytes key, long start) {
        return startKey(key.get(), start).putInt(sequence).array();
    }

    private WindowStoreIterator<byte[]> startsOf(Bytes key, long from, long to, boolean forward) {
        requireNonNull(key, "the key");
        return new Scan.OfStarts(storage(), find(key, key, unexpired(from), to, any -> true, forward));
    }

    private KeyValueIterator<Windowed<Bytes>, byte[]> windows(Iterator<SegmentScan> segments) {
        return new Scan<>(storage(), segments, key -> {
            long start = layout.timeOf(key);
            long end = start + Math.min(shape.sizeMillis(), Long.MAX_VALUE - start);
            return new Windowed<>(recordKeyOf(key), new TimeWindow(start, end));
        });
    }

    static final class Timestamped extends VarveWindowStore implements TimestampedBytesStore {
        Timestamped(Layout layout, Shape shape) {
            super(layout, shape);
        }
    }
}
