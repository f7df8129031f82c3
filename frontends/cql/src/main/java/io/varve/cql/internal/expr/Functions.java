package io.varve.cql.internal.expr;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.DataType.Kind;
import io.varve.cql.FunctionFailureException;
import io.varve.cql.InvalidQueryException;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.storage.Partition;
import io.varve.cql.internal.syntax.Expr;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.JavaValues;
import io.varve.cql.internal.type.JsonReader;
import io.varve.cql.internal.type.JsonWriter;
import io.varve.cql.internal.type.Numbers;
import io.varve.cql.internal.type.Similarity;
import io.varve.cql.internal.type.TimeUuids;
import io.varve.cql.internal.type.Times;
import io.varve.cql.internal.type.Validation;
import io.varve.cql.internal.type.Vectors;
import java.time.DateTimeException;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that take values and give one. Each gives null for a null. */
final class Functions {

    private static final Pattern BLOB_CONVERSION = Pattern.compile("blob_?as_?([a-z]+)|([a-z]+?)_?as_?blob");

    /** By their names without underscores, since each has two spellings: toDate and to_date. */
    private static final Map<String, Typed> WITHOUT_ARGUMENTS = Map.of(
            "now", new Typed(CqlType.TIMEUUID, scope -> TimeUuids.unique(scope.uniqueMicros())),
            "currenttimeuuid", new Typed(CqlType.TIMEUUID, scope -> TimeUuids.unique(scope.uniqueMicros())),
            "uuid",
                    new Typed(
                            CqlType.of(Kind.UUID), scope -> JavaValues.write(CqlType.of(Kind.UUID), UUID.randomUUID())),
            "currenttimestamp",
                    new Typed(CqlType.TIMESTAMP, scope -> Bytes.of(scope.now().toEpochMilli())),
            "currentdate",
                    new Typed(CqlType.DATE, scope -> Times.dateAt(scope.now().toEpochMilli())),
            "currenttime",
                    new Typed(
                            CqlType.TIME,
                            scope -> Bytes.of(LocalTime.ofInstant(scope.now(), ZoneOffset.UTC)
                                    .toNanoOfDay())));

    private static final Map<String, Similarity> SIMILARITIES = Stream.of(Similarity.values())
            .collect(Collectors.toUnmodifiableMap(
                    each -> "similarity_" + each.name().toLowerCase(Locale.ROOT), each -> each));

    private final Compiler compiler;
    private final Table table;
    private final ToLongFunction<byte[]> tokens;
    private boolean varies;

    Functions(Compiler compiler, Table table, ToLongFunction<byte[]> tokens) {
        this.compiler = compiler;
        this.table = table;
        this.tokens = tokens;
    }

    /** Whether any call so far was of the time or a random value. */
    boolean varies() {
        return varies;
    }

    Typed call(Expr.Call call, @Nullable CqlType wanted) {
        String name = call.function().replace("_", "");
        Typed varying = WITHOUT_ARGUMENTS.get(name);
        if (varying != null) {
            requireArguments(call, 0);
            varies = true;
            return varying;
        } else if (name.equals("token")) {
            return token(call);
        } else if (name.equals("tojson")) {
            Typed argument = compiler.selector(onlyArgument(call));
            return new Typed(
                    CqlType.TEXT,
                    scope -> Compiler.bounded(Bytes.of(
                            JsonWriter.write(argument.type(), argument.value().getUnlessUnset(scope, call)))));
        } else if (name.equals("fromjson")) {
            if (wanted == null) {
                throw invalid("%s can only give a value to a column, which tells it the type", call.function());
            }
            Value text = compiler.term(onlyArgument(call), CqlType.TEXT, argumentName(call, 0));
            return new Typed(wanted, scope -> {
                byte[] json = text.getUnlessUnset(scope, call);
                try {
                    return json == null ? null : JsonReader.read(wanted, Bytes.toText(json));
                } catch (InvalidQueryException e) {
                    throw new FunctionFailureException(String.valueOf(e.getMessage()), "fromjson", List.of("text"));
                }
            });
        }
        List<Overload> overloads = TimeFunctions.ALL.getOrDefault(name, MathFunctions.ALL.get(call.function()));
        if (overloads != null) {
            return overloaded(call, overloads, wanted);
        } else if (CollectionFunctions.NAMES.contains(call.function())) {
            Typed argument = compiler.selector(onlyArgument(call));
            return apply(
                    call, CollectionFunctions.of(call.function(), argument.type()), List.of(argument.value()), false);
        }
        Similarity similarity = SIMILARITIES.get(call.function());
        if (similarity != null) {
            return similarity(call, similarity);
        }
        Overload conversion = blobConversion(call);
        return apply(
                call,
                conversion,
                List.of(compiler.term(onlyArgument(call), conversion.from().get(0), argumentName(call, 0))),
                false);
    }

