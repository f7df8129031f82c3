package io.varve.cql.internal.syntax;

import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.BatchType;
import io.varve.cql.internal.Names;
import io.varve.cql.internal.syntax.Statement.Assignment;
import io.varve.cql.internal.syntax.Statement.Change;
import io.varve.cql.internal.syntax.Statement.Guard;
import io.varve.cql.internal.syntax.Statement.JsonRow;
import io.varve.cql.internal.syntax.Statement.Ordering;
import io.varve.cql.internal.syntax.Statement.Select;
import io.varve.cql.internal.syntax.Statement.Selector;
import io.varve.cql.internal.syntax.Statement.Using;
import io.varve.cql.internal.syntax.Statement.Verb;
import io.varve.cql.internal.syntax.Statement.Write;
import io.varve.cql.internal.syntax.Statement.Writes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses the statements that read and write rows. Each method starts after the keyword that chose it. */
final class DataParser {
    private static final String TABLE = "a table's name";

    private final Tokens in;
    private final ExprParser terms;
    private final ExprParser selectors;

    DataParser(Tokens in) {
        this.in = in;
        terms = new ExprParser(in, false);
        selectors = new ExprParser(in, true);
    }

    Select select() {
        boolean json = acceptModifier("json");
        boolean distinct = acceptModifier("distinct");
        List<Selector> selected = in.accept("*") ? List.of() : in.separated(",", this::selector);
        in.expect("from");
        return new Select(
                in.qualifiedName(TABLE),
                json,
                distinct,
                selected,
                in.accept("where") ? relations() : List.of(),
                in.accept("group", "by") ? in.separated(",", selectors::expression) : List.of(),
                in.accept("order", "by") ? orderings() : List.of(),
                in.accept("per", "partition", "limit") ? terms.integer() : null,
                in.accept("limit") ? terms.integer() : null,
                in.accept("allow", "filtering"));
    }

    /** Null if no INSERT, UPDATE or DELETE is next. */
    @Nullable
    Write write() {
        if (in.accept("insert", "into")) {
            return insert();
        } else if (in.accept("update")) {
            return update();
        }
        return in.accept("delete") ? delete() : null;
    }

    Writes batch() {
        BatchType type = in.accept("unlogged")
                ? BatchType.UNLOGGED
                : in.accept("counter") ? BatchType.COUNTER : BatchType.LOGGED;
        in.expect("batch");
        Using using = using(true);
        List<Write> writes = new ArrayList<>();
        for (Write write = write(); write != null; write = write()) {
            writes.add(write);
            in.accept(";");
        }
        in.expect("apply", "batch");
        return new Writes(type, using, writes);
    }

