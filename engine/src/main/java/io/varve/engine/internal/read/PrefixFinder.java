package io.varve.engine.internal.read;

import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import java.util.Arrays;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Lists the rows, or the units, that have a cell in a range. It steps over narrow ones and seeks past wide ones. */
final class PrefixFinder {
    private static final int STEPS_BEFORE_SEEK = 16;

    private final EntryCursor cursor;
    private final ToIntFunction<Entry> prefixLength;
    private final boolean reversed;
    private @Nullable KeyRange range;
    private byte[] last = Bytes.EMPTY;

    PrefixFinder(EntryCursor cursor, ToIntFunction<Entry> prefixLength, boolean reversed) {
        this.cursor = cursor;
        this.prefixLength = prefixLength;
        this.reversed = reversed;
    }

    void start(KeyRange newRange) {
        range = newRange;
        last = Bytes.EMPTY;
        cursor.seek(newRange, reversed);
    }

    void stop() {
        range = null;
    }

    byte @Nullable [] next() {
        for (int steps = 1; range != null && cursor.next(); steps++) {
            Entry entry = cursor.entry();
            if (entry.isBoundary()) {
                continue;
            }
            int length = prefixLength.applyAsInt(entry);
            if (!Bytes.equal(last, last.length, entry.key(), length)) {
                last = Arrays.copyOf(entry.key(), length);
                return last;
            }
            if (steps >= STEPS_BEFORE_SEEK) {
                seekPastLast(range);
            }
        }
        range = null;
        return null;
    }

    private void seekPastLast(KeyRange within) {
        byte[] bound = reversed ? last : Bytes.successor(last, last.length);
        if (bound == null) {
            range = null;
        } else {
            cursor.seek(within.beyond(bound, reversed), reversed);
        }
    }
}
