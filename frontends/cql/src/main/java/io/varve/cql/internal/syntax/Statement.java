package io.varve.cql.internal.syntax;

import io.varve.cql.BatchType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement as it was written, before any name in it is looked up. */
public sealed interface Statement
        permits Statement.Select,
                Statement.Write,
                Statement.Writes,
                Statement.Use,
                Statement.Describe,
                Statement.Upkeep,
                Definition {
    /** It has no selectors for {@code *}. */
    record Select(
            QualifiedName table,
            boolean json,
            boolean distinct,
            List<Selector> selectors,
            List<Relation> where,
            List<Expr> groupBy,
            List<Ordering> orderBy,
            @Nullable Expr perPartitionLimit,
            @Nullable Expr limit,
            boolean allowFiltering)
            implements Statement {}

    record Selector(Expr value, @Nullable String alias) {}

    /** One column of ORDER BY, with the vector after ANN OF if it has one. */
    record Ordering(
            String column, boolean descending, @Nullable Expr near) {
        public Ordering(String column, boolean descending) {
            this(column, descending, null);
        }
    }

    enum Verb {
        INSERT,
        UPDATE,
        DELETE
    }

    /** An INSERT has its keys among its assignments. A DELETE assigns null to what it names. */
    record Write(
            Verb verb,
            QualifiedName table,
            List<Assignment> assignments,
            @Nullable JsonRow json,
            List<Relation> where,
            Using using,
            Guard guard)
            implements Statement {}

    record JsonRow(Expr text, boolean defaultUnset) {}

    enum Change {
        SET,
        ADD,
        SUBTRACT,
        PREPEND
    }

    /** The part is an element or field of the column, if not all of it is assigned. */
    record Assignment(String column, @Nullable Expr part, Change change, Expr value) {}

    record Using(@Nullable Expr timestamp, @Nullable Expr ttl) {}

    /** An IF clause, of which at most one part is given. */
    record Guard(boolean ifExists, boolean ifNotExists, List<Relation> conditions) {
        static final Guard NONE = new Guard(false, false, List.of());

        public boolean isGiven() {
            return ifExists || ifNotExists || !conditions.isEmpty();
        }
    }

    /** A batch. */
    record Writes(BatchType type, Using using, List<Write> writes) implements Statement {}

    record Use(String keyspace) implements Statement {}

    enum Subject {
        CLUSTER,
        SCHEMA,
        FULL_SCHEMA,
        KEYSPACES,
        KEYSPACE,
        ONLY_KEYSPACE,
        TABLES,
        TABLE,
        TYPES,
        TYPE,
        INDEX,
        VIEW,
        FUNCTIONS,
        /** Whatever has the name. */
        ANY
    }

    record Describe(Subject subject, @Nullable QualifiedName name, boolean internals) implements Statement {}

    /** FLUSH or COMPACT, of a table or of the current keyspace. */
    record Upkeep(boolean compact, @Nullable QualifiedName table) implements Statement {}
}
