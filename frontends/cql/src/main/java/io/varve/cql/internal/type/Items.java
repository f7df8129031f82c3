package io.varve.cql.internal.type;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.DataType.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart and puts together the values that have parts. Items are a list's, set's or vector's elements, a map's keys and
 * values in turn, or the fields of a tuple or user-defined type. Only a field may be null.
 */
public final class Items {
    private Items() {}

    /** Fields that are missing at the end come back as nulls. */
    public static List<byte @Nullable []> split(CqlType type, byte[] value) {
        List<byte @Nullable []> items = splitAsGiven(type, value);
        while (type.hasFields() && items.size() < type.parts().size()) {
            items.add(null);
        }
        return items;
    }

    static List<byte @Nullable []> splitAsGiven(CqlType type, byte[] value) {
        var in = new In(value, 0);
        List<byte @Nullable []> items = new ArrayList<>();
        if (type.isCollection()) {
            long count = in.getNumber(Integer.BYTES) * type.parts().size();
            require(count >= 0, "a serialized %s has a negative size", type);
            while (items.size() < count) {
                items.add(in.getFramed());
            }
        } else if (type.kind() == Kind.VECTOR) {
            Vectors.split(type, in, items);
        } else {
            while (in.remaining() > 0 && items.size() < type.parts().size()) {
                items.add(in.getFramed());
            }
        }
        if (in.remaining() > 0) {
            throw invalid("%s bytes follow the end of a serialized %s", in.remaining(), type);
        }
        return items;
    }

    /** Joins items that are in order already. */
    public static byte[] join(CqlType type, List<byte @Nullable []> items) {
        var out = new Out();
        if (type.kind() == Kind.VECTOR) {
            Vectors.join(type, items, out);
            return out.toArray();
        } else if (type.isCollection()) {
            out.putNumber(items.size() / type.parts().size(), Integer.BYTES);
        }
        items.forEach(out::putFramed);
        return out.toArray();
    }

    /** Joins items as a user gave them: it sorts a set or a map, and keeps one of each key. */
    public static byte[] collect(CqlType type, List<byte @Nullable []> items) {
        require(!type.isCollection() || !items.contains(null), "a %s cannot contain null", type);
        if (type.kind() != Kind.SET && type.kind() != Kind.MAP) {
            return join(type, items);
        }
        int step = type.parts().size();
        Map<byte[], List<byte @Nullable []>> sorted = new TreeMap<>(Arrays::compareUnsigned);
        for (int i = 0; i < items.size(); i += step) {
            sorted.put(Sortable.of(type.keyType(), items.get(i)), items.subList(i, i + step));
        }
        List<byte @Nullable []> unique = new ArrayList<>();
        sorted.values().forEach(unique::addAll);
        return join(type, unique);
    }

    /** What a key picks: a list's element by index, a set's by itself, or a map's value. */
    public static byte @Nullable [] find(CqlType type, byte[] value, byte[] key) {
        List<byte @Nullable []> items = split(type, value);
        if (type.kind() == Kind.LIST) {
            long index = Bytes.toLong(key);
            require(index >= 0, "the list index %s is negative", index);
            return index < items.size() ? items.get((int) index) : null;
        }
        int step = type.parts().size();
        for (int i = 0; i < items.size(); i += step) {
            if (Sortable.compare(type.keyType(), items.get(i), key) == 0) {
                return items.get(i + step - 1);
            }
        }
        return null;
    }

    /** Whether a collection has this element or, for {@code amongKeys}, a map this key. */
    public static boolean contains(CqlType type, byte[] value, byte[] wanted, boolean amongKeys) {
        List<byte @Nullable []> items = split(type, value);
        int step = type.parts().size();
        for (int i = amongKeys ? 0 : step - 1; i < items.size(); i += step) {
            if (Sortable.compare(type.itemType(i), items.get(i), wanted) == 0) {
                return true;
            }
        }
        return false;
    }
}
