package io.varve.kafka.internal.store;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Iterator;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.internals.SessionWindow;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.ReadOnlySessionStore;
import org.apache.kafka.streams.state.SessionStore;
import org.jspecify.annotations.Nullable;

/** Sessions, which expire by their ends. */
class VarveSessionStore extends ExpiringStore implements SessionStore<Bytes, byte[]> {
    VarveSessionStore(Layout layout) {
        super(layout);
    }

    private VarveSessionStore(VarveSessionStore store, IsolationLevel level) {
        super(store, level);
    }

    @Override
    public ReadOnlySessionStore<Bytes, byte[]> readOnly(IsolationLevel level) {
        return new VarveSessionStore(this, level);
    }

    @Override
    public void put(Windowed<Bytes> session, byte @Nullable [] value) {
        putOrDrop(keyOf(session), value);
    }

    @Override
    public void remove(Windowed<Bytes> session) {
        storage().put(keyOf(session), null);
    }

    @Override
    public byte @Nullable [] fetchSession(Bytes key, long start, long end) {
        return storage().get(keyOf(key, start, end), committedOnly);
    }

    /** This is how Streams collects final results, and a session may expire by the very record that closes it. */
    @Override
    public KeyValueIterator<Windowed<Bytes>, byte[]> findSessions(long earliestEnd, long latestEnd) {
        if (!isView) {
            storage().collectedUpTo(earliestEnd);
        }
        return sessions(
                layout.alsoByTime()
                        ? findByTime(earliestEnd, latestEnd, true)
                        : find(null, null, earliestEnd, latestEnd, key -> true, true));
    }

    @Override
    public KeyValueIterator<Windowed<Bytes>, byte[]> findSessions(Bytes key, long earliestEnd, long latestStart) {
        return overlapping(requireNonNull(key, "the key"), key, earliestEnd, latestStart, true);
    }

    @Override
    public KeyValueIterator<Windowed<Bytes>, byte[]> backwardFindSessions(
            Bytes key, long earliestEnd, long latestStart) {
        return overlapping(requireNonNull(key, "the key"), key, earliestEnd, latestStart, false);
    }

    @Override
    public KeyValueIterator<Windowed<Bytes>, byte[]> findSessions(
            @Nullable Bytes from, @Nullable Bytes to, long earliestEnd, long latestStart) {
        return overlapping(from, to, earliestEnd, latestStart, true);
    }

    @Override
    public KeyValueIterator<Windowed<Bytes>, byte[]> backwardFindSessions(
            @Nullable Bytes from, @Nullable Bytes to, long earliestEnd, long latestStart) {
        return overlapping(from, to, earliestEnd, latestStart, false);
    }

    @Override
    public KeyValueIterator<Windowed<Bytes>, byte[]> fetch(Bytes key) {
        return findSessions(key, 0, Long.MAX_VALUE);
    }

    @Override
    public KeyValueIterator<Windowed<Bytes>, byte[]> backwardFetch(Bytes key) {
        return backwardFindSessions(key, 0, Long.MAX_VALUE);
    }

    @Override
    public KeyValueIterator<Windowed<Bytes>, byte[]> fetch(@Nullable Bytes from, @Nullable Bytes to) {
        return findSessions(from, to, 0, Long.MAX_VALUE);
    }

    @Override
    public KeyValueIterator<Windowed<Bytes>, byte[]> backwardFetch(@Nullable Bytes from, @Nullable Bytes to) {
        return backwardFindSessions(from, to, 0, Long.MAX_VALUE);
    }

    private KeyValueIterator<Windowed<Bytes>, byte[]> overlapping(
            @Nullable Bytes from, @Nullable Bytes to, long earliestEnd, long latestStart, boolean forward) {
        return sessions(
                find(from, to, unexpired(earliestEnd), Long.MAX_VALUE, key -> startOf(key) <= latestStart, forward));
    }

    private KeyValueIterator<Windowed<Bytes>, byte[]> sessions(Iterator<SegmentScan> segments) {
        return new Scan<>(
                storage(),
                segments,
                key -> new Windowed<>(recordKeyOf(key), new SessionWindow(startOf(key), layout.timeOf(key))));
    }

    private byte[] keyOf(Windowed<Bytes> session) {
        return keyOf(session.key(), session.window().start(), session.window().end());
    }

    private byte[] keyOf(Bytes key, long start, long end) {
        return startKey(key.get(), end).putLong(start).array();
    }

    private static long startOf(byte[] key) {
        return ByteBuffer.wrap(key).getLong(key.length - Long.BYTES);
    }
}
