package io.varve.sstable.internal;

import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Kind;
import io.varve.core.internal.entry.Lookup;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntFunction;

/** A stream of any length that takes no memory: entry {@code i} of {@code count}, ascending, is made on demand. */
final class Cells implements EntryCursor {
    private final int count;
    private final IntFunction<Entry> maker;
    private KeyRange range;
    private int next;
    private Entry entry;

    Cells(int count, IntFunction<Entry> maker) {
        this.count = count;
        this.maker = maker;
    }

    static Cells of(Entry... entries) {
        return new Cells(entries.length, i -> entries[i]);
    }

    /** Rows and names are the even numbers, so that absent keys lie between them. Values compress by half. */
    static Cells grid(int rows, int columns, int valueBytes) {
        return new Cells(rows * columns, i -> {
            byte[] value = new byte[valueBytes];
            new Random(i).nextBytes(value);
            Arrays.fill(value, valueBytes / 2, valueBytes, (byte) 0);
            return entry(key(2L * (i / columns), 2L * (i % columns)), Long.BYTES, 1_000_000 + i / 3, value);
        });
    }

    static byte[] key(long row, long name) {
        return new ByteWriter()
                .putLongBigEndian(row)
                .putByte(1)
                .putLongBigEndian(name)
                .toArray();
    }

    static Lookup lookup(long row, long name) {
        return new Lookup().start(key(row, name), 2 * Long.BYTES + 1, Long.BYTES);
    }

    static KeyRange columns(long row, long from, long to) {
        return KeyRange.inRow(key(row, from), key(row, to), Long.BYTES);
    }

    static Entry entry(byte[] key, int rowLength, long timestamp, byte[] value) {
        return new Entry()
                .setKey(key, key.length, rowLength)
                .set(Kind.CELL, timestamp, 0, Entry.NEVER)
                .setValue(value, 0, value.length);
    }

    Entry get(int i) {
        return maker.apply(i);
    }

    /** Forward only. */
    @Override
    public void seek(KeyRange newRange, boolean reversed) {
        range = newRange;
        next = 0;
        for (int high = range.from().length == 0 ? 0 : count; next < high; ) {
            int middle = (next + high) >>> 1;
            if (range.startsAfter(get(middle).key(), get(middle).keyLength())) {
                next = middle + 1;
            } else {
                high = middle;
            }
        }
    }

    @Override
    public boolean next() {
        entry = next < count ? get(next++) : null;
        return entry != null && !range.endsAtOrBefore(entry.key(), entry.keyLength());
    }

    @Override
    public Entry entry() {
        return entry;
    }
}
