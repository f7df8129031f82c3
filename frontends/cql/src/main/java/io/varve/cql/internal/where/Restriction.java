package io.varve.cql.internal.where;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.Names;
import io.varve.cql.internal.expr.Compiler;
import io.varve.cql.internal.expr.Scope;
import io.varve.cql.internal.expr.Value;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Index;
import io.varve.cql.internal.storage.StoredRow;
import io.varve.cql.internal.syntax.Expr;
import io.varve.cql.internal.syntax.Relation;
import io.varve.cql.internal.syntax.Relation.Operator;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Items;
import io.varve.cql.internal.type.Sortable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled relation of a WHERE clause.
 *
 * @param key if it tests one entry of a map
 * @param operands one or, after IN, any number; each with a value for every column
 * @param canonicalForm what is compared in place of a value or an element, if an index says so
 */
public record Restriction(
        List<Column> columns,
        Form form,
        Operator operator,
        @Nullable Value key,
        Function<Scope, List<byte[][]>> operands,
        @Nullable UnaryOperator<byte[]> canonicalForm) {
    Restriction(
            List<Column> columns,
            Form form,
            Operator operator,
            @Nullable Value key,
            Function<Scope, List<byte[][]>> operands) {
        this(columns, form, operator, key, operands, null);
    }

    public enum Form {
        COLUMN,
        TUPLE,
        TOKEN
    }

    public static Restriction equal(Column column, Value value) {
        return new Restriction(
                List.of(column),
                Form.COLUMN,
                Operator.EQUAL,
                null,
                scope -> List.<byte[][]>of(new byte[][] {value.getGiven(scope, column)}));
    }

    static Restriction of(Relation relation, Compiler compiler) {
        Operator operator = relation.operator();
        List<Column> columns =
                relation.columnNames().stream().map(compiler.table()::column).toList();
        require(
                operator != Operator.NOT_EQUAL,
                "!= selects nothing contiguous, so WHERE does not take it: %s",
                relation);
        require(operator != Operator.IS_NOT, "IS NOT NULL is only for the WHERE of a materialized view");
        require(operator != Operator.LIKE, "Varve does not support LIKE, which needs a SASI index");
        if (operator == Operator.IN
                && relation.operand() instanceof Expr.Group choices
                && choices.items().size() == 1) {
            return of(
                    new Relation(
                            relation.subject(), Operator.EQUAL, choices.items().get(0)),
                    compiler);
        } else if (relation.subject() instanceof Expr.Call) {
            require(
                    columns.equals(compiler.table().partitionKey()),
                    "token takes the partition key, in its order: token(%s)",
                    Names.list(compiler.table().partitionKey()));
            return new Restriction(
                    columns,
                    Form.TOKEN,
                    operator,
                    null,
                    single(relation, CqlType.BIGINT, "partition key token", compiler));
        }
        return relation.subject() instanceof Expr.Group
                ? ofTuple(relation, columns, compiler)
                : ofColumn(relation, columns.get(0), compiler);
    }

    public Column first() {
        return columns.get(0);
    }

    /** Whether it names its columns' values. */
    public boolean isExact() {
        return key == null && (operator == Operator.EQUAL || operator == Operator.IN);
    }

    public boolean isAnsweredBy(Index index) {
        return form == Form.COLUMN && index.answers(first(), operator, key != null);
    }

    /** Restrictions that together mean the same: one for each column of a tuple with =, and else itself. */
    List<Restriction> byColumn() {
        if (form != Form.TUPLE || operator != Operator.EQUAL) {
            return List.of(this);
        }
        return IntStream.range(0, columns.size())
                .mapToObj(i ->
                        equal(columns.get(i), scope -> operands.apply(scope).get(0)[i]))
                .toList();
    }

    /** The same, comparing as the index that answers it does, so that no result depends on whether that is read. */
    Restriction comparingLike(List<Index> indexes) {
        UnaryOperator<byte[]> canonical = indexes.stream()
                .filter(this::isAnsweredBy)
                .map(Index::canonicalForm)
                .filter(Objects::nonNull)
                .findAny()
                .orElse(null);
        return new Restriction(columns, form, operator, key, operands, canonical);
    }

    /** As a test of rows, with the values of this run. */
    public Predicate<StoredRow> bind(Scope scope) {
        List<byte[][]> choices = operands.apply(scope);
        if (canonicalForm != null) {
            return bindCanonical(canonicalForm, canonicalForm.apply(choices.get(0)[0]));
        }
        byte[] wantedKey = key == null ? null : key.getGiven(scope, "a map's key");
        return row -> {
            for (byte[][] operand : choices) {
                if (holds(row, wantedKey, operand)) {
                    return true;
                }
            }
            return false;
        };
    }

    private Predicate<StoredRow> bindCanonical(UnaryOperator<byte[]> canonical, byte[] operand) {

        boolean ofPaths = operator == Operator.CONTAINS_KEY || first().type().kind() == Kind.SET;
        return row -> row.cells(first()).stream()
                .anyMatch(cell -> Arrays.equals(canonical.apply(ofPaths ? cell.path() : cell.value()), operand));
    }

    private boolean holds(StoredRow row, byte @Nullable [] wantedKey, byte[][] operand) {
        int order = 0;
        for (int i = 0; i < operand.length && order == 0; i++) {
            CqlType type = columns.get(i).type();
            byte[] value = row.value(columns.get(i));
            if (value != null && wantedKey != null) {
                value = Items.find(type, value, wantedKey);
                type = type.elementType();
            }
            if (value == null) {
                return false;
            } else if (operator.isContains()) {
                return Items.contains(type, value, operand[i], operator == Operator.CONTAINS_KEY);
            }
            order = Sortable.compare(type, value, operand[i]);
        }
        return operator.holds(order);
    }

    private static Restriction ofColumn(Relation relation, Column column, Compiler compiler) {
        Operator operator = relation.operator();
        CqlType type = column.type();
        String receiver = column.name();
        Value key = null;
        if (relation.subject() instanceof Expr.ElementOf element) {
            require(
                    type.kind() == Kind.MAP && type.multiCell(),
                    "only the entries of a map that is not frozen can be restricted, unlike those of %s",
                    column);
            require(operator == Operator.EQUAL, "an entry of a map can be restricted only by =");
            key = compiler.term(element.key(), type.keyType(), "key(" + receiver + ")");
        } else if (!operator.isContains()) {
            require(
                    !type.multiCell(),
                    "%s is not frozen, so it cannot be compared as a whole%s",
                    column,
                    type.isCollection() ? "; use CONTAINS" : "");
            require(
                    !operator.isBound() || !type.involves(Kind.DURATION),
                    "durations have no order, so %s cannot be restricted by %s",
                    column,
                    operator);
        }
        if (key != null || operator.isContains()) {
            type = containedType(column, operator);
            receiver = containedName(column, operator);
        }
        return new Restriction(List.of(column), Form.COLUMN, operator, key, single(relation, type, receiver, compiler));
    }

    public static CqlType containedType(Column column, Operator operator) {
        CqlType type = column.type();
        require(
                operator == Operator.CONTAINS_KEY ? type.kind() == Kind.MAP : type.isCollection(),
                "%s does not apply to %s, which is a %s",
                operator,
                column,
                type);
        return operator == Operator.CONTAINS_KEY ? type.keyType() : type.elementType();
    }

    /** Of the marker after CONTAINS. */
    public static String containedName(Column column, Operator operator) {
        return (operator == Operator.CONTAINS_KEY ? "key(" : "value(") + column.name() + ")";
    }

    private static Restriction ofTuple(Relation relation, List<Column> columns, Compiler compiler) {
        for (int i = 0; i < columns.size(); i++) {
            require(
                    columns.get(i).role() == Column.Role.CLUSTERING
                            && columns.get(i).position() == columns.get(0).position() + i,
                    "%s must be clustering columns that follow each other, in the order (%s)",
                    relation.subject(),
                    Names.list(compiler.table().clustering()));
        }
        List<String> names = columns.stream().map(Column::name).toList();
        CqlType type = CqlType.of(Kind.TUPLE, columns.stream().map(Column::type).toList());
        Function<Scope, List<byte[][]>> tuples =
                single(relation, type, String.join(",", names), compiler, each -> compiler.tuple(each, type, names));
        return new Restriction(
                columns,
                Form.TUPLE,
                relation.operator(),
                null,
                scope -> tuples.apply(scope).stream()
                        .map(tuple -> {
                            List<byte @Nullable []> values = Items.split(type, tuple[0]);
                            require(
                                    !values.contains(null),
                                    "%s needs a value for each column, and none may be null",
                                    relation.subject());
                            return values.toArray(byte[][]::new);
                        })
                        .toList());
    }

    private static Function<Scope, List<byte[][]>> single(
            Relation relation, CqlType type, String receiver, Compiler compiler) {
        return single(relation, type, receiver, compiler, each -> compiler.term(each, type, receiver));
    }

    private static Function<Scope, List<byte[][]>> single(
            Relation relation, CqlType type, String receiver, Compiler compiler, Function<Expr, Value> operand) {
        if (relation.operator() != Operator.IN) {
            Value value = operand.apply(relation.operand());
            return scope -> List.<byte[][]>of(new byte[][] {value.getGiven(scope, receiver)});
        }
        // No row has a null or unset value, so a filter passes over those. In a key they are mistakes.
        boolean ofKey = compiler.table().column(relation.columnNames().get(0)).isKey();
        return compiler.choices(relation.operand(), type, receiver, operand).andThen(choices -> {
            List<byte[][]> given = new ArrayList<>(choices.size());
            for (byte[] choice : choices) {
                if (choice != null && choice != Value.UNSET) {
                    given.add(new byte[][] {choice});
                } else if (ofKey) {
                    throw invalid("%s cannot be %s", receiver, choice == null ? "null" : "left unset");
                }
            }
            return given;
        });
    }
}
