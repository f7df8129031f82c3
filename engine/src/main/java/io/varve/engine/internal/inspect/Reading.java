package io.varve.engine.internal.inspect;

import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCopy;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Kind;
import io.varve.engine.internal.inspect.Write.Bound;
import io.varve.engine.internal.inspect.Write.Raw;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Turns entries into {@link Write}s. This one knows no types, and leaves keys and values as they are stored. */
public class Reading {
    protected Object row(Entry entry) {
        return Raw.of(entry.key(), 0, entry.rowLength());
    }

    protected Object name(Entry cell) {
        return Raw.of(cell.key(), cell.rowLength() + 1, cell.keyLength());
    }

    protected Object value(Entry cell) {
        return Raw.of(cell.value(), cell.valueOffset(), cell.valueOffset() + cell.valueLength());
    }

    /** The bound that lies just below this key, which is inside a row. */
    protected Bound bound(Entry position, boolean isEnd) {
        return new Bound(Raw.of(position.key(), position.rowLength() + 1, position.keyLength()), !isEnd);
    }

    final Write.Cell cell(Entry cell) {
        return new Write.Cell(
                row(cell),
                name(cell),
                cell.kind() == Kind.CELL ? value(cell) : null,
                cell.timestamp(),
                cell.ttlMillis(),
                Entry.toInstant(cell.deletionTimeMillis()));
    }

    final Write.RangeDeletion range(Entry from, Entry to, long timestamp, long timeMillis) {
        return new Write.RangeDeletion(
                row(from), edge(from, false), edge(to, true), timestamp, Entry.toInstant(timeMillis));
    }

    /** Hands on a stream's cells, and each range deletion as the two boundaries around it, once it has ended. */
    static void walk(EntryCursor cursor, KeyRange range, Consumer<Entry> cells, BiConsumer<Entry, Entry> deletions) {
        var opening = new EntryCopy();
        for (cursor.seek(range, false); cursor.next(); ) {
            Entry entry = cursor.entry();
            if (!entry.isBoundary()) {
                cells.accept(entry);
                continue;
            }
            if (!entry.below().isNone()) {
                deletions.accept(opening.entry(), entry);
            }
            opening.copy(entry);
        }
    }

    private Bound edge(Entry position, boolean isEnd) {
        return position.keyLength() == position.rowLength() + 1 ? new Bound(null, true) : bound(position, isEnd);
    }
}