    /** The arguments that have types of their own narrow the choice. The others then take the chosen one's types. */
    private Typed overloaded(Expr.Call call, List<Overload> overloads, @Nullable CqlType wanted) {
        List<Expr> arguments = call.arguments();
        List<Overload> left = overloads.stream()
                .filter(each -> each.from().size() == arguments.size())
                .toList();
        require(!left.isEmpty(), "%s does not take %s arguments", call.function(), arguments.size());
        Value[] values = new Value[arguments.size()];
        for (int i = 0; i < values.length; i++) {
            int at = i;
            if (arguments.get(i) instanceof Expr.Constant constant) {
                left = left.stream()
                        .filter(each -> constant.kind().fits(each.from().get(at)))
                        .toList();
                require(!left.isEmpty(), "%s does not take %s", call.function(), constant);
            } else if (!Compiler.takesWantedType(arguments.get(i))) {
                Typed typed = compiler.compile(
                        arguments.get(i), left.size() == 1 ? left.get(0).from().get(i) : null, argumentName(call, i));
                values[i] = typed.value();
                left = left.stream()
                        .filter(each -> each.from().get(at).accepts(typed.type()))
                        .toList();
                require(!left.isEmpty(), "%s does not take a %s", call.function(), typed.type());
                left = preferring(left, each -> each.from().get(at).equals(typed.type()));
            }
        }
        left = preferring(left, each -> each.to().equals(wanted));
        if (arguments.get(0) instanceof Expr.Constant constant) {
            left = preferring(left, each -> each.from().get(0).equals(Compiler.naturalType(constant)));
        }
        Overload chosen = left.get(0);
        require(
                left.size() == 1 || values[0] != null,
                "the type of the argument in %s is not clear; say it in parentheses, as in (%s)%s",
                call,
                chosen.from().get(0),
                arguments.get(0));
        Arrays.setAll(
                values,
                i -> values[i] != null
                        ? values[i]
                        : compiler.term(arguments.get(i), chosen.from().get(i), argumentName(call, i)));
        return apply(call, chosen, List.of(values), true);
    }

    private static List<Overload> preferring(List<Overload> overloads, Predicate<Overload> test) {
        return overloads.stream().anyMatch(test)
                ? overloads.stream().filter(test).toList()
                : overloads;
    }

    /** An argument that is a literal or a marker takes the other's type. */
    private Typed similarity(Expr.Call call, Similarity similarity) {
        requireArguments(call, 2);
        List<Expr> arguments = call.arguments();
        int first = Compiler.takesWantedType(arguments.get(0))
                        || (arguments.get(0) instanceof Expr.Group && !Compiler.takesWantedType(arguments.get(1)))
                ? 1
                : 0;
        CqlType literal =
                arguments.get(first) instanceof Expr.Group list && !list.items().isEmpty()
                        ? CqlType.vector(CqlType.FLOAT, list.items().size())
                        : null;
        Typed known = compiler.compile(arguments.get(first), literal, argumentName(call, first));
        CqlType type = known.type();
        require(type.isVectorOfFloats(), "%s takes vectors of floats, not a %s", call.function(), type);
        var overload = new Overload(List.of(type, type), CqlType.FLOAT, vectors -> {
            float[] a = Vectors.read(vectors.get(0), new float[type.dimension()]);
            float[] b = Vectors.read(vectors.get(1), new float[type.dimension()]);
            similarity.requireDefinedFor(a);
            similarity.requireDefinedFor(b);
            return Numbers.narrow(similarity.between(a, b), CqlType.FLOAT);
        });
        return apply(
                call,
                overload,
                List.of(known.value(), compiler.term(arguments.get(1 - first), type, argumentName(call, 1 - first))),
                false);
    }

    private static Typed apply(Expr.Call call, Overload overload, List<Value> values, boolean emptyIsNull) {
        return new Typed(overload.to(), scope -> {
            List<byte[]> arguments = new ArrayList<>(values.size());
            for (Value value : values) {
                byte[] argument = value.getUnlessUnset(scope, call);
                if (argument != null && !(emptyIsNull && argument.length == 0)) {
                    arguments.add(argument);
                }
            }
            try {
                return arguments.size() < values.size() ? null : overload.body().apply(arguments);
            } catch (ArithmeticException | DateTimeException e) {
                throw invalid("%s has no result: %s", call, e.getMessage());
            }
        });
    }

    private Typed token(Expr.Call call) {
        List<Column> key = table.partitionKey();
        requireArguments(call, key.size());
        List<Value> parts = key.stream()
                .map(column -> compiler.term(
                        call.arguments().get(column.position()), column.type(), argumentName(call, column.position())))
                .toList();
        return new Typed(CqlType.BIGINT, scope -> {
            List<byte @Nullable []> values = Compiler.evaluate(parts, scope, call);
            return values.contains(null)
                    ? null
                    : Bytes.of(tokens.applyAsLong(Partition.keyOf(values.toArray(byte[][]::new))));
        });
    }

    private static Overload blobConversion(Expr.Call call) {
        Matcher name = BLOB_CONVERSION.matcher(call.function());
        CqlType type = name.matches()
                ? CqlType.NATIVES.get(Objects.requireNonNullElse(name.group(1), "" + name.group(2)))
                : null;
        if (type == null || type.kind() == Kind.BLOB) {
            throw invalid(
                    "there is no function %s; Varve has no user-defined ones, nor those that mask data",
                    call.function());
        }
        return name.group(1) == null
                ? Overload.of(type, CqlType.BLOB, value -> value)
                : Overload.of(CqlType.BLOB, type, value -> Validation.check(type, value));
    }

    private static String argumentName(Expr.Call call, int index) {
        return "arg" + index + "(system." + call.function() + ")";
    }

    private static Expr onlyArgument(Expr.Call call) {
        requireArguments(call, 1);
        return call.arguments().get(0);
    }

    private static void requireArguments(Expr.Call call, int count) {
        require(
                call.arguments().size() == count,
                "%s takes %s arguments, not %s",
                call.function(),
                count,
                call.arguments().size());
    }
}
