package io.varve.server.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.cql.DataType;
import io.varve.cql.DataType.Kind;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Cassandra's Java classes of types, by which the protocol names a type that has no number. */
final class ClassNames {
    private static final String PACKAGE = "org.apache.cassandra.db.marshal.";

    private ClassNames() {}

    static String of(DataType type) {
        return of(type, false);
    }

    /** All that a vector holds is frozen, which only the outermost such type says. */
    private static String of(DataType type, boolean withinFrozen) {
        String name = PACKAGE + stem(type.kind()) + "Type";
        List<? extends DataType> parts = type.parts();
        if (parts.isEmpty()) {
            return name;
        } else if (type.kind() == Kind.VECTOR) {
            return name + "(" + of(parts.get(0), withinFrozen) + " , " + type.dimension() + ")";
        }
        var arguments = new StringJoiner(",", name + "(", ")");
        if (type.kind() == Kind.UDT) {
            arguments.add(type.keyspace()).add(hex(type.name()));
        }
        for (int i = 0; i < parts.size(); i++) {
            arguments.add(
                    (type.kind() == Kind.UDT ? hex(type.fieldNames().get(i)) + ":" : "") + of(parts.get(i), true));
        }
        return withinFrozen || type.kind() == Kind.TUPLE
                ? arguments.toString()
                : PACKAGE + "FrozenType(" + arguments + ")";
    }

    private static String stem(Kind kind) {
        return switch (kind) {
            case BIGINT -> "Long";
            case BLOB -> "Bytes";
            case COUNTER -> "CounterColumn";
            case DATE -> "SimpleDate";
            case INET -> "InetAddress";
            case INT -> "Int32";
            case SMALLINT -> "Short";
            case TEXT -> "UTF8";
            case TIMEUUID -> "TimeUUID";
            case TINYINT -> "Byte";
            case UDT -> "User";
            case UUID -> "UUID";
            case VARINT -> "Integer";
            default -> kind.name().charAt(0) + kind.name().substring(1).toLowerCase(Locale.ROOT);
        };
    }

    private static String hex(String name) {
        return HexFormat.of().formatHex(name.getBytes(UTF_8));
    }
}
