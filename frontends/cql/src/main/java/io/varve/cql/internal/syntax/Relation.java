package io.varve.cql.internal.syntax;

import java.util.List;
import java.util.stream.Stream;

/**
 * One test in a WHERE or IF clause.
 *
 * @param subject a column, an element or field of one, a tuple of columns, or a call of {@code token}
 * @param operand for IN, a tuple of the choices or a marker for their list
 */
public record Relation(Expr subject, Operator operator, Expr operand) {
    public enum Operator {
        EQUAL("="),
        NOT_EQUAL("!="),
        LESS("<"),
        AT_MOST("<="),
        GREATER(">"),
        AT_LEAST(">="),
        IN("IN"),
        CONTAINS("CONTAINS"),
        CONTAINS_KEY("CONTAINS KEY"),
        IS_NOT("IS NOT"),
        LIKE("LIKE");

        private final String spelling;

        Operator(String spelling) {
            this.spelling = spelling;
        }

        public boolean isLowerBound() {
            return this == GREATER || this == AT_LEAST;
        }

        public boolean isBound() {
            return isLowerBound() || this == LESS || this == AT_MOST;
        }

        public boolean isContains() {
            return this == CONTAINS || this == CONTAINS_KEY;
        }

        /** Whether it holds for a subject that compares so with the operand. */
        public boolean holds(int comparison) {
            return switch (this) {
                case NOT_EQUAL -> comparison != 0;
                case LESS -> comparison < 0;
                case AT_MOST -> comparison <= 0;
                case GREATER -> comparison > 0;
                case AT_LEAST -> comparison >= 0;
                default -> comparison == 0;
            };
        }

        @Override
        public String toString() {
            return spelling;
        }
    }

    /** The columns that its subject names. */
    public List<String> columnNames() {
        return columnsOf(subject)
                .map(column -> ((Expr.ColumnName) column).name())
                .toList();
    }

    @Override
    public String toString() {
        return subject + " " + operator + " " + operand;
    }

    private static Stream<Expr> columnsOf(Expr subject) {
        if (subject instanceof Expr.Group tuple) {
            return tuple.items().stream();
        } else if (subject instanceof Expr.Call token) {
            return token.arguments().stream();
        } else if (subject instanceof Expr.ElementOf element) {
            return Stream.of(element.owner());
        }
        return Stream.of(subject instanceof Expr.FieldOf field ? field.owner() : subject);
    }
}