    private Write insert() {
        QualifiedName table = in.qualifiedName(TABLE);
        List<String> columns = List.of();
        List<Expr> values = List.of();
        JsonRow json = null;
        if (in.accept("json")) {
            Expr text = terms.constantOrMarker(Token.Kind.STRING, "a string");
            boolean defaultUnset = in.accept("default") && !in.accept("null");
            if (defaultUnset) {
                in.expect("unset");
            }
            json = new JsonRow(text, defaultUnset);
        } else {
            columns = in.inParentheses(in::columnName);
            in.expect("values");
            values = in.inParentheses(terms::expression);
        }
        Guard guard = in.accept("if", "not", "exists") ? new Guard(false, true, List.of()) : Guard.NONE;
        Using using = using(true);
        require(
                columns.size() == values.size(),
                "the INSERT names %s columns but has %s values",
                columns.size(),
                values.size());
        List<Assignment> assignments = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            assignments.add(new Assignment(columns.get(i), null, Change.SET, values.get(i)));
        }
        return new Write(Verb.INSERT, table, assignments, json, List.of(), using, guard);
    }

    private Write update() {
        QualifiedName table = in.qualifiedName(TABLE);
        Using using = using(true);
        in.expect("set");
        Map<String, Boolean> replaced = new HashMap<>();
        Set<Expr> fields = new HashSet<>();
        List<Assignment> assignments = in.separated(",", () -> {
            Assignment assignment = assignment();
            boolean replaces = assignment.part() == null && assignment.change() == Change.SET;
            Boolean earlier = replaced.put(assignment.column(), replaces);
            boolean repeatsField = assignment.part() instanceof Expr.FieldOf field && !fields.add(field);
            if (repeatsField || (earlier != null && (earlier || replaces))) {
                throw in.error("the column " + Names.quote(assignment.column()) + " is both set and changed again");
            }
            return assignment;
        });
        in.expect("where");
        return new Write(Verb.UPDATE, table, assignments, null, relations(), using, guard());
    }

    private Write delete() {
        List<Assignment> deleted = in.peek().is("from")
                ? List.of()
                : in.separated(",", () -> assign(in.peek().text(), terms.columnOrPart(), Expr.NULL));
        in.expect("from");
        QualifiedName table = in.qualifiedName(TABLE);
        Using using = using(false);
        in.expect("where");
        return new Write(Verb.DELETE, table, deleted, null, relations(), using, guard());
    }

    private Assignment assignment() {
        String column = in.peek().text();
        Expr target = terms.columnOrPart();
        if (!(target instanceof Expr.ColumnName)) {
            in.expect("=");
            return assign(column, target, terms.expression());
        }
        if (!in.accept("=")) {
            return new Assignment(column, null, change("+=", "-="), terms.expression());
        }
        if (in.peek().isName() && !in.peek(1).is("(") && !in.peek(1).is(".")) {
            expectSame(column);
            boolean signTouches =
                    in.peek().kind() == Token.Kind.INTEGER && in.peek().text().startsWith("-");
            return new Assignment(column, null, signTouches ? Change.ADD : change("+", "-"), terms.expression());
        }
        Expr value = terms.expression();
        if (!in.accept("+")) {
            return assign(column, target, value);
        }
        expectSame(column);
        return new Assignment(column, null, Change.PREPEND, value);
    }

    private static Assignment assign(String column, Expr target, Expr value) {
        return new Assignment(column, target instanceof Expr.ColumnName ? null : target, Change.SET, value);
    }

    private Change change(String adding, String subtracting) {
        if (in.accept(adding)) {
            return Change.ADD;
        }
        in.expect(subtracting);
        return Change.SUBTRACT;
    }

    private void expectSame(String column) {
        if (!in.peek().isName() || !in.peek().text().equals(column)) {
            throw in.unexpected("a value", "the column " + Names.quote(column) + " itself");
        }
        in.take();
    }

    private Using using(boolean allowsTtl) {
        Expr timestamp = null;
        Expr ttl = null;
        if (in.accept("using")) {
            do {
                if (allowsTtl && in.accept("ttl")) {
                    ttl = once(ttl, "TTL");
                } else {
                    in.expect("timestamp");
                    timestamp = once(timestamp, "TIMESTAMP");
                }
            } while (allowsTtl && in.accept("and"));
        }
        return new Using(timestamp, ttl);
    }

    /** The last one counts, so an earlier one cannot be a marker. */
    private Expr once(@Nullable Expr earlier, String option) {
        require(!(earlier instanceof Expr.Marker), "USING gives the %s twice", option);
        return terms.integer();
    }

    private Guard guard() {
        if (!in.accept("if")) {
            return Guard.NONE;
        }
        return in.accept("exists")
                ? new Guard(true, false, List.of())
                : new Guard(false, false, in.separated("and", terms::condition));
    }

    private List<Relation> relations() {
        return in.separated("and", terms::relation);
    }

    private Selector selector() {
        return new Selector(selectors.expression(), in.accept("as") ? in.name("an alias") : null);
    }

    /** As in Cassandra, a column that comes twice keeps its first place, and takes its last direction. */
    private List<Ordering> orderings() {
        Map<String, Ordering> byColumn = new LinkedHashMap<>();
        for (Ordering ordering : in.separated(",", this::ordering)) {
            Ordering earlier = byColumn.put(ordering.column(), ordering);
            require(
                    earlier == null || earlier.near() == null,
                    "ANN OF puts the nearest first, and takes no other order");
        }
        return List.copyOf(byColumn.values());
    }

    private Ordering ordering() {
        String column = in.columnName();
        Expr near = in.accept("ann", "of") ? terms.expression() : null;
        return new Ordering(column, !in.accept("asc") && in.accept("desc"), near);
    }

    /** JSON and DISTINCT are not reserved, and so may be the first selector instead. */
    private boolean acceptModifier(String word) {
        return in.peek().is(word) && Stream.of("from", ",", "as", ".").noneMatch(in.peek(1)::is) && in.accept(word);
    }
}
