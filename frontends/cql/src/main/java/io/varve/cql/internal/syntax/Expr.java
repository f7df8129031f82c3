package io.varve.cql.internal.syntax;

import static java.util.stream.Collectors.joining;

import io.varve.cql.internal.Names;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A term or a selector as it was written. {@code toString} gives it as CQL. */
public sealed interface Expr {
    Expr NULL = new Null();

    /** Whether only its place can give it a type, as for a literal. */
    static boolean lacksType(Expr expr) {
        if (!(expr instanceof Group group)) {
            return expr instanceof Constant || expr instanceof Null || expr instanceof Marker || expr instanceof Fields;
        }
        return IntStream.range(0, group.partCount())
                .anyMatch(
                        part -> group.itemsOf(part).mapToObj(group.items()::get).allMatch(Expr::lacksType));
    }

    record Constant(Token.Kind kind, String text) implements Expr {
        @Override
        public String toString() {
            return kind == Token.Kind.STRING ? Names.string(text) : text;
        }
    }

    record Null() implements Expr {
        @Override
        public String toString() {
            return "NULL";
        }
    }

    record Marker(int index, @Nullable String name) implements Expr {
        @Override
        public String toString() {
            return "?";
        }
    }

    enum Shape {
        LIST,
        /** Also the empty map, which is spelled the same. */
        SET,
        /** Its items are keys and values in turn. */
        MAP,
        /** Also one expression in parentheses. */
        TUPLE
    }

    record Group(Shape shape, List<Expr> items) implements Expr {
        /** How many parts its type has. */
        public int partCount() {
            return shape == Shape.TUPLE ? items.size() : shape == Shape.MAP ? 2 : 1;
        }

        /** The indexes of the items that belong to one part of its type. */
        public IntStream itemsOf(int part) {
            return IntStream.iterate(part, i -> i < items.size(), i -> i + partCount());
        }

        @Override
        public String toString() {
            return toString(Expr::toString);
        }

        public String toString(Function<Expr, String> spelling) {
            List<String> parts = items.stream().map(spelling).toList();
            return switch (shape) {
                case LIST -> "[" + Names.list(parts) + "]";
                case SET -> "{" + Names.list(parts) + "}";
                case TUPLE -> "(" + Names.list(parts) + ")";
                case MAP ->
                    IntStream.range(0, parts.size() / 2)
                            .mapToObj(i -> parts.get(2 * i) + ": " + parts.get(2 * i + 1))
                            .collect(joining(", ", "{", "}"));
            };
        }
    }

    /** A value of a user-defined type. */
    record Fields(Map<String, Expr> values) implements Expr {
        /** What it also reads as in a selector: a map whose keys are columns. */
        public Group asMap() {
            return new Group(
                    Shape.MAP,
                    values.entrySet().stream()
                            .flatMap(field -> Stream.of(new ColumnName(field.getKey()), field.getValue()))
                            .toList());
        }

        @Override
        public String toString() {
            return asMap().toString();
        }
    }

    record Call(String function, List<Expr> arguments) implements Expr {
        /** Those that read a cell's times, and so take a column and no value. */
        public static final Set<String> OF_CELLS = Set.of("writetime", "maxwritetime", "ttl");

        @Override
        public String toString() {
            return function + "(" + Names.list(arguments) + ")";
        }
    }

    /** Arithmetic on two operands, or the negation of one. */
    record Operation(String operator, List<Expr> operands) implements Expr {
        @Override
        public String toString() {
            String last = operands.get(operands.size() - 1).toString();
            // A sign that touched another would start a comment, or join a number.
            boolean apart = operands.size() == 2 || !Character.isLetter(last.charAt(0));
            return (operands.size() == 2 ? operands.get(0) + " " : "") + operator + (apart ? " " : "") + last;
        }
    }

    record Hint(TypeName type, Expr value) implements Expr {
        @Override
        public String toString() {
            return "(" + type + ")" + value;
        }
    }

    record Cast(Expr value, TypeName type) implements Expr {
        @Override
        public String toString() {
            return "cast(" + value + " as " + type + ")";
        }
    }

    record ColumnName(String name) implements Expr {
        @Override
        public String toString() {
            return Names.quote(name);
        }
    }

    record FieldOf(Expr owner, String field) implements Expr {
        @Override
        public String toString() {
            return owner + "." + Names.quote(field);
        }
    }

    record ElementOf(Expr owner, Expr key) implements Expr {
        @Override
        public String toString() {
            return owner + "[" + key + "]";
        }
    }

    /** The elements of a set or map between two keys, both included. */
    record SpanOf(
            Expr owner, @Nullable Expr first, @Nullable Expr last) implements Expr {
        @Override
        public String toString() {
            return owner + brackets();
        }

        public String brackets() {
            return "[" + Objects.toString(first, "") + ".." + Objects.toString(last, "") + "]";
        }
    }

    record CountRows() implements Expr {
        @Override
        public String toString() {
            return "count";
        }
    }
}
