package io.varve.cql.internal.type;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.DataType.Kind;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The serialized form of a vector: its elements one after another, without a count. Unless Cassandra takes their width to
 * be fixed, each follows its length, as an unsigned variable-length integer.
 */
public final class Vectors {
    private Vectors() {}

    public static byte[] of(float[] elements) {
        ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * elements.length);
        bytes.asFloatBuffer().put(elements);
        return bytes.array();
    }

    /** Reads a vector of floats into an array of its dimension, and returns that. */
    public static float[] read(byte[] value, float[] elements) {
        ByteBuffer.wrap(value).asFloatBuffer().get(elements);
        return elements;
    }

    static void split(CqlType type, In in, List<byte @Nullable []> items) {
        long width = fixedWidth(type.elementType());
        while (items.size() < type.dimension()) {
            long length = width > 0 ? width : in.getVariable();
            items.add(in.get(length == (int) length ? (int) length : -1));
        }
    }

    static void join(CqlType type, List<byte @Nullable []> items, Out out) {
        require(items.size() == type.dimension(), "a %s cannot have %s elements", type, items.size());
        CqlType element = type.elementType();
        boolean framed = fixedWidth(element) == 0;
        for (byte[] item : items) {
            if (item == null || (item.length == 0 && !element.isText() && element.kind() != Kind.BLOB)) {
                throw invalid("a %s cannot contain null or an empty value", type);
            }
            (framed ? out.putVariable(item.length) : out).put(item);
        }
    }

    /** 0 if it varies. Cassandra says so of four types that do have one width. */
    private static long fixedWidth(CqlType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, DATE, TIME -> 0;
            case VECTOR -> Math.min(1L << Integer.SIZE, type.dimension() * fixedWidth(type.elementType()));
            default -> type.width();
        };
    }
}
