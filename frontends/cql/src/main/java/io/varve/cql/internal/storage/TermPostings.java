package io.varve.cql.internal.storage;

import static java.util.Objects.requireNonNull;

import io.varve.Cursor;
import io.varve.Slice;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The postings of one term, which are the cells of one row of the index, and so lie in order. */
final class TermPostings implements Postings {
    /** To pass more cells than this, a seek costs less. */
    private static final int MAX_STEPS = 32;

    private final IndexStorage index;
    private final byte[] term;
    private final Meter meter;
    private @Nullable Cursor<byte[], byte[], byte[]> cursor;
    /** What the cursor's cell lists. Null at the end. */
    private byte @Nullable [] current;

    TermPostings(IndexStorage index, byte[] term, Meter meter) {
        this.index = index;
        this.term = term;
        this.meter = meter;
    }

    @Override
    public IndexStorage index() {
        return index;
    }

    @Override
    public boolean covers(byte[] name) {
        return true;
    }

    @Override
    public byte @Nullable [] atOrAfter(byte[] name, Moment at) {
        if (cursor == null) {
            open(name, at);
        }
        for (int steps = 0; current != null && Arrays.compareUnsigned(current, name) < 0; steps++) {
            if (steps == MAX_STEPS) {
                open(name, at);
            } else {
                advance();
            }
        }
        return current;
    }

    @Override
    public void pause() {
        if (cursor != null) {
            meter.close(cursor);
            cursor = null;
        }
    }

    private void open(byte[] from, Moment at) {
        pause();
        cursor = meter.open(at.read(index.family().slice(term, Slice.from(from))));
        advance();
    }

    private void advance() {
        current = requireNonNull(cursor).next() ? index.listedBy(cursor.name()) : null;
    }
}
