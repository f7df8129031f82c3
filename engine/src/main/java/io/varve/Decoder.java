package io.varve;

import io.varve.core.internal.bytes.ByteReader;
import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.entry.Entry;
import io.varve.engine.internal.read.Scan;

/**
 * Presents a scan as typed columns, decoding only what is asked for. Only {@link #next} touches the store; the other
 * methods work on heap copies, and they alone run the user's type mappings.
 */
abstract class Decoder<R, N, V> {
    final Scan scan;
    final ByteReader in = new ByteReader();
    final ByteWriter out = new ByteWriter();
    private final Layout<R, N> layout;

    Decoder(Layout<R, N> layout, Scan scan) {
        this.layout = layout;
        this.scan = scan;
    }

    abstract boolean next();

    /** An entry with the current row and name. */
    abstract Entry entry();

    abstract boolean startsRow();

    abstract long unitsInRow();

    abstract V value();

    abstract long timestampMicros();

    abstract long expiryMillis();

    final ByteWriter serializedRow() {
        return layout.serializedRow(entry(), in, out);
    }

    final ByteWriter serializedName() {
        return layout.serializedName(entry(), in, out);
    }

    final R row() {
        return layout.rowType().read(serializedRow().array(), 0, out.length());
    }

    final N name() {
        return layout.nameType().read(serializedName().array(), 0, out.length());
    }

    final Column<N, V> column() {
        return new Results.OneColumn<>(name(), value(), timestampMicros(), expiryMillis());
    }

    /** One cell at a time. */
    static final class OfCells<R, N, V> extends Decoder<R, N, V> {
        private final Type<V> valueType;

        OfCells(Layout<R, N> layout, Type<V> valueType, Scan scan) {
            super(layout, scan);
            this.valueType = valueType;
        }

        @Override
        boolean next() {
            return scan.next();
        }

        @Override
        Entry entry() {
            return scan.entry();
        }

        @Override
        boolean startsRow() {
            return scan.startsRow();
        }

        @Override
        long unitsInRow() {
            return scan.unitsInRow();
        }

        @Override
        V value() {
            Entry cell = entry();
            return valueType.read(cell.value(), cell.valueOffset(), cell.valueLength());
        }

        @Override
        long timestampMicros() {
            return entry().timestamp();
        }

        @Override
        long expiryMillis() {
            return entry().deletionTimeMillis();
        }
    }
}
