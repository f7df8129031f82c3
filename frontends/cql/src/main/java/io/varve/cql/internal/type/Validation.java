package io.varve.cql.internal.type;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.Limits;
import io.varve.cql.internal.Names;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks bytes that come from outside as a serialized value. */
public final class Validation {
    private static final Set<Kind> NEVER_EMPTY =
            EnumSet.of(Kind.TINYINT, Kind.SMALLINT, Kind.DATE, Kind.TIME, Kind.DURATION);

    private Validation() {}

    /** Returns the value, with any sets and maps in it sorted. */
    public static byte[] check(CqlType type, byte[] value) {
        if (type.isVectorOfFloats()) { // Any four bytes are a float.
            require(
                    value.length == (long) Float.BYTES * type.dimension(),
                    "a %s cannot have %s bytes",
                    type,
                    value.length);
            return value;
        } else if (!type.parts().isEmpty()) {
            return checkItems(type, value);
        }
        if (value.length == 0 ? NEVER_EMPTY.contains(type.kind()) : !isValid(type, value)) {
            throw invalid("%s is not a value of the type %s", describe(type, value), type);
        }
        return value;
    }

    private static byte[] checkItems(CqlType type, byte[] value) {
        List<byte @Nullable []> items = Items.splitAsGiven(type, value);
        for (int i = 0; i < items.size(); i++) {
            byte[] item = items.get(i);
            items.set(i, item == null ? null : check(type.itemType(i), item));
        }
        return Items.collect(type, items);
    }

    private static boolean isValid(CqlType type, byte[] value) {
        if (type.width() > 0 && value.length != type.width()) {
            return false;
        }
        return switch (type.kind()) {
            case ASCII -> isAscii(value);
            case TEXT -> isAscii(value) || Arrays.equals(Bytes.toText(value).getBytes(UTF_8), value);
            case TIMEUUID -> TimeUuids.version(value) == 1;
            case TIME -> Bytes.toLong(value) >= 0 && Bytes.toLong(value) <= LocalTime.MAX.toNanoOfDay();
            case INET -> value.length == 4 || value.length == 16;
            case VARINT, DECIMAL -> {
                require(
                        value.length <= Limits.NUMBER_SIZE,
                        "a %s has %s bytes, and the limit is %s",
                        type,
                        value.length,
                        Limits.NUMBER_SIZE);
                yield type.kind() == Kind.VARINT || value.length > Integer.BYTES;
            }
            case DURATION -> Arrays.equals(Durations.write(Durations.read(value)), value);
            default -> true;
        };
    }

    private static boolean isAscii(byte[] value) {
        int all = 0;
        for (byte each : value) {
            all |= each;
        }
        return all >= 0;
    }

    private static String describe(CqlType type, byte[] value) {
        if (type.kind() == Kind.TIMEUUID && value.length == type.width()) {
            return "a UUID of version " + TimeUuids.version(value);
        }
        return type.kind() == Kind.ASCII
                ? Names.string(Bytes.toText(value))
                : "0x" + HexFormat.of().formatHex(value, 0, Math.min(value.length, 200));
    }
}
