package io.varve.cql.internal.type;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.DataType;
import io.varve.cql.internal.Names;
import io.varve.cql.internal.Refusals;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A type. Inside this module a value is always a byte array in Cassandra's serialized form, and the classes beside this
 * one each do one thing with such values, for every type.
 *
 * @param multiCell whether it is a collection or user-defined type that is not frozen, and so has a cell for each part
 */
public record CqlType(
        Kind kind,
        List<CqlType> parts,
        boolean multiCell,
        String keyspace,
        String name,
        List<String> fieldNames,
        int dimension)
        implements DataType {

    public static final CqlType BIGINT = of(Kind.BIGINT);
    public static final CqlType BLOB = of(Kind.BLOB);
    public static final CqlType BOOLEAN = of(Kind.BOOLEAN);
    public static final CqlType DATE = of(Kind.DATE);

    public static final CqlType DURATION = of(Kind.DURATION);
    public static final CqlType FLOAT = of(Kind.FLOAT);
    public static final CqlType INT = of(Kind.INT);
    public static final CqlType TEXT = of(Kind.TEXT);
    public static final CqlType TIME = of(Kind.TIME);
    public static final CqlType TIMESTAMP = of(Kind.TIMESTAMP);
    public static final CqlType TIMEUUID = of(Kind.TIMEUUID);

    /** The native types by name. */
    public static final Map<String, CqlType> NATIVES = natives();

    public static CqlType of(Kind kind, CqlType... parts) {
        return of(kind, List.of(parts));
    }

    /** Frozen, if it has parts. */
    public static CqlType of(Kind kind, List<CqlType> parts) {
        return new CqlType(kind, parts, false, "", "", List.of(), 0);
    }

    public static CqlType vector(CqlType element, int dimension) {
        return new CqlType(Kind.VECTOR, List.of(element), false, "", "", List.of(), dimension);
    }

    public CqlType frozen() {
        return multiCell ? withMultiCell(false) : this;
    }

    public CqlType withMultiCell(boolean value) {
        return new CqlType(kind, parts, value, keyspace, name, fieldNames, dimension);
    }

    public boolean isCollection() {
        return kind == Kind.LIST || kind == Kind.SET || kind == Kind.MAP;
    }

    /** Whether it is a tuple or a user-defined type. */
    public boolean hasFields() {
        return kind == Kind.TUPLE || kind == Kind.UDT;
    }

    public boolean isVectorOfFloats() {
        return kind == Kind.VECTOR && elementType().kind == Kind.FLOAT;
    }

    public boolean isText() {
        return kind == Kind.ASCII || kind == Kind.TEXT;
    }

    public boolean isTime() {
        return kind == Kind.TIMESTAMP || kind == Kind.DATE || kind == Kind.TIME;
    }

    public boolean isInteger() {
        return switch (kind) {
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT -> true;
            default -> false;
        };
    }

    public boolean isNumber() {
        return isInteger() || kind == Kind.FLOAT || kind == Kind.DOUBLE || kind == Kind.DECIMAL;
    }

    /** The bytes that each value has, unless it is empty; or 0 if that varies. */
    public int width() {
        return switch (kind) {
            case BOOLEAN, TINYINT -> 1;
            case SMALLINT -> 2;
            case INT, FLOAT, DATE -> 4;
            case BIGINT, COUNTER, DOUBLE, TIME, TIMESTAMP -> 8;
            case UUID, TIMEUUID -> 16;
            default -> 0;
        };
    }

    /** The type of one of a value's {@link Items}. */
    public CqlType itemType(int index) {
        return parts.get(hasFields() ? index : index % parts.size());
    }

    /** The type of what a collection contains: the elements, or a map's values. */
    public CqlType elementType() {
        return parts.get(parts.size() - 1);
    }

    /** The type of what picks one element: a list's index, a set's element or a map's key. */
    public CqlType keyType() {
        return kind == Kind.LIST ? INT : parts.get(0);
    }

    public int fieldIndex(String field) {
        require(kind == Kind.UDT, "a value of the type %s has no fields, so it has no %s", this, field);
        int index = fieldNames.indexOf(field);
        if (index < 0) {
            throw invalid("the type %s has no field %s%s", name, field, Refusals.suggestion(field, fieldNames));
        }
        return index;
    }

    /** Whether the test holds for this type or any within it. */
    public boolean involves(Predicate<CqlType> test) {
        return test.test(this) || parts.stream().anyMatch(part -> part.involves(test));
    }

    public boolean involves(Kind wanted) {
        return involves(type -> type.kind == wanted);
    }

    /** Whether every serialized value of the other type is one of this type too. */
    public boolean accepts(CqlType other) {
        if (kind == other.kind) {
            return name.equals(other.name)
                    && dimension == other.dimension
                    && parts.size() >= other.parts.size()
                    && IntStream.range(0, other.parts.size())
                            .allMatch(i -> parts.get(i).accepts(other.parts.get(i)));
        }
        return switch (kind) {
            case BLOB -> true;
            case TEXT -> other.kind == Kind.ASCII;
            case UUID -> other.kind == Kind.TIMEUUID;
            case BIGINT -> other.kind == Kind.TIMESTAMP || other.kind == Kind.COUNTER;
            case TIMESTAMP, TIME, COUNTER -> other.kind == Kind.BIGINT;
            case DATE -> other.kind == Kind.INT;
            case VARINT -> other.kind == Kind.INT || other.kind == Kind.BIGINT;
            default -> false;
        };
    }

    @Override
    public String toString() {
        String word = kind.name().toLowerCase(Locale.ROOT);
        if (parts.isEmpty()) {
            return word;
        } else if (kind == Kind.VECTOR) {
            return "vector<" + elementType() + ", " + dimension + ">";
        }
        String bare = kind == Kind.UDT ? Names.quoteType(name) : word + "<" + Names.list(parts) + ">";
        return multiCell ? bare : "frozen<" + bare + ">";
    }

    private static Map<String, CqlType> natives() {
        Map<String, CqlType> types = new HashMap<>(Map.of("varchar", TEXT));
        EnumSet.range(Kind.ASCII, Kind.VARINT).forEach(kind -> types.put(of(kind).toString(), of(kind)));
        return Map.copyOf(types);
    }
}
