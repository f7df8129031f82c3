package io.varve.cql.internal.type;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.CqlDuration;
import io.varve.cql.DataType.Kind;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Values to and from the Java classes that {@link DataType.Kind} names. */
public final class JavaValues {
    private JavaValues() {}

    /** Null for the empty value too, unless the type is text or blob. */
    public static @Nullable Object read(CqlType type, byte @Nullable [] value) {
        if (value == null || (value.length == 0 && !type.isText() && type.kind() != Kind.BLOB)) {
            return null;
        }
        return switch (type.kind()) {
            case ASCII, TEXT -> Bytes.toText(value);
            case BLOB -> value.clone();
            case BOOLEAN -> value[0] != 0;
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT, DECIMAL, FLOAT, DOUBLE -> Numbers.read(type, value);
            case UUID, TIMEUUID -> new UUID(Bytes.toLong(value, 0, 8), Bytes.toLong(value, 8, 8));
            case TIMESTAMP -> Instant.ofEpochMilli(Bytes.toLong(value));
            case DATE -> LocalDate.ofEpochDay(Times.epochDay(value));
            case TIME -> LocalTime.ofNanoOfDay(Bytes.toLong(value));
            case DURATION -> Durations.read(value);
            case INET -> Literals.address(value);
            case LIST, SET, MAP, TUPLE, UDT, VECTOR -> readItems(type, Items.split(type, value));
        };
    }

    /**
     * Also takes a {@link ByteBuffer} as the serialized form of any type, and any number that the type holds exactly.
     */
    public static byte[] write(CqlType type, Object value) {
        if (value instanceof ByteBuffer buffer) {
            return Validation.check(type, copyOf(buffer));
        } else if (value instanceof float[] elements && type.isVectorOfFloats()) {
            require(elements.length == type.dimension(), "a %s cannot have %s elements", type, elements.length);
            return Vectors.of(elements);
        }
        return switch (type.kind()) {
            case TEXT -> Bytes.of(as(String.class, value, type));
            case ASCII -> Validation.check(type, Bytes.of(as(String.class, value, type)));
            case BLOB -> as(byte[].class, value, type).clone();
            case BOOLEAN -> Bytes.of(as(Boolean.class, value, type));
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT, DECIMAL, FLOAT, DOUBLE ->
                writeNumber(type, as(Number.class, value, type));
            case UUID, TIMEUUID -> {
                UUID uuid = as(UUID.class, value, type);
                yield Validation.check(
                        type, TimeUuids.of(uuid.getMostSignificantBits(), uuid.getLeastSignificantBits()));
            }
            case TIMESTAMP -> Bytes.of(epochMillis(as(Instant.class, value, type)));
            case DATE -> Times.date(as(LocalDate.class, value, type).toEpochDay());
            case TIME -> Bytes.of(as(LocalTime.class, value, type).toNanoOfDay());
            case DURATION -> Durations.write(as(CqlDuration.class, value, type));
            case INET -> as(InetAddress.class, value, type).getAddress();
            case LIST, SET, MAP, TUPLE, UDT, VECTOR -> writeItems(type, itemsOf(type, value));
        };
    }

    private static Object readItems(CqlType type, List<byte @Nullable []> items) {
        List<@Nullable Object> values = new ArrayList<>();
        for (byte[] item : items) {
            values.add(read(type.itemType(values.size()), item));
        }
        if (type.kind() == Kind.LIST || type.kind() == Kind.TUPLE || type.kind() == Kind.VECTOR) {
            return values;
        } else if (type.kind() == Kind.SET) {
            return new LinkedHashSet<>(values);
        }
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < values.size(); i++) {
            map.put(type.kind() == Kind.UDT ? type.fieldNames().get(i) : values.get(i++), values.get(i));
        }
        return map;
    }

    private static List<@Nullable Object> itemsOf(CqlType type, Object value) {
        List<@Nullable Object> items = new ArrayList<>();
        if (type.kind() == Kind.MAP || type.kind() == Kind.UDT) {
            Map<?, ?> map = as(Map.class, value, type);
            items.addAll(Collections.nCopies(type.fieldNames().size(), null));
            map.forEach((key, each) -> {
                if (type.kind() == Kind.UDT) {
                    items.set(type.fieldIndex(String.valueOf(key)), each);
                } else {
                    items.add(key);
                    items.add(each);
                }
            });
        } else {
            Collection<?> collection = as(Collection.class, value, type);
            items.addAll(collection);
        }
        require(
                !type.hasFields() || items.size() <= type.parts().size(),
                "a %s cannot hold %s fields",
                type,
                items.size());
        return items;
    }

    private static byte[] writeItems(CqlType type, List<@Nullable Object> values) {
        List<byte @Nullable []> items = new ArrayList<>();
        for (Object value : values) {
            items.add(value == null ? null : write(type.itemType(items.size()), value));
        }
        return Items.collect(type, items);
    }

    /** The list after IN, which may hold nulls. */
    public static byte[] writeChoices(CqlType list, Object value) {
        List<byte @Nullable []> choices = new ArrayList<>();
        if (value instanceof ByteBuffer buffer) {
            for (byte[] choice : Items.split(list, copyOf(buffer))) {
                choices.add(choice == null ? null : Validation.check(list.elementType(), choice));
            }
        } else {
            for (Object choice : as(Collection.class, value, list)) {
                choices.add(choice == null ? null : write(list.elementType(), choice));
            }
        }
        return Items.join(list, choices);
    }

    private static byte[] copyOf(ByteBuffer buffer) {
        byte[] copy = new byte[buffer.remaining()];
        buffer.get(buffer.position(), copy);
        return copy;
    }

    private static byte[] writeNumber(CqlType type, Number number) {
        byte[] value = Numbers.narrow(number, type);
        boolean isExact = switch (type.kind()) {
            case INT -> number instanceof Integer;
            case BIGINT -> number instanceof Long;
            case FLOAT -> number instanceof Float;
            case DOUBLE -> number instanceof Double;
            default -> false;
        };
        require(isExact || isSame(Numbers.read(type, value), number), "the type %s cannot hold %s", type, number);
        return isExact ? value : Validation.check(type, value);
    }

    /** A floating-point number stands both for its exact value and for the digits that it prints. */
    private static boolean isSame(Number kept, Number given) {
        if (isFloating(kept) && isFloating(given) && Double.compare(kept.doubleValue(), given.doubleValue()) == 0) {
            return true;
        } else if (isFloating(kept) && !Double.isFinite(kept.doubleValue())) {
            return false;
        }
        BigDecimal wanted = Numbers.toDecimal(given);
        return Numbers.toDecimal(kept).compareTo(wanted) == 0
                || (isFloating(kept) && new BigDecimal(kept.doubleValue()).compareTo(wanted) == 0);
    }

    private static boolean isFloating(Number number) {
        return number instanceof Float || number instanceof Double;
    }

    private static long epochMillis(Instant instant) {
        try {
            return instant.toEpochMilli();
        } catch (ArithmeticException e) {
            throw invalid("%s is outside the range of a timestamp", instant);
        }
    }

    private static <T> T as(Class<T> wanted, Object value, CqlType type) {
        if (!wanted.isInstance(value)) {
            throw invalid(
                    "the type %s takes a %s, not a %s",
                    type, wanted.getSimpleName(), value.getClass().getName());
        }
        return wanted.cast(value);
    }
}
