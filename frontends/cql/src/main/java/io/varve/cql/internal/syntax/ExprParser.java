package io.varve.cql.internal.syntax;

import static io.varve.cql.internal.Refusals.require;
import static java.util.Objects.requireNonNull;

import io.varve.cql.internal.Names;
import io.varve.cql.internal.Refusals;
import io.varve.cql.internal.syntax.Expr.Shape;
import io.varve.cql.internal.syntax.Relation.Operator;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Literals;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Parses terms, selectors, relations and types. A selector is a term that may also name columns. */
final class ExprParser {
    private static final Set<String> COUNT_ROWS = Set.of("count_rows", "countRows");

    private final Tokens in;
    private final boolean selecting;

    ExprParser(Tokens in, boolean selecting) {
        this.in = in;
        this.selecting = selecting;
    }

    Expr expression() {
        return in.nested(() -> chain(() -> chain(this::signed, "*/%"), "+-"));
    }

    /** A whole number or a marker, as limits, TTLs and timestamps take. */
    Expr integer() {
        return constantOrMarker(Token.Kind.INTEGER, "a whole number");
    }

    Expr constantOrMarker(Token.Kind kind, String what) {
        if (in.peek().kind() == kind) {
            return new Expr.Constant(kind, in.take().text());
        }
        if (!isMarker()) {
            throw in.unexpected(what, "a bind marker");
        }
        return marker();
    }

    Relation relation() {
        if (in.peek().is("(") && !in.peek(2).is(",") && !in.peek(2).is(")")) {
            in.take();
            Relation inner = in.nested(this::relation);
            in.expect(")");
            return inner;
        }
        if (in.peek().is("expr") && in.peek(1).is("(")) {
            throw Refusals.unsupported("the expressions of custom indexes");
        }
        if (in.accept("token")) {
            return comparison(new Expr.Call("token", in.inParentheses(this::column)));
        }
        if (in.peek().is("(")) {
            return comparison(new Expr.Group(Shape.TUPLE, in.inParentheses(this::column)));
        }
        Expr column = column();
        if (in.accept("is", "not", "null")) {
            return new Relation(column, Operator.IS_NOT, Expr.NULL);
        }
        if (in.accept("like")) {
            return new Relation(column, Operator.LIKE, expression());
        }
        return comparison(in.accept("[") ? element(column) : column);
    }

    Relation condition() {
        return comparison(columnOrPart());
    }

    /** A column, or an element or field of one. */
    Expr columnOrPart() {
        Expr column = column();
        if (in.accept("[")) {
            return element(column);
        }
        return in.accept(".") ? new Expr.FieldOf(column, in.name("a field's name")) : column;
    }

    TypeName type() {
        return in.nested(() -> {
            boolean takesParts = in.peek().is("set")
                    || in.peek().is("frozen")
                    || (in.peek().kind() == Token.Kind.WORD && in.peek(1).is("<"));
            if (in.peek().kind() == Token.Kind.STRING) {
                return TypeName.ofClass(in.take().text());
            }
            return takesParts ? typeWithParts() : new TypeName(in.qualifiedName("a type"), List.of(), 0);
        });
    }

    private TypeName typeWithParts() {
        String name = in.peek().text();

        if (!Set.of("list", "set", "map", "tuple", "vector", "frozen").contains(name)) {
            throw in.unexpected("list", "set", "map", "tuple", "vector", "frozen");
        }
        in.expect(name, "<");
        List<TypeName> parts = new ArrayList<>(List.of(type()));
        if (name.equals("map")) {
            in.expect(",");
            parts.add(type());
        }
        while (name.equals("tuple") && in.accept(",")) {
            parts.add(type());
        }
        if (name.equals("frozen") && parts.get(0).isNative()) {
            throw in.error("only a collection, a tuple or a user-defined type can be frozen, not " + parts.get(0));
        }
        int dimension = name.equals("vector") ? dimension() : 0;
        in.expect(">");
        return new TypeName(new QualifiedName(null, name), parts, dimension);
    }

