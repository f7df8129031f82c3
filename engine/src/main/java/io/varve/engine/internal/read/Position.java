package io.varve.engine.internal.read;

import io.varve.core.internal.bytes.ByteReader;
import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.bytes.MalformedException;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Keys;
import io.varve.error.InvalidInputException;
import java.util.ArrayList;
import java.util.List;

/** How far a scan has come: through the versions of one unit down to a timestamp. Users keep it as bytes. */
public final class Position {
    /** As the timestamp: the whole unit has been read. */
    static final long WHOLE_UNIT = Long.MIN_VALUE;

    private static final int FORMAT = 1;

    private final byte[] unit;
    private final int rowLength;
    private final long timestamp;

    Position(byte[] unit, int rowLength, long timestamp) {
        this.unit = unit;
        this.rowLength = rowLength;
        this.timestamp = timestamp;
    }

    public static Position decode(byte[] bytes) {
        try {
            ByteReader in = new ByteReader().wrap(bytes);
            int format = in.getByte();
            var position = new Position(in.getSized(), in.getSize(), in.getLong());
            int end = in.position();
            if (format == FORMAT && in.getInt() == Bytes.crc32c(bytes, 0, end) && position.isPossible()) {
                return position;
            }
        } catch (MalformedException e) {
            throw new InvalidInputException("the position did not come from a cursor: " + e.getMessage());
        }
        throw new InvalidInputException("the position did not come from a cursor, or has been changed");
    }

    public byte[] encode() {
        ByteWriter out = new ByteWriter()
                .putByte(FORMAT)
                .putSized(unit)
                .putVarint(rowLength)
                .putLong(timestamp);
        return out.putInt(Bytes.crc32c(out.array(), 0, out.length())).toArray();
    }

    /** Whether an entry of the given unit was returned before this position was taken. */
    boolean hasPassed(Entry entry, int unitLength) {
        return entry.timestamp() >= timestamp && Bytes.equal(unit, unit.length, entry.key(), unitLength);
    }

    /** What is left of some ranges, given in the order of reading. It starts with this position's own unit. */
    List<KeyRange> remainder(List<KeyRange> ranges, boolean rowsReversed, boolean unitsReversed) {
        for (int i = 0; i < ranges.size(); i++) {
            KeyRange range = ranges.get(i);
            if (!range.startsAfter(unit, unit.length) && !range.endsAtOrBefore(unit, unit.length)) {
                List<KeyRange> left = new ArrayList<>();
                left.add(restOfRow(unitsReversed));
                left.add(range.intersect(Selection.rowsBeyond(unit, rowLength, rowsReversed)));
                left.addAll(ranges.subList(i + 1, ranges.size()));
                return left;
            }
        }
        throw new InvalidInputException("the position lies outside the query's rows, so it came from another query");
    }

    private KeyRange restOfRow(boolean reversed) {
        KeyRange own = Selection.inRow(unit, rowLength, Selection.namesUnder(unit, rowLength, unit.length));
        KeyRange side = reversed ? KeyRange.of(Bytes.EMPTY, own.to()) : KeyRange.of(own.from(), null);
        return KeyRange.row(unit, rowLength).intersect(side);
    }

    private boolean isPossible() {
        return rowLength > 0 && rowLength < unit.length && unit[rowLength] == Keys.NAME_MARKER;
    }
}
