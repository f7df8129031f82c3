package io.varve.cql.internal.read;

import static io.varve.cql.internal.Refusals.require;
import static java.util.stream.Collectors.joining;

import io.varve.cql.internal.expr.Aggregate;
import io.varve.cql.internal.expr.Compiler;
import io.varve.cql.internal.expr.Scope;
import io.varve.cql.internal.expr.Spec;
import io.varve.cql.internal.expr.Typed;
import io.varve.cql.internal.expr.Value;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.storage.Meter;
import io.varve.cql.internal.syntax.Expr;
import io.varve.cql.internal.syntax.Statement.Select;
import io.varve.cql.internal.syntax.Statement.Selector;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.JsonWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The columns of a result, and how each follows from a row or a group of rows. */
final class Projection {
    private final List<Spec> columns = new ArrayList<>();
    private final Value[] values;
    private final List<Aggregate> aggregates;
    private final Set<Column> read;
    private final @Nullable Spec json;

    Projection(Select select, Compiler compiler) {
        Table table = compiler.table();
        List<Selector> selectors = !select.selectors().isEmpty()
                ? select.selectors()
                : table.columns().stream()
                        .map(column -> new Selector(new Expr.ColumnName(column.name()), null))
                        .toList();
        values = new Value[selectors.size()];
        for (Selector selector : selectors) {
            require(
                    !Expr.lacksType(selector.value()),
                    "the type of %s is not known here; say it in parentheses before it, as in (int)1",
                    selector.value());
            Typed typed = compiler.selected(selector.value());
            values[columns.size()] = typed.value();
            columns.add(Spec.of(
                    table,
                    selector.alias() != null ? selector.alias() : title(selector.value(), compiler),
                    typed.type()));
        }
        aggregates = List.copyOf(compiler.aggregates());
        read = Set.copyOf(compiler.selectedColumns());
        json = select.json() ? Spec.of(table, "[json]", CqlType.TEXT) : null;
    }

    List<Spec> columns() {
        return json == null ? columns : List.of(json);
    }

    List<Aggregate> aggregates() {
        return aggregates;
    }

    /** The table's columns that it reads. */
    Set<Column> read() {
        return read;
    }

    /** The result for the scope's row and aggregates. It meters each value, since any may be large. */
    byte[][] apply(Scope scope, Meter meter) {
        long bytes = 0;
        byte[][] row = new byte[values.length][];
        for (int i = 0; i < row.length; i++) {
            byte[] value = values[i].getUnlessUnset(scope, "a selected value");
            row[i] = value;
            if (value != null) {
                meter.hold(value.length);
                bytes += value.length;
            }
        }
        meter.release(bytes);
        if (json == null) {
            return row;
        }
        return new byte[][] {
            Bytes.of(JsonWriter.object(
                    columns.stream().map(Spec::name).toList(),
                    columns.stream().map(Spec::type).toList(),
                    Arrays.asList(row)))
        };
    }

    /** The name that Cassandra gives a selector: names are bare, and a function has its keyspace. */
    private static String title(Expr expr, Compiler compiler) {
        Function<Expr, String> titleOf = each -> title(each, compiler);
        if (expr instanceof Expr.ColumnName column) {
            return column.name();
        } else if (expr instanceof Expr.Call call) {
            boolean isSyntax = Expr.Call.OF_CELLS.contains(call.function());
            return (isSyntax ? "" : "system.")
                    + call.function()
                    + call.arguments().stream().map(titleOf).collect(joining(", ", "(", ")"));
        } else if (expr instanceof Expr.FieldOf field) {
            return titleOf.apply(field.owner()) + "." + field.field();
        } else if (expr instanceof Expr.ElementOf element) {
            return titleOf.apply(element.owner()) + "[" + element.key() + "]";
        } else if (expr instanceof Expr.SpanOf span) {
            return titleOf.apply(span.owner()) + span.brackets();
        } else if (expr instanceof Expr.Cast cast) {
            String value = titleOf.apply(cast.value());
            return compiler.changesNothing(cast) ? value : "cast(" + value + " as " + cast.type() + ")";
        } else if (expr instanceof Expr.Operation operation) {
            List<String> operands = operation.operands().stream().map(titleOf).toList();
            return operands.size() == 1
                    ? "-" + operands.get(0)
                    : String.join(" " + operation.operator() + " ", operands);
        } else if (expr instanceof Expr.Group group) {
            return group.toString(titleOf);
        } else if (expr instanceof Expr.Fields fields) {
            return fields.asMap().toString(titleOf);
        } else if (expr instanceof Expr.Hint hint) {
            return "(" + hint.type().qualifiedBy(compiler.table().keyspace()) + ")" + titleOf.apply(hint.value());
        }
        return expr.toString();
    }
}
