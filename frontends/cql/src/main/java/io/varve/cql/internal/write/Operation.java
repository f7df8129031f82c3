package io.varve.cql.internal.write;

import static io.varve.cql.internal.Refusals.require;
import static java.util.Objects.requireNonNull;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.commit.Mutation;
import io.varve.cql.internal.expr.Compiler;
import io.varve.cql.internal.expr.Scope;
import io.varve.cql.internal.expr.Value;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Index;
import io.varve.cql.internal.storage.Cell;
import io.varve.cql.internal.storage.CellFormat;
import io.varve.cql.internal.syntax.Expr;
import io.varve.cql.internal.syntax.Statement.Assignment;
import io.varve.cql.internal.syntax.Statement.Change;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Items;
import io.varve.cql.internal.type.Sortable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What one assignment does to a row's cells. An unset value does nothing.
 *
 * @param readsFirst whether it depends on what the row holds
 */
record Operation(Column column, boolean readsFirst, Value value, Effect effect) {
    interface Effect {
        void apply(Mutation.Row row, byte @Nullable [] value, Scope scope);
    }

    void apply(Mutation.Row row, Scope scope) {
        byte[] given = value.get(scope);
        if (given != Value.UNSET) {
            effect.apply(row, given, scope);
        }
    }

    /** The same, but refusing a vector that this index could not rank. */
    Operation checkedFor(Index index) {
        return index.hasEntries()
                ? this
                : new Operation(column, readsFirst, value, (row, given, scope) -> {
                    index.requireSearchable(column, given);
                    effect.apply(row, given, scope);
                });
    }

    static Operation of(Assignment assignment, boolean deletes, Compiler compiler) {
        Column column = compiler.table().column(assignment.column());
        CqlType type = column.type();
        require(
                !column.isKey(),
                "%s is in the PRIMARY KEY, so it cannot be %s",
                column,
                deletes ? "deleted by itself" : "set; name the row in WHERE");
        if (assignment.part() == null && assignment.change() == Change.SET) {
            require(
                    deletes || type.kind() != Kind.COUNTER,
                    "the counter %s cannot be set, only added to: %1$s = %1$s + 1",
                    column);
            return replace(column, compiler.term(assignment.value(), type, column.name()), !deletes);
        } else if (type.kind() == Kind.COUNTER && assignment.part() == null && assignment.change() != Change.PREPEND) {
            long sign = assignment.change() == Change.ADD ? 1 : -1;
            return new Operation(
                    column, true, compiler.term(assignment.value(), type, column.name()), (row, delta, scope) -> {
                        require(
                                delta != null && delta.length > 0,
                                "what is added to the counter %s cannot be null",
                                column);
                        long amount = Bytes.toLong(requireNonNull(delta));
                        require(
                                sign > 0 || amount != Long.MIN_VALUE,
                                "%s has no negative that is a bigint, so it cannot be taken from %s",
                                amount,
                                column);
                        row.increment(column, sign * amount);
                    });
        }
        require(type.multiCell(), "%s is a %s, which can only be set as a whole", column, type);
        if (assignment.part() instanceof Expr.FieldOf field) {
            int index = type.fieldIndex(field.field());
            Value value =
                    compiler.term(assignment.value(), type.parts().get(index), column.name() + "." + field.field());
            return new Operation(
                    column, false, value, (row, given, scope) -> row.put(column, CellFormat.fieldPath(index), given));
        }
        require(type.isCollection(), "%s is a %s, which has fields and no elements", column, type);
        return assignment.part() instanceof Expr.ElementOf element
                ? element(column, element.key(), assignment.value(), deletes, compiler)
                : change(column, assignment, compiler);
    }

