package io.varve.cql.internal.expr;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.Limits;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.schema.Types;
import io.varve.cql.internal.syntax.Expr;
import io.varve.cql.internal.syntax.Expr.Shape;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Items;
import io.varve.cql.internal.type.Literals;
import io.varve.cql.internal.type.Validation;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives the expressions of a statement on one table their types, and turns them into {@link Value}s. */
public final class Compiler {
    private static final String SELECTION = "[selection]";

    private final Types types;
    private final Table table;
    private final Spec[] markers;
    private final Functions functions;
    private final Selectors selectors;
    private final Set<Expr.Cast> idleCasts = new HashSet<>();
    /** Whether it is within one of a SELECT's selectors. */
    private boolean selecting;

    /** It fills in the name and type of each bind marker that it compiles. */
    public Compiler(Types types, Table table, ToLongFunction<byte[]> tokens, Spec[] markers) {
        this.types = types;
        this.table = table;
        this.markers = markers;
        functions = new Functions(this, table, tokens);
        selectors = new Selectors(this, table);
    }

    public Table table() {
        return table;
    }

    /** A value for a receiver, whose name errors show and a marker takes. */
    public Value term(Expr expr, CqlType type, String receiver) {
        Typed typed = compile(expr, type, receiver);
        require(type.accepts(typed.type()), "%s is a %s, but %s needs a %s", expr, typed.type(), receiver, type);
        if (type.frozen().equals(typed.type().frozen()) || type.kind() == Kind.BLOB) {
            return typed.value();
        } else if (!selecting
                && type.kind() == Kind.VARINT
                && expr instanceof Expr.Hint hint
                && takesWantedType(hint.value())) {
            // As a varint, (int)1 has one byte, so that it names the same partition as 1.
            return compile(hint.value(), type, receiver).value();
        }
        return scope -> {
            byte[] value = typed.value().get(scope);
            return value == null || value == Value.UNSET ? value : Validation.check(type, value);
        };
    }

    /** A clause's value, which is unset if the statement leaves the clause out. */
    public Value option(@Nullable Expr expr, CqlType type, String name) {
        return expr == null ? scope -> Value.UNSET : term(expr, type, name);
    }

    /** A tuple for some columns, whose names its parts take if it is written out. */
    public Value tuple(Expr expr, CqlType type, List<String> names) {
        String receiver = "(" + String.join(",", names) + ")";
        if (!(expr instanceof Expr.Group written)
                || written.shape() != Shape.TUPLE
                || written.items().size() != names.size()) {
            return term(expr, type, receiver);
        }
        List<Value> values = IntStream.range(0, names.size())
                .mapToObj(i -> term(written.items().get(i), type.itemType(i), names.get(i)))
                .toList();
        return scope -> Items.join(type, evaluate(values, scope, "a part of " + receiver));
    }

    /** The choices after IN, which may be null or unset. */
    public Function<Scope, List<byte @Nullable []>> choices(Expr expr, CqlType type, String receiver) {
        return choices(expr, type, receiver, choice -> term(choice, type, receiver));
    }

    /** The same, with a way to compile each written one. */
    public Function<Scope, List<byte @Nullable []>> choices(
            Expr expr, CqlType type, String receiver, Function<Expr, Value> choice) {
        if (expr instanceof Expr.Group written) {
            List<Value> values = written.items().stream().map(choice).toList();
            return scope -> values.stream()
                    .<byte @Nullable []>map(value -> value.get(scope))
                    .toList();
        }
        CqlType list = CqlType.of(Kind.LIST, type.frozen());
        Value value = term(expr, list, "in(" + receiver + ")");
        int index = ((Expr.Marker) expr).index();
        markers[index] = markers[index].asChoices();
        return scope -> Items.split(list, value.getGiven(scope, "the list after IN"));
    }

    /** One of the things that a SELECT selects. */
    public Typed selected(Expr expr) {
        selecting = true;
        Typed typed = selector(expr);
        selecting = false;
        return typed;
    }

    /** What picks an element, which is a term even within a selector. */
    Value key(Expr expr, CqlType type, String receiver) {
        boolean outer = selecting;
        selecting = false;
        Value key = term(expr, type, receiver);
        selecting = outer;
        return key;
    }

    /** With the type that it has by itself. */
    public Typed selector(Expr expr) {
        return compile(expr, null, SELECTION);
    }

    /** The same, adding each column that it names to a list. */
    public Typed selector(Expr expr, List<Column> named) {
        int before = selectors.columns().size();
        Typed typed = selector(expr);
        named.addAll(selectors.columns().subList(before, selectors.columns().size()));
        return typed;
    }

