package io.varve.cql.internal.type;

import static io.varve.cql.internal.type.Sortable.EMPTY;
import static io.varve.cql.internal.type.Sortable.END;
import static io.varve.cql.internal.type.Sortable.ESCAPE;
import static io.varve.cql.internal.type.Sortable.INTEGER;
import static io.varve.cql.internal.type.Sortable.LONG_INTEGER;
import static io.varve.cql.internal.type.Sortable.NEGATIVE;
import static io.varve.cql.internal.type.Sortable.NULL;
import static io.varve.cql.internal.type.Sortable.POSITIVE;
import static io.varve.cql.internal.type.Sortable.PRESENT;
import static io.varve.cql.internal.type.Sortable.ZERO;

import java.time.LocalTime;

/** Finds where a {@link Sortable} form ends, in bytes that need not hold one, such as the bound of a range. */
public final class SortableGrammar {
    /** What {@link #next} gives at the end of the bytes. */
    private static final int NOTHING = -1;

    private SortableGrammar() {}

    /** Moves past one value, and says whether a whole one was there. If not, {@code in} is of no further use. */
    public static boolean skip(CqlType type, In in) {
        return switch (type.kind()) {
            case ASCII, TEXT, BLOB, INET, DATE, DURATION -> skipString(in);
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT, TIMESTAMP -> skipInteger(type.width(), in);
            case TIME -> skipTime(in);
            case BOOLEAN, FLOAT, DOUBLE, UUID, TIMEUUID -> skipFixed(type.width(), in);
            case DECIMAL -> skipDecimal(in);
            case LIST, SET, MAP, TUPLE, UDT, VECTOR -> skipItems(type, in);
        };
    }

    private static boolean skipString(In in) {
        int next = next(in);
        while (next > END) {
            next = next == ESCAPE && next(in) < END ? NOTHING : next(in);
        }
        return next == END;
    }

    /** A width of 0 allows any length. */
    private static boolean skipInteger(int width, In in) {
        int tag = next(in);
        if (tag <= EMPTY) {
            return tag == EMPTY;
        }
        int sign = tag < INTEGER ? -1 : 0;
        int length = ((tag ^ sign) & 0xff) - INTEGER;
        if (length > LONG_INTEGER || (length == LONG_INTEGER && in.remaining() < Short.BYTES)) {
            return false;
        } else if (length == LONG_INTEGER) {
            length = (int) (in.getNumber(Short.BYTES) ^ sign) & 0xffff;
        }
        return (width == 0 || length <= width) && skipBytes(length, in);
    }

    /** An integer within one day. Its neighbours at both ends are integers too, but not times. */
    private static boolean skipTime(In in) {
        int length = next(in) - INTEGER;
        if (length < 0 || length >= Long.BYTES || length > in.remaining()) {
            return false;
        }
        long nanos = 0;
        for (int i = 0; i < length; i++) {
            nanos = nanos << Byte.SIZE | in.get();
        }
        return nanos <= LocalTime.MAX.toNanoOfDay();
    }

    private static boolean skipFixed(int width, In in) {
        int tag = next(in);
        return tag == EMPTY || (tag == PRESENT && skipBytes(width, in));
    }

    private static boolean skipDecimal(In in) {
        int tag = next(in);
        if (tag != NEGATIVE && tag != POSITIVE) {
            return tag == EMPTY || tag == ZERO;
        }
        if (tag == NEGATIVE) {
            in.invert();
        }
        boolean whole = skipInteger(Long.BYTES, in) && skipString(in);
        if (tag == NEGATIVE) {
            in.invert();
        }
        return whole;
    }

    private static boolean skipItems(CqlType type, In in) {
        int maxItems = type.hasFields() ? type.parts().size() : Integer.MAX_VALUE;
        int tag = next(in);
        int item = 0;
        for (; item < maxItems && (tag == NULL || tag == PRESENT); item++) {
            tag = tag == NULL || skip(type.itemType(item), in) ? next(in) : NOTHING;
        }
        return tag == END && (type.dimension() == 0 || item == type.dimension());
    }

    private static boolean skipBytes(int count, In in) {
        if (count > in.remaining()) {
            return false;
        }
        in.get(count);
        return true;
    }

    private static int next(In in) {
        return in.remaining() == 0 ? NOTHING : in.get();
    }
}
