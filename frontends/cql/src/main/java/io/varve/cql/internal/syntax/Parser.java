package io.varve.cql.internal.syntax;

import io.varve.cql.internal.Refusals;
import io.varve.cql.internal.syntax.Statement.Describe;
import io.varve.cql.internal.syntax.Statement.Subject;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses one statement, by recursive descent. */
public final class Parser {
    private static final Map<String, Subject> PLURALS = Map.of(
            "cluster", Subject.CLUSTER,
            "schema", Subject.SCHEMA,
            "keyspaces", Subject.KEYSPACES,
            "tables", Subject.TABLES,
            "columnfamilies", Subject.TABLES,
            "types", Subject.TYPES,
            "functions", Subject.FUNCTIONS,
            "aggregates", Subject.FUNCTIONS);

    /** A statement, and how many bind markers it has. */
    public record Parsed(Statement statement, int markers) {}

    private final Tokens in;

    private Parser(Tokens in) {
        this.in = in;
    }

    public static Parsed parse(String text) {
        var in = new Tokens(text);
        Statement statement = new Parser(in).statement();
        while (in.peek().is(";")) {
            in.take();
        }
        if (in.peek().kind() != Token.Kind.END) {
            throw in.unexpected("the end of the statement");
        }
        return new Parsed(statement, in.markers());
    }

    public static TypeName parseType(String text) {
        return new ExprParser(new Tokens(text), false).type();
    }

    private Statement statement() {
        var data = new DataParser(in);
        Statement write = data.write();
        if (write != null) {
            return write;
        } else if (in.accept("select")) {
            return data.select();
        } else if (in.accept("begin")) {
            return data.batch();
        } else if (in.accept("create")) {
            return new SchemaParser(in).create();
        } else if (in.accept("alter")) {
            return new SchemaParser(in).alter();
        } else if (in.accept("drop")) {
            return new SchemaParser(in).drop();
        } else if (in.accept("truncate")) {
            acceptTable();
            return new Definition.Truncate(in.qualifiedName("a table's name"));
        } else if (in.accept("use")) {
            return new Statement.Use(in.name("a keyspace's name"));
        } else if (in.accept("describe") || (in.peek().is("desc") && in.accept("desc"))) {
            return describe();
        } else if (in.accept("flush")) {
            return new Statement.Upkeep(false, optionalName());
        } else if (in.accept("compact")) {
            return new Statement.Upkeep(true, optionalName());
        } else if (Stream.of("grant", "revoke", "list", "add").anyMatch(in.peek()::is)) {
            throw Refusals.unsupported("roles, users or permissions");
        }
        throw in.unexpected();
    }

    private Describe describe(Subject subject, @Nullable QualifiedName name) {
        return new Describe(subject, name, in.accept("with", "internals"));
    }

    private Describe describe() {
        Subject plural =
                in.peek().kind() == Token.Kind.WORD ? PLURALS.get(in.peek().text()) : null;
        if (plural != null && !in.peek(1).is(".")) {
            in.take();
            return describe(plural, null);
        } else if (in.accept("full", "schema")) {
            return describe(Subject.FULL_SCHEMA, null);
        } else if (in.accept("only", "keyspace")) {
            return describe(Subject.ONLY_KEYSPACE, optionalName());
        } else if (in.accept("keyspace")) {
            return describe(Subject.KEYSPACE, optionalName());
        } else if ((in.peek().is("function") || in.peek().is("aggregate"))
                && in.peek(1).isName()) {
            throw Refusals.unsupported("user-defined functions and aggregates");
        }
        Subject subject = Subject.ANY;
        if (acceptTable()) {
            subject = Subject.TABLE;
        } else if (in.accept("index")) {
            subject = Subject.INDEX;
        } else if (in.accept("materialized", "view")) {
            subject = Subject.VIEW;
        } else if (in.peek(1).isName() && in.accept("type")) {
            subject = Subject.TYPE;
        }
        return describe(subject, in.qualifiedName("a name"));
    }

    private boolean acceptTable() {
        return in.accept("table") || (in.peek().is("columnfamily") && in.accept("columnfamily"));
    }

    private @Nullable QualifiedName optionalName() {
        return in.peek().isName() ? in.qualifiedName("a name") : null;
    }
}
