package io.varve.bench.parts;

import io.varve.bench.data.Keys;
import io.varve.bench.data.Shuffle;
import io.varve.bench.data.Values;
import io.varve.bench.data.WrongAnswerException;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Kind;
import io.varve.core.internal.entry.Lookup;
import io.varve.memtable.internal.Memtable;
import java.util.SplittableRandom;

/** The comparison's one-cell rows, as entries and lookups. Each is borrowed until the next call. */
final class Cells {
    /** About what fills one memtable. */
    static final int COUNT = 160_000;

    private final Keys keys;
    private final byte[] key = new byte[Keys.BYTES + 1 + Long.BYTES];
    private final byte[] value = new byte[Values.BYTES];
    private final Entry entry = new Entry();
    private final Lookup lookup = new Lookup();
    private final SplittableRandom random = new SplittableRandom(1);
    private final Shuffle order = new Shuffle(COUNT, 1);

    Cells(Keys keys) {
        this.keys = keys;
        key[Keys.BYTES] = io.varve.core.internal.entry.Keys.NAME_MARKER;
    }

    /** Every cell whose turn in the scattered order is {@code first} plus a multiple of {@code stride}. */
    Memtable memtable(int first, int stride) {
        var memtable = new Memtable(bytes -> {});
        for (int turn = first; turn < COUNT; turn += stride) {
            keys.write(2 * order.at(turn), key);
            entry.setKey(key, key.length, Keys.BYTES)
                    .set(Kind.CELL, turn, 0, Entry.NEVER)
                    .setValue(Values.write(key, 0, Values.LOADED, value), 0, value.length);
            memtable.put(entry, turn + 1L);
        }
        return memtable;
    }

    Lookup present() {
        return lookup.start(keys.write(2 * random.nextLong(COUNT), key), key.length, Keys.BYTES);
    }

    /** Of a row that lies among the others. */
    Lookup absent() {
        return lookup.start(keys.write(2 * random.nextLong(COUNT) + 1, key), key.length, Keys.BYTES);
    }

    /** Throws unless the last lookup ended as expected. */
    void expect(boolean found) {
        if ((lookup.winner() != null) != found) {
            throw Values.wrong(key, 0, found ? "is missing" : "was found, but never written");
        }
    }

    /** Throws unless the cursor has all the cells. Returns a sum for JMH to consume. */
    static long drain(EntryCursor cursor, boolean reversed) {
        long count = 0;
        long sum = 0;
        for (cursor.seek(KeyRange.ALL, reversed); cursor.next(); count++) {
            sum += cursor.entry().timestamp();
        }
        WrongAnswerException.checkCount(count, COUNT, "a cursor");
        return sum;
    }
}
