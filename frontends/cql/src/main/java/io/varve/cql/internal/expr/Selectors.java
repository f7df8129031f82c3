package io.varve.cql.internal.expr;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;
import static java.util.Objects.requireNonNull;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.storage.Cell;
import io.varve.cql.internal.storage.StoredRow;
import io.varve.cql.internal.syntax.Expr;
import io.varve.cql.internal.syntax.Token;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Items;
import io.varve.cql.internal.type.Sortable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compiles the expressions that read rows: columns, their parts, their cells' times, and aggregates. */
final class Selectors {

    private final Compiler compiler;
    private final Table table;
    private final List<Aggregate> aggregates = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();

    Selectors(Compiler compiler, Table table) {
        this.compiler = compiler;
        this.table = table;
    }

    static boolean isOwn(Expr.Call call) {
        return Expr.Call.OF_CELLS.contains(call.function()) || Aggregate.NAMES.contains(call.function());
    }

    List<Aggregate> aggregates() {
        return aggregates;
    }

    /** In the order in which they were named, with repeats. */
    List<Column> columns() {
        return columns;
    }

    Typed compile(Expr expr) {
        if (expr instanceof Expr.ColumnName name) {
            Column column = column(name);
            return new Typed(column.type(), scope -> {
                StoredRow row = scope.row();
                return row == null ? null : row.value(column);
            });
        } else if (expr instanceof Expr.FieldOf field) {
            Typed owner = compiler.selector(field.owner());
            int index = owner.type().fieldIndex(field.field());
            return part(
                    owner,
                    owner.type().parts().get(index),
                    (value, scope) -> Items.split(owner.type(), value).get(index));
        } else if (expr instanceof Expr.ElementOf element) {
            Typed owner = keyed(element.owner());
            Value key = key(element.key(), owner.type(), element.owner());
            return part(
                    owner,
                    owner.type().elementType(),
                    (value, scope) -> Items.find(owner.type(), value, key.getGiven(scope, "an element's key")));
        } else if (expr instanceof Expr.SpanOf span) {
            return span(span);
        } else if (expr instanceof Expr.Call call) {
            require(
                    call.arguments().size() == 1,
                    "%s takes one argument, not %s",
                    call.function(),
                    call.arguments().size());
            return Expr.Call.OF_CELLS.contains(call.function())
                    ? cellFunction(call)
                    : aggregate(call.function(), call.arguments().get(0));
        }
        return aggregate("count", new Expr.Constant(Token.Kind.INTEGER, "1"));
    }

    private Typed aggregate(String function, Expr argument) {
        int before = aggregates.size();
        boolean countsNulls = function.equals("count") && argument.equals(Expr.NULL);
        Aggregate aggregate = Aggregate.of(
                function, countsNulls ? new Typed(CqlType.BLOB, scope -> null) : compiler.selector(argument));
        require(aggregates.size() == before, "the aggregate %s cannot take another as its argument", function);
        aggregates.add(aggregate);
        return new Typed(aggregate.type(), scope -> scope.aggregate(before));
    }

    private Typed span(Expr.SpanOf span) {
        Typed owner = keyed(span.owner());
        CqlType type = owner.type();
        Function<Scope, Predicate<byte[]>> within = within(span.first(), span.last(), type, span.owner());
        return part(owner, type, (value, scope) -> {
            Predicate<byte[]> test = within.apply(scope);
            List<byte @Nullable []> items = Items.split(type, value);
            List<byte @Nullable []> kept = new ArrayList<>();
            for (int i = 0; i < items.size(); i += type.parts().size()) {
                if (test.test(items.get(i))) {
                    kept.addAll(items.subList(i, i + type.parts().size()));
                }
            }
            return kept.isEmpty() && type.multiCell() ? null : Items.join(type, kept);
        });
    }

    /** Of a column with a cell for each part, it gives a list, unless one part is named. */
    private Typed cellFunction(Expr.Call call) {
        Expr argument = call.arguments().get(0);
        Expr owner = ownerOf(argument);
        if (!(owner instanceof Expr.ColumnName name)) {
            throw invalid("%s takes a column, or a part of one, unlike %s", call.function(), argument);
        }
        Column column = column(name);
        require(!column.isKey(), "%s is in the PRIMARY KEY, so it has no %s", column, call.function());
        Function<Scope, List<@Nullable Cell>> cells = cellsOf(argument, column);
        boolean isTtl = call.function().equals("ttl");
        CqlType type = isTtl ? CqlType.INT : CqlType.BIGINT;
        if (call.function().equals("maxwritetime")) {
            return new Typed(
                    type,
                    scope -> cells.apply(scope).stream()
                            .filter(Objects::nonNull)
                            .map(Cell::timestampMicros)
                            .max(Long::compare)
                            .map(Bytes::of)
                            .orElse(null));
        }
        boolean many =
                column.type().multiCell() && (argument instanceof Expr.ColumnName || argument instanceof Expr.SpanOf);
        CqlType list = CqlType.of(Kind.LIST, type);
        return new Typed(many ? list : type, scope -> {
            List<byte @Nullable []> times = new ArrayList<>();
            for (Cell cell : cells.apply(scope)) {
                times.add(cell == null ? null : isTtl ? secondsLeft(cell, scope) : Bytes.of(cell.timestampMicros()));
            }
            return times.isEmpty() ? null : many ? Items.join(list, times) : times.get(0);
        });
    }