    /** Whether a cast that it has compiled is to the type that its value had already. */
    public boolean changesNothing(Expr.Cast cast) {
        return idleCasts.contains(cast);
    }

    /** Those that the selectors so far have called. */
    public List<Aggregate> aggregates() {
        return selectors.aggregates();
    }

    /** Whether all that it has compiled gives the same value each time. */
    public boolean isConstant() {
        return aggregates().isEmpty() && !functions.varies();
    }

    /** Those that the selectors so far have read. */
    public Set<Column> selectedColumns() {
        return Set.copyOf(selectors.columns());
    }

    /** A literal or a marker takes the wanted type. Anything else has its own, which the caller checks. */
    Typed compile(Expr expr, @Nullable CqlType wanted, String receiver) {
        if (expr instanceof Expr.Constant constant) {
            return constant(constant, wanted != null ? wanted : naturalType(constant), receiver);
        } else if (expr instanceof Expr.Group group) {
            return group(group, wanted, receiver);
        } else if (expr instanceof Expr.Hint hint) {
            CqlType type = types.resolve(hint.type());
            return new Typed(type, term(hint.value(), type, receiver));
        } else if (expr instanceof Expr.Cast cast) {
            return cast(cast);
        } else if (expr instanceof Expr.Operation operation) {
            return operation(operation, wanted, receiver);
        } else if (expr instanceof Expr.Call call && !Selectors.isOwn(call)) {
            return functions.call(call, wanted);
        } else if (!takesWantedType(expr)) {
            return selectors.compile(expr);
        }
        if (wanted == null) {
            throw invalid("the type of %s is not known here; say it in parentheses, as in (int)%1$s", expr);
        } else if (expr instanceof Expr.Marker marker) {
            String name = selecting ? SELECTION : receiver;
            markers[marker.index()] = Spec.of(table, Objects.requireNonNullElse(marker.name(), name), wanted);
            return new Typed(wanted, scope -> scope.bound(marker.index()));
        }
        return expr instanceof Expr.Fields fields ? fields(fields, wanted, receiver) : new Typed(wanted, scope -> null);
    }

    static byte[] bounded(byte[] made) {
        if (made.length > Limits.VALUE_BYTES) {
            throw invalid("an expression gives %s bytes, and the limit is %s", made.length, Limits.VALUE_BYTES);
        }
        return made;
    }

    static boolean takesWantedType(Expr expr) {
        return expr instanceof Expr.Constant
                || expr instanceof Expr.Marker
                || expr instanceof Expr.Null
                || expr instanceof Expr.Fields;
    }

    /** The parts of one value. */
    static List<byte @Nullable []> evaluate(List<Value> values, Scope scope, Object receiver) {
        List<byte @Nullable []> results = new ArrayList<>(values.size());
        long bytes = 0;
        for (Value value : values) {
            byte[] result = value.getUnlessUnset(scope, receiver);
            bytes += result == null ? 0 : result.length;
            require(
                    bytes <= Limits.VALUE_BYTES,
                    "%s makes a value larger than the limit of %s bytes",
                    receiver,
                    Limits.VALUE_BYTES);
            results.add(result);
        }
        return results;
    }

    private Typed cast(Expr.Cast cast) {
        Typed value = selector(cast.value());
        CqlType type = types.resolve(cast.type());
        if (value.type().equals(type)) {
            idleCasts.add(cast);
        }
        return Arithmetic.cast(value, type);
    }

    private static Typed constant(Expr.Constant constant, CqlType type, String receiver) {
        require(constant.kind().fits(type), "%s is not a value of the type %s, which %s has", constant, type, receiver);
        byte[] value = Literals.parse(type, constant.text());
        return new Typed(type, scope -> value);
    }

    static CqlType naturalType(Expr.Constant constant) {
        return CqlType.of(
                switch (constant.kind()) {
                    case STRING -> Kind.TEXT;
                    case INTEGER -> {
                        int bits = new BigInteger(Literals.parse(CqlType.of(Kind.VARINT), constant.text())).bitLength();
                        yield bits < Integer.SIZE ? Kind.INT : bits < Long.SIZE ? Kind.BIGINT : Kind.VARINT;
                    }
                    case FLOAT -> Kind.DOUBLE;
                    case HEX -> Kind.BLOB;
                    default -> Kind.valueOf(constant.kind().name());
                });
    }

