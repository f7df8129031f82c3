package io.varve.cql.internal.write;

import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.expr.Compiler;
import io.varve.cql.internal.expr.Scope;
import io.varve.cql.internal.expr.Value;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.storage.StoredRow;
import io.varve.cql.internal.syntax.Expr;
import io.varve.cql.internal.syntax.Relation;
import io.varve.cql.internal.syntax.Relation.Operator;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Items;
import io.varve.cql.internal.type.Sortable;
import io.varve.cql.internal.where.Restriction;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One test of an IF clause. Unlike in WHERE, null can be compared, and a row that is not there has only nulls.
 *
 * @param type of what is compared: the column's, or that of its part
 */
record Condition(
        Column column,
        CqlType type,
        Operator operator,
        BiFunction<byte[], Scope, byte @Nullable []> part,
        Function<Scope, List<byte @Nullable []>> operands) {
    static Condition of(Relation relation, Compiler compiler) {
        Column column = compiler.table().column(relation.columnNames().get(0));
        require(!column.isKey(), "%s is in the PRIMARY KEY, so it belongs in WHERE and not in IF", column);
        CqlType whole = column.type();
        CqlType type = whole;
        Operator operator = relation.operator();
        String receiver = column.name();
        BiFunction<byte[], Scope, byte @Nullable []> part = (value, scope) -> value;
        if (relation.subject() instanceof Expr.ElementOf element) {
            require(
                    whole.kind() == Kind.LIST || whole.kind() == Kind.MAP,
                    "only a list's or a map's elements can be tested, and %s is a %s",
                    column,
                    whole);
            Value key = compiler.term(
                    element.key(), whole.keyType(), (whole.kind() == Kind.LIST ? "idx(" : "key(") + receiver + ")");
            part = (value, scope) -> Items.find(whole, value, key.getGiven(scope, "an element's key"));
            type = whole.elementType();
            receiver = "value(" + receiver + ")";
        } else if (relation.subject() instanceof Expr.FieldOf field) {
            int index = whole.fieldIndex(field.field());
            part = (value, scope) -> Items.split(whole, value).get(index);
            type = whole.parts().get(index);
            receiver += "." + field.field();
        }
        require(
                !operator.isBound() || !type.involves(Kind.DURATION),
                "durations have no order, so %s cannot be tested by %s",
                column,
                operator);
        if (operator == Operator.IN) {
            return new Condition(column, type, operator, part, compiler.choices(relation.operand(), type, receiver));
        }
        Value operand = operator.isContains()
                ? compiler.term(
                        relation.operand(),
                        Restriction.containedType(column, operator),
                        Restriction.containedName(column, operator))
                : compiler.term(relation.operand(), type, receiver);
        return new Condition(
                column,
                type,
                operator,
                part,
                scope -> Collections.singletonList(operand.getUnlessUnset(scope, column)));
    }

    boolean holds(@Nullable StoredRow row, Scope scope) {
        byte[] stored = row == null ? null : row.value(column);
        // A part is taken of an empty value too, so that its key is checked.
        byte[] whole = stored != null || column.type().equals(type) ? stored : Items.join(column.type(), List.of());
        byte[] value = whole == null ? null : part.apply(whole, scope);
        boolean holds = false;
        for (byte[] operand : operands.apply(scope)) {
            holds |= operand != Value.UNSET && holds(value, operand);
        }
        return holds;
    }

    /** To a collection that is not frozen, an empty one is null. */
    private boolean holds(byte @Nullable [] value, byte @Nullable [] given) {
        boolean isEmpty = given != null
                && !operator.isContains()
                && type.multiCell()
                && type.isCollection()
                && Items.split(type, given).isEmpty();
        byte[] operand = isEmpty ? null : given;
        if (operand == null) {
            require(!operator.isBound() && !operator.isContains(), "%s cannot be tested by %s null", column, operator);
            return operator.holds(value == null ? 0 : 1);
        } else if (operator.isContains()) {
            return value != null && Items.contains(type, value, operand, operator == Operator.CONTAINS_KEY);
        } else if (value == null) {
            return operator == Operator.NOT_EQUAL;
        }
        return operator.holds(Sortable.compare(type, value, operand));
    }
}
