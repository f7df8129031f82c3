package io.varve.cql.internal.syntax;

import io.varve.cql.internal.Names;
import io.varve.cql.internal.Refusals;
import io.varve.cql.internal.type.CqlType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A type as it was written. {@code frozen} counts as a name with one part.
 *
 * @param dimension of a vector
 */
public record TypeName(QualifiedName name, List<TypeName> parts, int dimension) {
    /** Cassandra's classes, by which its older dumps name some native types. */
    private static final Map<String, String> CLASSES = Map.ofEntries(
            Map.entry("Byte", "tinyint"),
            Map.entry("Bytes", "blob"),
            Map.entry("CounterColumn", "counter"),
            Map.entry("Date", "timestamp"),
            Map.entry("InetAddress", "inet"),
            Map.entry("Int32", "int"),
            Map.entry("Integer", "varint"),
            Map.entry("Long", "bigint"),
            Map.entry("Short", "smallint"),
            Map.entry("SimpleDate", "date"),
            Map.entry("UTF8", "text"));

    private static final Pattern CLASS =
            Pattern.compile("(?:org\\.apache\\.cassandra\\.db\\.marshal\\.)?([A-Z]\\w*)Type");

    /** Refuses a class that is not a native type's. */
    static TypeName ofClass(String className) {
        Matcher stem = CLASS.matcher(className);
        String name = stem.matches()
                ? CLASSES.getOrDefault(stem.group(1), stem.group(1).toLowerCase(Locale.ROOT))
                : "";
        if (!CqlType.NATIVES.containsKey(name)) {
            throw Refusals.unsupported("custom types, such as " + className);
        }
        return new TypeName(new QualifiedName(null, name), List.of(), 0);
    }

    /** With a keyspace before each user-defined type. */
    public TypeName qualifiedBy(String keyspace) {
        return new TypeName(
                parts.isEmpty() && !isNative() ? new QualifiedName(keyspace, name.name()) : name,
                parts.stream().map(part -> part.qualifiedBy(keyspace)).toList(),
                dimension);
    }

    public boolean isNative() {
        return name.keyspace() == null && parts.isEmpty() && CqlType.NATIVES.containsKey(name.name());
    }

    @Override
    public String toString() {
        return parts.isEmpty()
                ? name.toString()
                : name.name() + "<" + Names.list(parts) + (dimension > 0 ? ", " + dimension : "") + ">";
    }
}
