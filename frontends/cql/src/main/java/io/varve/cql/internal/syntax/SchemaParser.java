package io.varve.cql.internal.syntax;

import io.varve.cql.internal.Names;
import io.varve.cql.internal.Refusals;
import io.varve.cql.internal.syntax.Definition.Alteration;
import io.varve.cql.internal.syntax.Definition.Declaration;
import io.varve.cql.internal.syntax.Definition.IndexTarget;
import io.varve.cql.internal.syntax.Definition.Noun;
import io.varve.cql.internal.syntax.Definition.PrimaryKey;
import io.varve.cql.internal.syntax.Definition.With;
import io.varve.cql.internal.syntax.Statement.Ordering;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Literals;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Parses what follows CREATE, ALTER and DROP. */
final class SchemaParser {
    private static final String DEFAULT_INDEX = "legacy_local_table";
    private static final String KEYSPACE = "a keyspace's name";
    private static final Map<String, String> UNSUPPORTED = Map.of(
            "function", "user-defined functions",
            "aggregate", "user-defined aggregates",
            "or", "user-defined functions and aggregates",
            "trigger", "triggers",
            "role", "roles",
            "user", "roles and users",
            "identity", "roles and identities");

    private final Tokens in;
    private final ExprParser terms;

    SchemaParser(Tokens in) {
        this.in = in;
        terms = new ExprParser(in, false);
    }

