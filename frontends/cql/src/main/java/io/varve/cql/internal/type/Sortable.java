package io.varve.cql.internal.type;

import io.varve.cql.DataType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The order of every type, as a second form of its values: byte strings that sort unsigned in that order, and of which
 * none is a prefix of another. Values that compare equal, such as 1.0 and 1.00, have the same one. Its tags start at 2,
 * since the engine escapes the bytes 0 and 1.
 *
 * <p>A string ends with a byte below any that it can contain, and its own low bytes are escaped. An integer drops the
 * bytes that only repeat its sign, and starts with a tag that grows with its length, or shrinks if it is negative:
 *
 * <pre>
 * 'a'     61 02            -256   7e 00
 * 'a\0'   61 03 02 02      -1     7f
 * 'ab'    61 62 02         0      80
 * 'b'     62 02            256    82 01 00
 * </pre>
 */
public final class Sortable {
    static final int END = 2;
    static final int EMPTY = 2;
    static final int ESCAPE = 3;
    static final int NULL = 3;
    static final int PRESENT = 4;

    static final int NEGATIVE = 3;
    static final int ZERO = 4;
    static final int POSITIVE = 5;

    /** An integer's tag is this plus its length or, if it is negative, just below this less its length. */
    static final int INTEGER = 0x80;
    /** From this length on, the tag stays and two bytes follow with the length. */
    static final int LONG_INTEGER = 100;

    private Sortable() {}

    public static byte[] of(CqlType type, byte[] value) {
        var out = new Out();
        write(type, value, out);
        return out.toArray();
    }

    public static int compare(CqlType type, byte[] a, byte[] b) {
        if (type.isText() || type.kind() == Kind.BLOB) {
            return Arrays.compareUnsigned(a, b);
        }
        return Arrays.compareUnsigned(of(type, a), of(type, b));
    }

    /** Whether {@link #read} may give back another spelling of a value than was written. */
    public static boolean losesSpelling(CqlType type) {
        return type.involves(Kind.DECIMAL);
    }

    public static void write(CqlType type, byte[] value, Out out) {
        switch (type.kind()) {
            case ASCII, TEXT, BLOB, INET, DATE, DURATION -> writeString(value, out);
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT, TIME, TIMESTAMP -> writeInteger(value, out);
            case BOOLEAN, FLOAT, DOUBLE, UUID, TIMEUUID -> writeFixed(type.kind(), value, out);
            case DECIMAL -> writeDecimal(value, out);
            case LIST, SET, MAP, TUPLE, UDT, VECTOR -> writeItems(type, value, out);
        }
    }

    public static byte[] read(CqlType type, In in) {
        return switch (type.kind()) {
            case ASCII, TEXT, BLOB, INET, DATE, DURATION -> readString(in);
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT, TIME, TIMESTAMP -> readInteger(type.width(), in);
            case BOOLEAN, FLOAT, DOUBLE, UUID, TIMEUUID -> in.get() == EMPTY ? Bytes.EMPTY : readFixed(type.kind(), in);
            case DECIMAL -> readDecimal(in);
            case LIST, SET, MAP, TUPLE, UDT, VECTOR -> readItems(type, in);
        };
    }

    private static void writeString(byte[] value, Out out) {
        int plainFrom = 0;
        for (int i = 0; i < value.length; i++) {
            if ((value[i] & 0xff) <= ESCAPE) {
                out.put(value, plainFrom, i - plainFrom).put(ESCAPE).put(value[i] + END);
                plainFrom = i + 1;
            }
        }
        out.put(value, plainFrom, value.length - plainFrom).put(END);
    }

    private static byte[] readString(In in) {
        var out = new Out();
        for (int next = in.get(); next != END; next = in.get()) {
            out.put(next == ESCAPE ? in.get() - END : next);
        }
        return out.toArray();
    }

    private static void writeInteger(byte[] value, Out out) {
        if (value.length == 0) {
            out.put(EMPTY);
            return;
        }
        int sign = value[0] >> 7;
        int start = 0;
        while (start < value.length && value[start] == sign) {
            start++;
        }
        int length = value.length - start;
        out.put((INTEGER + Math.min(length, LONG_INTEGER)) ^ sign);
        if (length >= LONG_INTEGER) {
            out.putNumber(length ^ sign, Short.BYTES);
        }
        out.put(value, start, length);
    }

    private static byte[] readInteger(int width, In in) {
        int tag = in.get();
        if (tag == EMPTY) {
            return Bytes.EMPTY;
        }
        int sign = tag < INTEGER ? -1 : 0;
        int length = ((tag ^ sign) & 0xff) - INTEGER;
        if (length == LONG_INTEGER) {
            length = (int) (in.getNumber(Short.BYTES) ^ sign) & 0xffff;
        }
        byte[] value = new byte[Math.max(length, width == 0 ? length + 1 : width)];
        for (int i = 0; i < value.length; i++) {
            value[i] = (byte) (i < value.length - length ? sign : in.get());
        }
        return width == 0 ? new BigInteger(value).toByteArray() : value;
    }

