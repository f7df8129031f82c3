package io.varve.cql.internal.syntax;

import java.util.List;

/** A type as it was written. {@code frozen} counts as a name with one part. */
public record TypeName(QualifiedName name, List<TypeName> parts) {
    @Override
    public String toString() {
        return parts.isEmpty() ? name.toString() : name.name() + "<" + Names.list(parts) + ">";
    }
}
