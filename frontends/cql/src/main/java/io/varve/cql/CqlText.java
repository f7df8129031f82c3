package io.varve.cql;

import static io.varve.cql.internal.Refusals.invalid;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.Limits;
import io.varve.cql.internal.Names;
import io.varve.cql.internal.transfer.LiteralReader;
import io.varve.cql.internal.transfer.LiteralReader.Syntax;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Items;
import io.varve.cql.internal.type.JavaValues;
import io.varve.cql.internal.type.JsonWriter;
import io.varve.cql.internal.type.Literals;
import io.varve.cql.internal.type.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names and values as text, for shells and files. Values are in their serialized form, which {@link Row#serialized}
 * gives and {@link Prepared#bind} takes. Types must be those that a result or a statement gave.
 */
public final class CqlText {
    /** The greatest number that can be bound has more digits than a statement may spell: under three to a byte. */
    private static final int MAX_NUMBER_CHARS = 3 * Limits.NUMBER_SIZE;

    private CqlText() {}

    /** A keyspace's, table's or column's name as it goes into a statement: in double quotes, if it needs them. */
    public static String name(String bare) {
        return Names.quote(bare);
    }

    /** A value of a native type without quotes, or any other as a CQL literal. {@link #parse} reads it back. */
    public static String format(DataType type, ByteBuffer value) {
        var own = (CqlType) type;
        byte[] bytes = JavaValues.write(own, value);
        if (bytes.length == 0 && !own.isText() && own.kind() != Kind.BLOB) {
            return Literals.emptyValue(own);
        }
        return own.parts().isEmpty() ? Literals.text(own, bytes) : Literals.format(own, bytes);
    }

    /**
     * As {@code toJson} gives it, unless that would lose it, as it does NaN. Then it is {@link #format} as a string.
     */
    public static String json(DataType type, ByteBuffer value) {
        var own = (CqlType) type;
        byte[] bytes = JavaValues.write(own, value);
        return isLostInJson(own, bytes)
                ? JsonWriter.write(CqlType.TEXT, Bytes.of(format(type, value)))
                : JsonWriter.write(own, bytes);
    }

    /**
     * Reads what {@link #format} gives. A collection, tuple or user-defined type may also be JSON. Nothing in the text
     * is ever evaluated.
     *
     * @throws InvalidQueryException if it is not a value of the type
     */
    public static ByteBuffer parse(DataType type, String text) {
        var own = (CqlType) type;
        if (!own.isText() && text.startsWith("blob_as_") && text.equals(Literals.emptyValue(own))) {
            return ByteBuffer.allocate(0);
        }
        byte[] value = own.parts().isEmpty()
                ? parseNative(own, text)
                : LiteralReader.read(
                        own, text, Syntax.CQL, (part, each, isQuoted) -> parseNative((CqlType) part, each));
        if (value == null) {
            throw invalid("%s is not a value of the type %s", text, type);
        }
        return ByteBuffer.wrap(value);
    }

    private static byte[] parseNative(CqlType type, String text) {
        boolean isLong = text.length() > Limits.NUMBER_SIZE && text.length() <= MAX_NUMBER_CHARS;
        if (isLong && (type.kind() == Kind.VARINT || type.kind() == Kind.DECIMAL)) {
            try {
                return JavaValues.write(type, type.kind() == Kind.VARINT ? new BigInteger(text) : new BigDecimal(text));
            } catch (NumberFormatException e) {
                throw invalid("%s is not a value of the type %s", text, type);
            }
        }
        return Literals.parse(type, text);
    }

    private static boolean isLostInJson(CqlType type, byte @Nullable [] value) {
        if (value == null || type.isText() || type.kind() == Kind.BLOB) {
            return false;
        } else if (value.length == 0) {
            return true;
        } else if (type.kind() == Kind.FLOAT || type.kind() == Kind.DOUBLE) {
            return !Double.isFinite(Numbers.read(type, value).doubleValue());
        }
        List<byte @Nullable []> items = type.parts().isEmpty() ? List.of() : Items.split(type, value);
        for (int i = 0; i < items.size(); i++) {
            if (isLostInJson(type.itemType(i), items.get(i))) {
                return true;
            }
        }
        return false;
    }
}