    Definition create() {
        if (acceptKeyspace()) {
            boolean lenient = ifNotExists();
            String name = in.name(KEYSPACE);
            if (!in.accept("with")) {
                throw in.error("a keyspace needs its replication, as in CREATE KEYSPACE " + Names.quote(name)
                        + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
            }
            return new Definition.CreateKeyspace(name, lenient, with(false));
        }
        if (in.accept("custom", "index")) {
            return createIndex(ifNotExists(), true);
        }
        Noun noun = noun();
        boolean lenient = ifNotExists();
        return switch (noun) {
            case TABLE -> createTable(name(), lenient);
            case TYPE -> createType(name(), lenient);
            case INDEX -> createIndex(lenient, false);
            case VIEW -> createView(name(), lenient);
        };
    }

    Definition alter() {
        if (acceptKeyspace()) {
            boolean lenient = ifExists();
            String name = in.name(KEYSPACE);
            in.expect("with");
            return new Definition.AlterKeyspace(name, lenient, with(false));
        }
        if (in.peek().is("index")) {
            throw in.error("an index cannot be altered; drop it and create another");
        }
        Noun noun = noun();
        boolean lenient = ifExists();
        return new Definition.Alter(noun, name(), lenient, alteration(noun));
    }

    Definition drop() {
        if (acceptKeyspace()) {
            boolean lenient = ifExists();
            return new Definition.DropKeyspace(in.name(KEYSPACE), lenient);
        } else if (Stream.of("function", "aggregate", "trigger").anyMatch(in.peek()::is)
                && in.peek(1).is("if")) {
            return dropCode();
        }
        Noun noun = noun();
        boolean lenient = ifExists();
        return new Definition.Drop(noun, name(), lenient);
    }

    private Definition dropCode() {
        boolean isTrigger = in.take().is("trigger");
        in.expect("if", "exists");
        var unused = name();
        if (isTrigger) {
            in.expect("on");
            unused = name();
        } else if (in.accept("(")) {
            in.until(")", terms::type);
        }
        return new Definition.DropCode();
    }

    private Definition createTable(QualifiedName name, boolean lenient) {
        List<Declaration> columns = new ArrayList<>();
        List<PrimaryKey> keys = new ArrayList<>();
        in.expect("(");
        do {
            if (in.accept("primary", "key")) {
                keys.add(primaryKey());
            } else if (columns.isEmpty() || !isGap()) {
                Declaration column = declaration(true);
                columns.add(column);
                if (in.accept("primary", "key")) {
                    keys.add(new PrimaryKey(List.of(column.name()), List.of()));
                }
            }
        } while (in.accept(","));
        in.expect(")");
        return new Definition.CreateTable(name, lenient, columns, keys, in.accept("with") ? with(true) : With.NONE);
    }

    private Definition createType(QualifiedName name, boolean lenient) {
        if (CqlType.NATIVES.containsKey(name.name())) {
            throw in.error(name + " is the name of a native type");
        }
        List<Declaration> fields = new ArrayList<>();
        in.expect("(");
        do {
            if (fields.isEmpty() || !isGap()) {
                fields.add(declaration(false));
            }
        } while (in.accept(","));
        in.expect(")");
        return new Definition.CreateType(name, lenient, fields);
    }

    /** A comma may have no declaration after it. */
    private boolean isGap() {
        return in.peek().is(")") || in.peek().is(",");
    }

    private Definition createIndex(boolean lenient, boolean custom) {
        String name = in.peek().is("on") ? null : in.name("the index's name");
        in.expect("on");
        QualifiedName table = name();
        in.expect("(");
        if (in.peek().is("(")) {
            // ScyllaDB's local index names the partition key first. Any index of Varve's can search one partition.
            in.inParentheses(in::columnName);
            in.expect(",");
        }
        List<IndexTarget> targets = in.until(")", this::indexTarget);
        String using = in.accept("using") ? string() : DEFAULT_INDEX;
        return new Definition.CreateIndex(
                name,
                lenient,
                table,
                targets,
                !custom && using.equalsIgnoreCase(DEFAULT_INDEX) ? null : using,
                in.accept("with") ? with(false) : With.NONE);
    }

    private IndexTarget indexTarget() {
        if (!in.peek(1).is("(")
                || Stream.of("keys", "values", "entries", "full").noneMatch(in.peek()::is)) {
            return new IndexTarget("", in.columnName());
        }
        String function = in.take().text();
        in.expect("(");
        String column = in.columnName();
        in.expect(")");
        return new IndexTarget(function, column);
    }

    private Definition createView(QualifiedName name, boolean lenient) {
        in.expect("as", "select");
        Statement.Select select = new DataParser(in).select();
        if (select.json()
                || select.distinct()
                || select.allowFiltering()
                || select.limit() != null
                || select.perPartitionLimit() != null
                || !select.groupBy().isEmpty()
                || !select.orderBy().isEmpty()) {
            throw in.error("a view's SELECT has only columns, FROM and WHERE");
        }
        in.expect("primary", "key");
        return new Definition.CreateView(
                name, lenient, select, primaryKey(), in.accept("with") ? with(true) : With.NONE);
    }

    private Alteration alteration(Noun noun) {
        if (noun != Noun.TYPE && in.accept("with")) {
            return new Definition.SetOptions(with(false));
        } else if (noun == Noun.VIEW) {
            throw in.unexpected();
        } else if (in.accept("add")) {
            boolean lenient = ifNotExists();
            return new Definition.AddColumns(
                    noun == Noun.TYPE ? List.of(declaration(false)) : oneOrMore(() -> declaration(true)), lenient);
        } else if (in.accept("rename")) {
            boolean lenient = ifExists();
            Map<String, String> names = new LinkedHashMap<>();
            do {
                String old = in.columnName();
                in.expect("to");
                names.put(old, in.name("a new name"));
            } while (in.accept("and"));
            return new Definition.Rename(names, lenient);
        } else if (noun == Noun.TABLE && in.accept("drop")) {
            return dropColumns();
        }
        in.expect("alter");
        throw Refusals.unsupported("altering the type of a column or field, nor masking one");
    }

    private Alteration dropColumns() {
        if (in.peek().is("compact") && in.peek(1).is("storage")) {
            throw Refusals.unsupported("DROP COMPACT STORAGE");
        }
        boolean lenient = ifExists();
        List<String> columns = oneOrMore(in::columnName);
        if (!in.accept("using", "timestamp")) {
            return new Definition.DropColumns(columns, lenient, null);
        }
        if (in.peek().kind() != Token.Kind.INTEGER) {
            throw in.unexpected("a whole number");
        }
        return new Definition.DropColumns(
                columns,
                lenient,
                Bytes.toLong(Literals.parse(CqlType.BIGINT, in.take().text())));
    }

    private <T> List<T> oneOrMore(Supplier<T> item) {
        return in.peek().is("(") ? in.inParentheses(item) : List.of(item.get());
    }

    private Declaration declaration(boolean isColumn) {
        var declaration = new Declaration(
                in.name(isColumn ? "a column's name" : "a field's name"),
                terms.type(),
                isColumn && in.accept("static"));
        if (in.peek().is("masked")) {
            throw Refusals.unsupported("data masking");
        }
        return declaration;
    }

    private PrimaryKey primaryKey() {
        in.expect("(");
        List<String> partition = oneOrMore(in::columnName);
        List<String> clustering = in.accept(",") ? in.separated(",", in::columnName) : List.of();
        in.expect(")");
        return new PrimaryKey(partition, clustering);
    }

    private With with(boolean allowsLayout) {
        Map<String, Object> options = new LinkedHashMap<>();
        List<Ordering> order = new ArrayList<>();
        boolean compact = false;
        do {
            if (allowsLayout && in.accept("compact", "storage")) {
                compact = true;
            } else if (allowsLayout && in.accept("clustering", "order", "by")) {
                order.addAll(in.inParentheses(this::ordering));
            } else {
                if (options.containsKey(in.peek().text())) {
                    throw in.error("the option " + in.peek().text() + " is given twice");
                }
                String option = in.name("an option");
                in.expect("=");
                options.put(option, in.accept("{") ? optionMap() : optionValue());
            }
        } while (in.accept("and"));
        return new With(options, order, compact);
    }

    private Ordering ordering() {
        String column = in.columnName();
        boolean descending = !in.accept("asc");
        if (descending) {
            in.expect("desc");
        }
        return new Ordering(column, descending);
    }

    private Map<String, String> optionMap() {
        Map<String, String> entries = new TreeMap<>();
        in.until("}", () -> {
            String key = constant();
            in.expect(":");
            if (entries.put(key, entryValue()) != null) {
                throw in.error("the option " + Names.string(key) + " is given twice");
            }
            return key;
        });
        return entries;
    }

    private String string() {
        if (in.peek().kind() != Token.Kind.STRING) {
            throw in.unexpected("a string");
        }
        return in.take().text();
    }

    /** ScyllaDB may give a data centre's replicas as a list of racks, which stands for their number. */
    private String entryValue() {
        return in.accept("[") ? Integer.toString(in.until("]", this::string).size()) : constant();
    }

    private String optionValue() {
        return in.peek().isName() ? in.take().text() : constant();
    }

    private String constant() {
        if (!in.peek().isConstant()) {
            throw in.unexpected("a string", "a number");
        }
        return in.take().text();
    }

    private Noun noun() {
        if (in.accept("table") || (in.peek().is("columnfamily") && in.accept("columnfamily"))) {
            return Noun.TABLE;
        } else if (in.accept("type")) {
            return Noun.TYPE;
        } else if (in.accept("index")) {
            return Noun.INDEX;
        } else if (in.accept("materialized", "view")) {
            return Noun.VIEW;
        }
        String feature =
                in.peek().kind() == Token.Kind.WORD ? UNSUPPORTED.get(in.peek().text()) : null;
        throw feature == null ? in.unexpected() : Refusals.unsupported(feature);
    }

    private QualifiedName name() {
        return in.qualifiedName("a name");
    }

    private boolean acceptKeyspace() {
        return in.accept("keyspace") || (in.peek().is("schema") && in.accept("schema"));
    }

    private boolean ifExists() {
        return in.accept("if", "exists");
    }

    private boolean ifNotExists() {
        return in.accept("if", "not", "exists");
    }
}
