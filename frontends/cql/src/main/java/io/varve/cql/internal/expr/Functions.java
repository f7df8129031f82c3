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
import io.varve.cql.internal.type.TimeUuids;
import io.varve.cql.internal.type.Times;
import io.varve.cql.internal.type.Validation;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that take values and give one. Each gives null for a null. */
final class Functions {
    private record Overload(CqlType from, CqlType to, UnaryOperator<byte[]> body) {}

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

    private static final Map<String, List<Overload>> OF_TIMES = Map.of(
            "todate", ofTimes(CqlType.DATE, Times::dateAt, CqlType.TIMESTAMP, CqlType.TIMEUUID),
            "totimestamp", ofTimes(CqlType.TIMESTAMP, Bytes::of, CqlType.DATE, CqlType.TIMEUUID),
            "tounixtimestamp", ofTimes(CqlType.BIGINT, Bytes::of, CqlType.TIMESTAMP, CqlType.DATE, CqlType.TIMEUUID),
            "mintimeuuid", ofTimes(CqlType.TIMEUUID, TimeUuids::lowestIn, CqlType.TIMESTAMP),
            "maxtimeuuid", ofTimes(CqlType.TIMEUUID, TimeUuids::highestIn, CqlType.TIMESTAMP));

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
        return overloaded(call, OF_TIMES.containsKey(name) ? OF_TIMES.get(name) : List.of(blobConversion(call)));
    }

    private Typed overloaded(Expr.Call call, List<Overload> overloads) {
        Expr expr = onlyArgument(call);
        String receiver = argumentName(call, 0);
        Typed argument = compiler.compile(
                expr, Compiler.takesWantedType(expr) ? literalType(call, expr, overloads) : null, receiver);
        Overload chosen = overloads.stream()
                .filter(each -> each.from.equals(argument.type()))
                .findFirst()
                .or(() -> overloads.stream()
                        .filter(each -> each.from.accepts(argument.type()))
                        .findFirst())
                .orElseThrow(() -> invalid("%s does not take a %s", call.function(), argument.type()));
        boolean ofTimes = OF_TIMES.containsValue(overloads);
        return new Typed(chosen.to, scope -> {
            byte[] value = argument.value().getUnlessUnset(scope, receiver);
            return value == null || (ofTimes && value.length == 0) ? null : chosen.body.apply(value);
        });
    }

    private static CqlType literalType(Expr.Call call, Expr expr, List<Overload> overloads) {
        List<CqlType> fitting = overloads.stream()
                .map(Overload::from)
                .filter(type -> overloads.size() == 1
                        || !(expr instanceof Expr.Constant constant)
                        || constant.kind().fits(type))
                .toList();
        require(
                fitting.size() == 1,
                "the type of the argument in %s is not clear; say it in parentheses, as in (%s)%s",
                call,
                overloads.get(0).from,
                expr);
        return fitting.get(0);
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
                    "there is no function %s; Varve has those of times, UUIDs, blobs, tokens and JSON, and no user-defined ones",
                    call.function());
        }
        return name.group(1) == null
                ? new Overload(type, CqlType.BLOB, value -> value)
                : new Overload(CqlType.BLOB, type, value -> Validation.check(type, value));
    }

    private static List<Overload> ofTimes(CqlType to, LongFunction<byte[]> ofMillis, CqlType... from) {
        return Stream.of(from)
                .map(type -> new Overload(type, to, value -> ofMillis.apply(Times.epochMillis(type, value))))
                .toList();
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