    /** An assignment leaves a collection's cells that have its own timestamp, and a DELETE does not. */
    static Operation replace(Column column, Value value, boolean onlyOlder) {
        if (!column.type().multiCell()) {
            return new Operation(column, false, value, (row, given, scope) -> row.put(column, null, given));
        }
        return new Operation(column, false, value, (row, given, scope) -> {
            row.clear(column, onlyOlder);
            add(row, column, given, false, scope);
        });
    }

    private static Operation element(Column column, Expr keyExpr, Expr valueExpr, boolean deletes, Compiler compiler) {
        CqlType type = column.type();
        boolean isList = type.kind() == Kind.LIST;
        require(
                deletes || type.kind() != Kind.SET,
                "a set's elements cannot be assigned; add to it with %s = %1$s + {...}",
                column);
        Value key = compiler.term(
                keyExpr,
                type.keyType(),
                (isList ? "idx(" : type.kind() == Kind.SET ? "value(" : "key(") + column.name() + ")");
        Value value = compiler.term(valueExpr, type.elementType(), "value(" + column.name() + ")");
        return new Operation(column, isList, value, (row, given, scope) -> {
            if (type.kind() != Kind.MAP && deletes && key.get(scope) == Value.UNSET) {
                return;
            }
            byte[] path = key.getGiven(scope, isList ? "a list's index" : "an element's key");
            if (isList) {
                path = pathAt(row, column, Bytes.toLong(path));
            }
            row.put(column, path, given);
        });
    }

    private static byte[] pathAt(Mutation.Row row, Column list, long index) {
        List<Cell> found = new ArrayList<>(1);
        long[] size = {0};
        row.forEachElement(list, cell -> {
            if (size[0]++ == index) {
                found.add(cell);
            }
        });
        require(!found.isEmpty(), "the list %s has %s elements, and none at index %s", list, size[0], index);
        return found.get(0).path();
    }

    private static Operation change(Column column, Assignment assignment, Compiler compiler) {
        CqlType type = column.type();
        if (assignment.change() != Change.SUBTRACT) {
            boolean prepends = assignment.change() == Change.PREPEND;
            require(!prepends || type.kind() == Kind.LIST, "only a list can be prepended to, unlike %s", column);
            return new Operation(
                    column,
                    false,
                    compiler.term(assignment.value(), type, column.name()),
                    (row, given, scope) -> add(row, column, given, prepends, scope));
        }
        boolean isList = type.kind() == Kind.LIST;
        CqlType removed = isList ? type : CqlType.of(Kind.SET, type.keyType());
        return new Operation(
                column, isList, compiler.term(assignment.value(), removed, column.name()), (row, given, scope) -> {
                    if (given != null && isList) {
                        Set<byte[]> unwanted = new TreeSet<>(Arrays::compareUnsigned);
                        Items.split(type, given).forEach(item -> unwanted.add(Sortable.of(type.elementType(), item)));
                        row.forEachElement(column, cell -> {
                            if (unwanted.contains(Sortable.of(type.elementType(), cell.value()))) {
                                row.put(column, cell.path(), null);
                            }
                        });
                    } else if (given != null) {
                        Items.split(removed, given).forEach(key -> row.put(column, key, null));
                    }
                });
    }

    /** Writes a cell for each part of a value. */
    private static void add(Mutation.Row row, Column column, byte @Nullable [] value, boolean prepends, Scope scope) {
        CqlType type = column.type();
        List<byte @Nullable []> items = value == null ? List.of() : Items.split(type, value);
        long micros = type.kind() == Kind.LIST ? scope.db().nextTimestampMicros() : 0;
        for (int i = 0; i < items.size(); i++) {
            byte[] item = items.get(i);
            switch (type.kind()) {
                case LIST -> row.put(column, CellFormat.listPath(micros, prepends, i), item);
                case SET -> row.put(column, item, Bytes.EMPTY);
                case MAP -> row.put(column, item, items.get(++i));
                default -> {
                    if (item != null) {
                        row.put(column, CellFormat.fieldPath(i), item);
                    }
                }
            }
        }
    }
}