    private static void writeFixed(Kind kind, byte[] value, Out out) {
        out.put(value.length == 0 ? EMPTY : PRESENT);
        if (value.length == 0) {
            return;
        }
        long first = Bytes.toLong(value, 0, Math.min(value.length, Long.BYTES));
        switch (kind) {
            case BOOLEAN -> out.put(first == 0 ? NULL : PRESENT);
            // The round trips leave one NaN.
            case FLOAT ->
                out.putNumber(flip(Float.floatToIntBits(Float.intBitsToFloat((int) first))) ^ Integer.MIN_VALUE, 4);
            case DOUBLE ->
                out.putNumber(flip(Double.doubleToLongBits(Double.longBitsToDouble(first))) ^ Long.MIN_VALUE, 8);
            default ->
                out.putNumber(TimeUuids.toSortable(first), 8)
                        .putNumber(Bytes.toLong(value, 8, 8) ^ signsOfLowHalf(kind), 8);
        }
    }

    private static byte[] readFixed(Kind kind, In in) {
        return switch (kind) {
            case BOOLEAN -> Bytes.of(in.get() == PRESENT);
            case FLOAT -> Bytes.of(flip((int) in.getNumber(4) ^ Integer.MIN_VALUE), 4);
            case DOUBLE -> Bytes.of(flip(in.getNumber(8) ^ Long.MIN_VALUE));
            default -> TimeUuids.of(TimeUuids.fromSortable(in.getNumber(8)), in.getNumber(8) ^ signsOfLowHalf(kind));
        };
    }

    /** Negative floating-point numbers fall as their bits rise. */
    private static long flip(long bits) {
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    private static int flip(int bits) {
        return bits < 0 ? bits ^ Integer.MAX_VALUE : bits;
    }

    /** Cassandra compares the low half of a timeuuid as signed bytes. */
    private static long signsOfLowHalf(Kind kind) {
        return kind == Kind.TIMEUUID ? 0x8080808080808080L : 0;
    }

    /** The sign, the position of the point, and the digits without trailing zeros. */
    private static void writeDecimal(byte[] value, Out out) {
        if (value.length == 0) {
            out.put(EMPTY);
            return;
        }
        BigDecimal number = Numbers.toDecimal(value);
        int start = out.put(ZERO + number.signum()).length();
        if (number.signum() != 0) {
            String digits = number.unscaledValue().abs().toString();
            int significant = digits.length();
            while (digits.charAt(significant - 1) == '0') {
                significant--;
            }
            writeInteger(Bytes.of((long) digits.length() - number.scale()), out);
            writeString(Bytes.of(digits.substring(0, significant)), out);
        }
        if (number.signum() < 0) {
            out.invertFrom(start);
        }
    }

    private static byte[] readDecimal(In in) {
        int tag = in.get();
        if (tag != NEGATIVE && tag != POSITIVE) {
            return tag == EMPTY ? Bytes.EMPTY : Numbers.of(BigDecimal.ZERO);
        }
        if (tag == NEGATIVE) {
            in.invert();
        }
        long point = Bytes.toLong(readInteger(Long.BYTES, in));
        String digits = Bytes.toText(readString(in));
        if (tag == NEGATIVE) {
            in.invert();
        }
        var magnitude = new BigDecimal(new BigInteger(digits), (int) (digits.length() - point));
        return Numbers.of(tag == NEGATIVE ? magnitude.negate() : magnitude);
    }

    /** Null fields at the end are left out, so that a value keeps its place when its type gains a field. */
    private static void writeItems(CqlType type, byte[] value, Out out) {
        List<byte @Nullable []> items = Items.split(type, value);
        int count = items.size();
        while (count > 0 && items.get(count - 1) == null) {
            count--;
        }
        for (int i = 0; i < count; i++) {
            byte[] item = items.get(i);
            out.put(item == null ? NULL : PRESENT);
            if (item != null) {
                write(type.itemType(i), item, out);
            }
        }
        out.put(END);
    }

    private static byte[] readItems(CqlType type, In in) {
        List<byte @Nullable []> items = new ArrayList<>();
        for (int tag = in.get(); tag != END; tag = in.get()) {
            items.add(tag == NULL ? null : read(type.itemType(items.size()), in));
        }
        while (type.hasFields() && items.size() < type.parts().size()) {
            items.add(null);
        }
        return Items.join(type, items);
    }
}
