package io.varve.cql.internal.syntax;

import io.varve.cql.internal.syntax.Statement.Ordering;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement that changes the schema, or truncates. {@code lenient} stands for IF EXISTS or IF NOT EXISTS. */
public sealed interface Definition extends Statement {
    /** A WITH clause. The value of an option is a {@code String}, or a {@code Map} of them. */
    record With(Map<String, Object> options, List<Ordering> order, boolean compact) {
        static final With NONE = new With(Map.of(), List.of(), false);
    }

    record Declaration(String name, TypeName type, boolean isStatic) {}

    record PrimaryKey(List<String> partition, List<String> clustering) {}

    record CreateKeyspace(String name, boolean lenient, With with) implements Definition {}

    record AlterKeyspace(String name, boolean lenient, With with) implements Definition {}

    record DropKeyspace(String name, boolean lenient) implements Definition {}

    record CreateTable(QualifiedName name, boolean lenient, List<Declaration> columns, List<PrimaryKey> keys, With with)
            implements Definition {}

    record CreateType(QualifiedName name, boolean lenient, List<Declaration> fields) implements Definition {}

    /** The function is {@code keys}, {@code values}, {@code entries}, {@code full} or empty. */
    record IndexTarget(String function, String column) {}

    /** An index that is not of the default kind names its class in {@code using}. */
    record CreateIndex(
            @Nullable String name,
            boolean lenient,
            QualifiedName table,
            List<IndexTarget> targets,
            @Nullable String using,
            With with)
            implements Definition {}

    record CreateView(QualifiedName name, boolean lenient, Statement.Select select, PrimaryKey key, With with)
            implements Definition {}

    enum Noun {
        TABLE,
        TYPE,
        INDEX,
        VIEW
    }

    record Drop(Noun noun, QualifiedName name, boolean lenient) implements Definition {}

    /** DROP IF EXISTS of a function, an aggregate or a trigger, of which there are none. */
    record DropCode() implements Definition {}

    record Truncate(QualifiedName table) implements Definition {}

    record Alter(Noun noun, QualifiedName name, boolean lenient, Alteration alteration) implements Definition {}

    sealed interface Alteration {}

    record AddColumns(List<Declaration> columns, boolean lenient) implements Alteration {}

    record DropColumns(
            List<String> columns, boolean lenient, @Nullable Long timestamp) implements Alteration {}

    record Rename(Map<String, String> names, boolean lenient) implements Alteration {}

    record SetOptions(With with) implements Alteration {}
}
