package io.varve;

import io.varve.core.internal.bytes.ByteReader;
import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.KeyRange;
import io.varve.engine.internal.inspect.Inspector;
import io.varve.engine.internal.inspect.Write.Bound;
import io.varve.engine.internal.read.Scratch;
import io.varve.engine.internal.type.Composite;
import java.util.Arrays;
import java.util.Optional;

/** Gives an {@link Inspector} the types of its family. {@link Inspector#of} finds it by its name. */
final class TypedInspector extends Inspector {
    private static final int MAX_DROPPED_BYTES = 16;
    /** What ends a tuple that stops early, in either direction. Any other name ends before it. */
    private static final byte[] STOPS = {Composite.STOPS, ~Composite.STOPS};

    private final KeyLayout<Object, Object> layout;
    private final Type<Object> valueType;
    private final Scratch scratch = new Scratch();
    private final ByteReader in = new ByteReader();
    private final ByteWriter out = new ByteWriter();

    TypedInspector(ColumnFamily<Object, Object, Object> family) {
        super(family.db.store(), family.family());
        layout = family.layout;
        valueType = family.valueType();
    }

    @Override
    protected KeyRange keys(Object row, Slice<Object> names) {
        KeyRange whole = layout.row(row, scratch);
        return layout.names(names, scratch).namesIn(whole.from(), whole.rowLength());
    }

    @Override
    protected Object row(Entry entry) {
        return layout.rowType().read(layout.serializedRow(entry, in, out));
    }

    @Override
    protected Object name(Entry cell) {
        return layout.nameType().read(layout.serializedName(cell, in, out));
    }

    @Override
    protected Object value(Entry cell) {
        return valueType.valueOf(cell);
    }

    /** The key is a name's, or the first one past a name. Where both can be, the included name reads better. */
    @Override
    protected Bound bound(Entry position, boolean isEnd) {
        byte[] key = Arrays.copyOfRange(position.key(), position.rowLength(), position.keyLength());
        Optional<Bound> at = nameWithKey(key).map(name -> new Bound(name, !isEnd));
        Optional<Bound> past = Optional.empty();
        // A successor drops any 0xff at the end.
        for (int dropped = 0; past.isEmpty() && dropped <= MAX_DROPPED_BYTES; dropped++) {
            byte[] before = Arrays.copyOf(key, key.length + dropped);
            before[key.length - 1]--;
            Arrays.fill(before, key.length, before.length, (byte) 0xff);
            past = nameWithKey(before).map(name -> new Bound(name, isEnd));
        }
        return (isEnd || at.isEmpty()) && past.isPresent()
                ? past.get()
                : at.orElseGet(() -> super.bound(position, isEnd));
    }

    private Optional<Object> nameWithKey(byte[] key) {
        for (byte stop : STOPS) {
            byte[] stopped = new ByteWriter().put(key).putByte(stop).toArray();
            try {
                Object name = name(new Entry().setKey(stopped, stopped.length, 0));
                if (Arrays.equals(layout.names(Slice.from(name), scratch).from(), key)) {
                    return Optional.of(name);
                }
            } catch (RuntimeException e) {
                // The decoders trust their input, and this key is only a guess.
            }
        }
        return Optional.empty();
    }
}