    private int dimension() {
        in.expect(",");
        if (in.peek().kind() != Token.Kind.INTEGER) {
            throw in.unexpected("the number of elements");
        }
        long dimension = Bytes.toLong(Literals.parse(CqlType.INT, in.take().text()));
        require(dimension > 0, "a vector needs at least one element, not %s", dimension);
        return (int) dimension;
    }

    private Relation comparison(Expr subject) {
        if (!(subject instanceof Expr.Call) && in.accept("in")) {
            if (isMarker()) {
                return new Relation(subject, Operator.IN, marker());
            }
            in.expect("(");
            return new Relation(
                    subject, Operator.IN, new Expr.Group(Shape.TUPLE, in.until(")", () -> operand(subject))));
        }
        if (subject instanceof Expr.ColumnName && in.accept("contains")) {
            return new Relation(subject, in.accept("key") ? Operator.CONTAINS_KEY : Operator.CONTAINS, expression());
        }
        for (Operator operator : EnumSet.range(Operator.EQUAL, Operator.AT_LEAST)) {
            if (in.accept(operator.toString())) {
                return new Relation(subject, operator, operand(subject));
            }
        }
        throw in.unexpected();
    }

    private Expr operand(Expr subject) {
        if (subject instanceof Expr.Group && !isMarker() && !in.peek().is("(")) {
            throw in.unexpected("a tuple", "a bind marker");
        }
        return expression();
    }

    private Expr chain(Supplier<Expr> operand, String operators) {
        Expr left = operand.get();
        while (in.peek().kind() == Token.Kind.SIGN
                && in.peek().text().length() == 1
                && operators.contains(in.peek().text())
                && !endsWithColumn()) {
            in.deepen();
            left = new Expr.Operation(in.take().text(), List.of(left, operand.get()));
        }
        return left;
    }

    /** In {@code l = [1] + l}, the term ends before the sign. */
    private boolean endsWithColumn() {
        return !selecting
                && in.peek(1).isName()
                && !in.peek(2).is("(")
                && !in.peek(2).is(".");
    }

    private Expr signed() {
        if (!in.peek().is("-")) {
            return primary();
        }
        in.take();
        return new Expr.Operation("-", List.of(in.nested(this::signed)));
    }

    private Expr primary() {
        Token next = in.peek();
        if (next.isConstant()) {
            return new Expr.Constant(next.kind(), in.take().text());
        } else if (isMarker()) {
            return marker();
        } else if (next.is("null")) {
            in.take();
            return Expr.NULL;
        } else if (next.is("[")) {
            in.take();
            return new Expr.Group(Shape.LIST, in.until("]", this::expression));
        } else if (next.is("{")) {
            return braces();
        } else if (next.is("(")) {
            return isHint() ? parts(hint()) : parts(new Expr.Group(Shape.TUPLE, in.inParentheses(this::expression)));
        } else if ((next.isName() || next.is("token")) && isCall()) {
            return parts(call());
        } else if (selecting) {
            return parts(column());
        }
        if (next.kind() == Token.Kind.QUOTED_NAME) {
            throw in.error("expected a value, but found the name " + Names.quote(next.text())
                    + "; a string takes single quotes");
        }
        throw in.unexpected("a value");
    }

    private Expr braces() {
        in.expect("{");
        if (!selecting && in.peek().isName() && in.peek(1).is(":")) {
            Map<String, Expr> fields = new LinkedHashMap<>();
            do {
                String field = in.name("a field's name");
                in.expect(":");
                require(fields.put(field, expression()) == null, "the field %s is given twice", field);
            } while (in.accept(","));
            in.expect("}");
            return new Expr.Fields(fields);
        }
        List<Expr> items = new ArrayList<>();
        boolean isMap = false;
        if (!in.accept("}")) {
            do {
                items.add(expression());
                isMap |= items.size() == 1 && in.peek().is(":");
                if (isMap) {
                    in.expect(":");
                    items.add(expression());
                }
            } while (in.accept(","));
            in.expect("}");
        }
        return isMap ? mapOrFields(items) : new Expr.Group(Shape.SET, items);
    }