    /** The cells that hold a column or a part of it. The fields of a user-defined type that have none give nulls. */
    private Function<Scope, List<@Nullable Cell>> cellsOf(Expr argument, Column column) {
        CqlType type = column.type();
        Value selected = compiler.selector(argument).value();
        Function<Scope, Predicate<byte[]>> paths = type.multiCell() ? pathsOf(argument, type) : scope -> path -> true;
        return scope -> {
            List<@Nullable Cell> cells = new ArrayList<>();
            StoredRow row = scope.row();
            if (row != null && selected.get(scope) != null) {
                Predicate<byte[]> wanted = paths.apply(scope);
                row.cells(column).stream()
                        .filter(cell -> wanted.test(cell.path()))
                        .forEach(cells::add);
                for (int i = 0;
                        type.multiCell()
                                && argument instanceof Expr.ColumnName
                                && i < type.fieldNames().size();
                        i++) {
                    if (i == cells.size()
                            || Bytes.toLong(requireNonNull(cells.get(i)).path()) != i) {
                        cells.add(i, null);
                    }
                }
            }
            return cells;
        };
    }

    private Function<Scope, Predicate<byte[]>> pathsOf(Expr argument, CqlType type) {
        if (argument instanceof Expr.FieldOf field && field.owner() instanceof Expr.ColumnName) {
            return scope -> path -> Bytes.toLong(path) == type.fieldIndex(field.field());
        } else if (argument instanceof Expr.ElementOf element && element.owner() instanceof Expr.ColumnName) {
            return within(element.key(), element.key(), type, element.owner());
        } else if (argument instanceof Expr.SpanOf span && span.owner() instanceof Expr.ColumnName) {
            return within(span.first(), span.last(), type, span.owner());
        }
        return argument instanceof Expr.ColumnName ? scope -> path -> true : pathsOf(directOwnerOf(argument), type);
    }

    private Function<Scope, Predicate<byte[]>> within(
            @Nullable Expr first, @Nullable Expr last, CqlType type, Expr owner) {
        Value low = first == null ? scope -> Value.UNSET : key(first, type, owner);
        Value high = last == null ? scope -> Value.UNSET : key(last, type, owner);
        return scope -> {
            byte[] from = low.get(scope);
            byte[] to = high.get(scope);
            if (from == null || to == null) {
                throw invalid("a key of %s cannot be null", owner);
            }
            return key -> (from == Value.UNSET || Sortable.compare(type.keyType(), key, from) >= 0)
                    && (to == Value.UNSET || Sortable.compare(type.keyType(), key, to) <= 0);
        };
    }

    private Typed keyed(Expr owner) {
        Typed typed = compiler.selector(owner);
        require(
                typed.type().kind() == Kind.SET || typed.type().kind() == Kind.MAP,
                "only a set's or a map's elements can be selected, and %s is a %s",
                owner,
                typed.type());
        return typed;
    }

    private Value key(Expr key, CqlType type, Expr owner) {
        return compiler.key(key, type.keyType(), (type.kind() == Kind.MAP ? "key(" : "value(") + owner + ")");
    }

    private Column column(Expr.ColumnName name) {
        Column column = table.column(name.name());
        columns.add(column);
        return column;
    }

    private static Typed part(Typed owner, CqlType type, BiFunction<byte[], Scope, byte @Nullable []> take) {
        return new Typed(type, scope -> {
            byte[] value = owner.value().get(scope);
            return value == null ? null : take.apply(value, scope);
        });
    }

    private static Expr ownerOf(Expr expr) {
        Expr owner = directOwnerOf(expr);
        return owner.equals(expr) ? expr : ownerOf(owner);
    }

    private static Expr directOwnerOf(Expr expr) {
        if (expr instanceof Expr.FieldOf field) {
            return field.owner();
        }
        return expr instanceof Expr.ElementOf element
                ? element.owner()
                : expr instanceof Expr.SpanOf span ? span.owner() : expr;
    }

    private static byte @Nullable [] secondsLeft(Cell cell, Scope scope) {
        long millis = cell.expiryMillis() - scope.now().toEpochMilli();
        return cell.expiryMillis() == Cell.NEVER ? null : Bytes.of(Math.max(1, (millis + 999) / 1000), Integer.BYTES);
    }
}
