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
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * How far a scan has come: through the versions of one unit down to a timestamp. Users keep it as bytes.
 *
 * @param query the {@link Selection#fingerprint} of the scan
 * @param part which part of a split it was reading, since splitting again would cut elsewhere
 * @param unit empty if it has not started
 * @param unitsInRow how many units of that row it has returned
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
public record Position(long query, Part part, byte[] unit, int rowLength, long timestamp, long unitsInRow) {
    /** As the timestamp: the whole unit has been read. */
    static final long WHOLE_UNIT = Long.MIN_VALUE;

    private static final int FORMAT = 1;

    /** Where a selection starts. */
    public static Position startOf(Selection selection, int family) {
        return selection.after != null
                ? selection.after
                : new Position(selection.fingerprint(family), selection.part, Bytes.EMPTY, 0, WHOLE_UNIT, 0);
    }

    public static Position decode(byte[] bytes) {
        try {
            ByteReader in = new ByteReader().wrap(bytes);
            int format = in.getByte();
            var position = new Position(
                    in.getLong(), Part.read(in), in.getSized(), in.getSize(), in.getLong(), in.getVarint());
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
        ByteWriter out = new ByteWriter().putByte(FORMAT).putLong(query);
        part.write(out);
        out.putSized(unit).putVarint(rowLength).putLong(timestamp).putVarint(unitsInRow);
        return out.putInt(Bytes.crc32c(out.array(), 0, out.length())).toArray();
    }

    /** Whether an entry of the given unit was returned before this position was taken. */
    boolean hasPassed(Entry entry, int unitLength) {
        return entry.timestamp() >= timestamp && isOwnUnit(entry, unitLength);
    }

    /** How many units of an entry's row had been returned, apart from its own. */
    long unitsBefore(Entry entry, int unitLength) {
        if (!Bytes.equal(unit, rowLength, entry.key(), entry.rowLength())) {
            return 0;
        }
        return isOwnUnit(entry, unitLength) ? unitsInRow - 1 : unitsInRow;
    }

    /** What is left of some ranges, given in the order of reading. It starts with this position's own unit. */
    List<KeyRange> remainder(List<KeyRange> ranges, boolean rowsReversed, boolean unitsReversed) {
        if (unit.length == 0) {
            return ranges;
        }
        for (int i = 0; i < ranges.size(); i++) {
            if (ranges.get(i).contains(unit, unit.length)) {
                List<KeyRange> left = new ArrayList<>();
                left.add(restOfRow(unitsReversed));
                left.add(ranges.get(i).beyond(edgeOfRow(rowsReversed), rowsReversed));
                left.addAll(ranges.subList(i + 1, ranges.size()));
                return left;
            }
        }
        throw new InvalidInputException("the position lies outside the query's rows, so it came from another query");
    }

    private boolean isOwnUnit(Entry entry, int unitLength) {
        return Bytes.equal(unit, unit.length, entry.key(), unitLength);
    }

    private KeyRange restOfRow(boolean reversed) {
        KeyRange own = KeyRange.startingWith(unit, rowLength);
        return KeyRange.row(unit, rowLength).beyond(reversed ? Objects.requireNonNull(own.to()) : own.from(), reversed);
    }

    /** Where a read in one direction leaves this position's row. */
    private byte[] edgeOfRow(boolean reversed) {
        if (reversed) {
            return Arrays.copyOf(unit, rowLength);
        }
        byte[] past = Keys.rowEnd(unit, rowLength);
        past[rowLength]++; // Past the boundary that may close the row's deletion, too.
        return past;
    }

    private boolean isPossible() {
        return rowLength == 0 ? unit.length == 0 : rowLength < unit.length && unit[rowLength] == Keys.NAME_MARKER;
    }
}
