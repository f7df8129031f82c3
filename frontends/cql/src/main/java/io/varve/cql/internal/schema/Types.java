package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;
import static java.util.Objects.requireNonNull;

import io.varve.cql.DataType.Kind;
import io.varve.cql.InvalidQueryException;
import io.varve.cql.internal.Limits;
import io.varve.cql.internal.Refusals;
import io.varve.cql.internal.syntax.Definition;
import io.varve.cql.internal.syntax.Parser;
import io.varve.cql.internal.syntax.QualifiedName;
import io.varve.cql.internal.syntax.TypeName;
import io.varve.cql.internal.type.CqlType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the types that statements name in one keyspace, and checks how they are put together. */
public record Types(String keyspace, Map<String, CqlType> userTypes) {
    /** What newcomers write for a native type. */
    private static final Map<String, String> HABITS = Map.ofEntries(
            Map.entry("string", "text"),
            Map.entry("char", "text"),
            Map.entry("integer", "int"),
            Map.entry("long", "bigint"),
            Map.entry("short", "smallint"),
            Map.entry("byte", "tinyint"),
            Map.entry("bool", "boolean"),
            Map.entry("bytes", "blob"),
            Map.entry("binary", "blob"),
            Map.entry("datetime", "timestamp"),
            Map.entry("number", "decimal"),
            Map.entry("numeric", "decimal"),
            Map.entry("real", "double"),
            Map.entry("guid", "uuid"));

    /** The type that a new statement names, which must follow every rule. */
    public CqlType resolve(TypeName name) {
        return check(load(name));
    }

    public CqlType define(Definition.CreateType statement) {
        CqlType type = load(statement);
        type.parts().forEach(Types::check);
        return userType(type.name(), type.fieldNames(), type.parts());
    }

    /** The type that a stored statement names. */
    CqlType load(TypeName name) {
        return load(name, false);
    }

    /** The type of a dropped column. Null if it holds a user-defined type that is gone too. */
    @Nullable
    CqlType findStored(String spelling) {
        try {
            return load(Parser.parseType(spelling));
        } catch (InvalidQueryException e) {
            return null;
        }
    }

    CqlType load(Definition.CreateType statement) {
        return new CqlType(
                Kind.UDT,
                statement.fields().stream().map(field -> load(field.type())).toList(),
                true,
                keyspace,
                statement.name().name(),
                statement.fields().stream().map(Definition.Declaration::name).toList(),
                0);
    }

    static CqlType check(CqlType type) {
        checkParts(checkSize(type));
        return type;
    }

    public CqlType userType(String name, List<String> fieldNames, List<CqlType> fieldTypes) {
        require(
                Set.copyOf(fieldNames).size() == fieldNames.size(),
                "the type %s would have two fields of one name",
                name);
        for (CqlType field : fieldTypes) {
            require(field.kind() != Kind.COUNTER, "a user-defined type cannot hold a counter");
            require(
                    field.kind() != Kind.UDT || !field.multiCell(),
                    "within another type, %s must be frozen<%1$s>",
                    field);
            require(!field.involves(part -> part.name().equals(name)), "the type %s cannot contain itself", name);
        }
        return checkSize(
                new CqlType(Kind.UDT, List.copyOf(fieldTypes), true, keyspace, name, List.copyOf(fieldNames), 0));
    }

    /** The type with a new definition in place of a user-defined one within it. */
    public static CqlType replace(CqlType type, CqlType changed) {
        if (type.name().equals(changed.name())) {
            return changed.withMultiCell(type.multiCell());
        }
        List<CqlType> parts =
                type.parts().stream().map(part -> replace(part, changed)).toList();
        return checkSize(new CqlType(
                type.kind(),
                parts,
                type.multiCell(),
                type.keyspace(),
                type.name(),
                type.fieldNames(),
                type.dimension()));
    }

    private CqlType load(TypeName written, boolean frozen) {
        String name = written.name().name();
        if (written.parts().isEmpty()) {
            return written.isNative()
                    ? requireNonNull(CqlType.NATIVES.get(name))
                    : find(written.name()).withMultiCell(!frozen);
        } else if (name.equals("frozen")) {
            return load(written.parts().get(0), true);
        } else if (name.equals("vector")) {
            return CqlType.vector(load(written.parts().get(0), true), written.dimension());
        }
        Kind kind = Kind.valueOf(name.toUpperCase(Locale.ROOT));
        boolean multiCell = !frozen && kind != Kind.TUPLE;
        List<CqlType> parts =
                written.parts().stream().map(part -> load(part, !multiCell)).toList();
        return CqlType.of(kind, parts).withMultiCell(multiCell);
    }

    private static void checkParts(CqlType type) {
        Kind kind = type.kind();
        if (kind == Kind.UDT) {
            return; // It was checked when it was defined.
        }
        for (CqlType part : type.parts()) {
            checkParts(part);
            require(!part.multiCell(), "within a collection, %s must be frozen<%1$s>", part);
            require(
                    part.kind() != Kind.COUNTER,
                    "a %s cannot hold a counter",
                    kind.name().toLowerCase(Locale.ROOT));
        }
        require(
                (kind != Kind.SET && kind != Kind.MAP) || !type.keyType().involves(Kind.DURATION),
                "durations have no order, so they cannot be a set's elements or a map's keys");
    }

    private CqlType find(QualifiedName name) {
        require(
                name.keyspace() == null || name.keyspace().equals(keyspace),
                "the type %s can be used only in its own keyspace, not in %s",
                name,
                keyspace);
        CqlType type = userTypes.get(name.name());
        if (type == null) {
            String habit = HABITS.get(name.name());
            List<String> known = Stream.concat(CqlType.NATIVES.keySet().stream(), userTypes.keySet().stream())
                    .toList();
            throw invalid(
                    "there is no type %s%s",
                    name, habit != null ? "; did you mean " + habit + "?" : Refusals.suggestion(name.name(), known));
        }
        return type;
    }

    /** Types that hold each other could otherwise double in size with each statement. */
    private static CqlType checkSize(CqlType type) {
        count(type, 1, Limits.TYPE_PARTS);
        return type;
    }

    private static int count(CqlType type, int depth, int allowed) {
        require(
                depth <= Limits.NESTING / 2 && allowed > 0,
                "the type passes the limit of %s levels or %s parts",
                Limits.NESTING / 2,
                Limits.TYPE_PARTS);
        int left = allowed - 1;
        for (CqlType part : type.parts()) {
            left = count(part, depth + 1, left);
        }
        return left;
    }
}