    private Typed group(Expr.Group group, @Nullable CqlType wanted, String receiver) {
        List<Expr> items = group.items();
        if (group.shape() == Shape.TUPLE && items.size() == 1 && (wanted == null || wanted.kind() != Kind.TUPLE)) {
            return compile(items.get(0), wanted, receiver);
        }
        boolean isVector = group.shape() == Shape.LIST && wanted != null && wanted.kind() == Kind.VECTOR;
        Kind kind = isVector ? Kind.VECTOR : Kind.valueOf(group.shape().name());
        Value[] values = new Value[items.size()];
        CqlType type = wanted != null ? wanted : inferType(group, kind, values);
        boolean emptyBraces = kind == Kind.SET && items.isEmpty() && type.kind() == Kind.MAP;
        require(
                type.kind() == kind || emptyBraces || (kind == Kind.TUPLE && type.kind() == Kind.UDT),
                "%s is not a value of the type %s, which %s has",
                group,
                type,
                receiver);
        require(!isVector || items.size() == type.dimension(), "a %s cannot have %s elements", type, items.size());
        require(
                !type.hasFields() || items.size() <= type.parts().size(),
                "%s has too many fields for the type %s",
                group,
                type);
        for (int i = 0; i < values.length; i++) {
            String part = kind == Kind.TUPLE
                    ? receiver + "[" + i + "]"
                    : (kind == Kind.MAP && i % 2 == 0 ? "key(" : "value(") + receiver + ")";
            values[i] = values[i] != null ? values[i] : term(items.get(i), type.itemType(i), part);
        }
        List<Value> parts = List.of(values);
        // A selected list shows the columns that are null.
        BiFunction<CqlType, List<byte @Nullable []>, byte[]> join =
                selecting && kind == Kind.LIST ? Items::join : Items::collect;
        return new Typed(type, scope -> join.apply(type, evaluate(parts, scope, "a part of " + receiver)));
    }

    /** Each part's type is that of its first item that has one by itself. It fills in the values of those items. */
    private CqlType inferType(Expr.Group group, Kind kind, Value[] values) {
        List<Expr> items = group.items();
        require(!items.isEmpty(), "the type of %s is not known here; say it in parentheses before it", group);

        List<CqlType> parts = new ArrayList<>();
        for (int part = 0; part < group.partCount(); part++) {
            int at = group.itemsOf(part)
                    .filter(i -> !Expr.lacksType(items.get(i)))
                    .findFirst()
                    .orElse(part);
            Typed typed = selector(items.get(at));
            parts.add(typed.type().frozen());
            values[at] = typed.value();
        }
        return CqlType.of(kind, parts);
    }

    private Typed fields(Expr.Fields given, CqlType type, String receiver) {
        if (selecting && type.kind() == Kind.MAP) {
            return group(given.asMap(), type, receiver);
        }
        require(type.kind() == Kind.UDT, "%s is not a value of the type %s, which %s has", given, type, receiver);
        List<Value> values = new ArrayList<>(Collections.nCopies(type.parts().size(), scope -> null));
        given.values().forEach((field, expr) -> {
            int index = type.fieldIndex(field);
            values.set(index, term(expr, type.parts().get(index), receiver + "." + field));
        });
        return new Typed(type, scope -> Items.join(type, evaluate(values, scope, "a field of " + receiver)));
    }

    /** An operand without a type of its own takes the wanted one if it can, and a marker that of the other operand, unless that is a time or a duration. */
    private Typed operation(Expr.Operation operation, @Nullable CqlType wanted, String receiver) {
        List<Expr> operands = operation.operands();
        Typed[] typed = new Typed[operands.size()];
        int first = operands.get(0) instanceof Expr.Marker ? typed.length - 1 : 0;
        typed[first] = operand(operands.get(first), wanted, receiver);
        if (typed.length == 1) {
            return Arithmetic.negate(typed[0]);
        }
        CqlType known = typed[first].type();
        boolean isTime = known.kind() == Kind.TIMESTAMP || known.kind() == Kind.DATE;
        Expr second = operands.get(1 - first);
        boolean shifted = first == 1 && known.kind() == Kind.DURATION;
        typed[1 - first] = operand(
                second,
                isTime ? CqlType.DURATION : second instanceof Expr.Marker && !shifted ? known : wanted,
                receiver);
        return Arithmetic.apply(operation.operator().charAt(0), typed[0], typed[1]);
    }

    private Typed operand(Expr expr, @Nullable CqlType wanted, String receiver) {
        boolean misfit = wanted != null
                && expr instanceof Expr.Constant constant
                && !constant.kind().fits(wanted);
        return compile(expr, misfit ? null : wanted, receiver);
    }
}