    /** In a selector, bare names before the colons count as fields until a map is wanted. */
    private static Expr mapOrFields(List<Expr> items) {
        Map<String, Expr> fields = new LinkedHashMap<>();
        for (int i = 0; i < items.size(); i += 2) {
            if (!(items.get(i) instanceof Expr.ColumnName key) || fields.put(key.name(), items.get(i + 1)) != null) {
                return new Expr.Group(Shape.MAP, items);
            }
        }
        return new Expr.Fields(fields);
    }

    private boolean isHint() {
        if (!in.peek(1).isName() && !in.peek(1).is("set")) {
            return false;
        }
        int close = in.peek(2).is(".") ? 4 : 2;
        if (!in.peek(close).is(")")) {
            return in.peek(2).is("<");
        }
        Token after = in.peek(close + 1);
        return !selecting
                || after.isConstant()
                || (after.isName() && !after.is("as"))
                || Stream.of("?", ":", "(", "[", "{", "null").anyMatch(after::is);
    }

    private Expr hint() {
        in.expect("(");
        TypeName type = type();
        in.expect(")");
        return new Expr.Hint(type, in.nested(this::primary));
    }

    private boolean isCall() {
        return in.peek(1).is("(") || (in.peek(1).is(".") && in.peek(3).is("("));
    }

    private Expr call() {
        String function = in.take().text();
        if (in.accept(".")) {
            String name = in.take().text();
            function = function.equals("system") ? name : function + "." + name;
        }
        in.expect("(");
        Expr call;
        if (function.equals("cast")) {
            Expr value = expression();
            in.expect("as");
            call = new Expr.Cast(value, type());
        } else if (selecting && function.equals("count") && in.accept("*")) {
            call = new Expr.CountRows();
        } else if (selecting && Expr.Call.OF_CELLS.contains(function)) {
            call = new Expr.Call(function, List.of(parts(column())));
        } else {
            List<Expr> arguments = in.until(")", this::expression);
            boolean countsRows =
                    function.equals("count") && arguments.size() == 1 && arguments.get(0) instanceof Expr.Constant;
            return countsRows || (arguments.isEmpty() && COUNT_ROWS.contains(function))
                    ? new Expr.CountRows()
                    : new Expr.Call(function, arguments);
        }
        in.expect(")");
        return call;
    }

    /** The fields, elements and spans that a selector takes from a value. */
    private Expr parts(Expr whole) {
        Expr part = whole;
        var terms = new ExprParser(in, false);
        while (selecting && (in.peek().is(".") || in.peek().is("["))) {
            in.deepen();
            if (in.take().is(".")) {
                part = new Expr.FieldOf(part, in.name("a field's name"));
                continue;
            }
            Expr first = in.peek().is("..") ? null : terms.expression();
            if (in.accept("..")) {
                part = new Expr.SpanOf(part, first, first != null && in.peek().is("]") ? null : terms.expression());
            } else {
                part = new Expr.ElementOf(part, requireNonNull(first));
            }
            in.expect("]");
        }
        return part;
    }

    private Expr element(Expr column) {
        Expr key = expression();
        in.expect("]");
        return new Expr.ElementOf(column, key);
    }

    private Expr column() {
        return new Expr.ColumnName(in.columnName());
    }

    private boolean isMarker() {
        return in.peek().is("?") || in.peek().is(":");
    }

    private Expr marker() {
        String name = in.take().is(":") ? in.name("the marker's name") : null;
        return new Expr.Marker(in.newMarker(), name);
    }
}
