package io.varve.kafka.internal.store;

import io.varve.error.VarveException;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.WindowStoreIterator;
import org.jspecify.annotations.Nullable;

/**
 * Kafka's iterator, over one segment after another. It belongs to one thread. Once the store has closed, one over keys
 * and values throws, and one over windows or sessions ends, as Kafka's contract tests demand.
 */
class Scan<K> implements KeyValueIterator<K, byte[]> {
    private final Storage storage;
    private final Function<byte[], K> keys;

    private Iterator<SegmentScan> rest;
    private @Nullable SegmentScan current;
    private @Nullable KeyValue<K, byte[]> next;

    /** @param segments opens each segment when it is asked for it */
    Scan(Storage storage, Iterator<SegmentScan> segments, Function<byte[], K> keys) {
        this.storage = storage;
        this.rest = segments;
        this.keys = keys;
    }

    /** Fixes the moment at which the first segment is read, which is otherwise that of the first read. */
    Scan<K> started() {
        current = rest.hasNext() ? rest.next() : null;
        return this;
    }

    @Override
    public boolean hasNext() {
        return peek() != null;
    }

    @Override
    public KeyValue<K, byte[]> next() {
        KeyValue<K, byte[]> entry = required();
        next = null;
        return entry;
    }

    @Override
    public K peekNextKey() {
        return required().key;
    }

    @Override
    public void close() {
        closeSegment();
        rest = Collections.emptyIterator();
        next = null;
    }

    private KeyValue<K, byte[]> required() {
        KeyValue<K, byte[]> entry = peek();
        if (entry == null) {
            throw new NoSuchElementException();
        }
        return entry;
    }

    private @Nullable KeyValue<K, byte[]> peek() {
        try {
            if (storage.isOpen()) {
                next = next == null ? read() : next;
                return next;
            }
        } catch (VarveException e) {
            throw storage.failure(e);
        }
        if (storage.layout().kind() == Layout.Kind.KEY_VALUE) {
            throw storage.closed();
        }
        return null;
    }

    private @Nullable KeyValue<K, byte[]> read() {
        while (current != null || rest.hasNext()) {
            current = current == null ? rest.next() : current;
            KeyValue<byte[], byte[]> entry = current.next();
            if (entry != null) {
                return KeyValue.pair(keys.apply(entry.key), entry.value);
            }
            closeSegment();
        }
        return null;
    }

    private void closeSegment() {
        if (current != null) {
            current.close();
            current = null;
        }
    }

    /** The windows of one key, by their starts. */
    static final class OfStarts extends Scan<Long> implements WindowStoreIterator<byte[]> {
        OfStarts(Storage storage, Iterator<SegmentScan> segments) {
            super(storage, segments, storage.layout()::timeOf);
        }
    }
}
