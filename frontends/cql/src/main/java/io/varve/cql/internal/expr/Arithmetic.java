package io.varve.cql.internal.expr;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;
import static java.util.Objects.requireNonNull;

import io.varve.cql.CqlDuration;
import io.varve.cql.DataType.Kind;
import io.varve.cql.FunctionFailureException;
import io.varve.cql.InvalidQueryException;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Durations;
import io.varve.cql.internal.type.Literals;
import io.varve.cql.internal.type.Numbers;
import io.varve.cql.internal.type.Times;
import io.varve.cql.internal.type.Validation;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Operators and CAST. Each gives null for a null or an empty number. */
final class Arithmetic {
    private static final List<Kind> WIDENING = List.of(
            Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT, Kind.VARINT, Kind.FLOAT, Kind.DOUBLE, Kind.DECIMAL);

    private Arithmetic() {}

    static Typed negate(Typed operand) {
        CqlType type = operand.type();
        require(type.isNumber(), "a %s cannot be negated", type);
        CqlType factor = type.kind() == Kind.DECIMAL ? type : CqlType.of(Kind.TINYINT);
        byte[] minusOne = Numbers.narrow(-1, factor);
        return apply('*', operand, new Typed(factor, scope -> minusOne));
    }

    static Typed apply(char operator, Typed left, Typed right) {
        CqlType a = left.type();
        CqlType b = right.type();
        if (a.isNumber() && b.isNumber()) {
            CqlType type = wider(a, b);
            return combine(
                    operator,
                    type,
                    left,
                    right,
                    (x, y) -> Numbers.narrow(calculate(operator, type, Numbers.read(a, x), Numbers.read(b, y)), type));
        } else if (operator == '+' && a.isText() && b.isText()) {
            return combine(
                    operator,
                    a.equals(b) ? a : CqlType.TEXT,
                    left,
                    right,
                    (x, y) -> Compiler.bounded(Bytes.concat(x, y)));
        }
        boolean shifts = (a.kind() == Kind.TIMESTAMP || a.kind() == Kind.DATE)
                && b.kind() == Kind.DURATION
                && (operator == '+' || operator == '-');
        // An unquoted 01/02/2024 ends up here.
        String advice = a.kind() == Kind.TIMESTAMP || a.kind() == Kind.DATE
                ? "; a date is written in single quotes, as in '2024-02-29'"
                : "";
        require(shifts, "there is no operation %s %s %s%s", a, operator, b, advice);
        return combine(
                operator,
                a,
                left,
                right,
                (time, duration) -> shift(a, time, Durations.read(duration), operator == '+' ? 1 : -1));
    }

    static Typed cast(Typed operand, CqlType to) {
        CqlType from = operand.type();
        boolean fromTime = from.kind() == Kind.TIMESTAMP || from.kind() == Kind.DATE || from.kind() == Kind.TIMEUUID;
        UnaryOperator<byte[]> convert;
        if (from.equals(to)) {
            return operand;
        } else if (from.isNumber() && to.isNumber() && to.kind() != Kind.COUNTER) {
            convert = value -> Numbers.narrow(Numbers.read(from, value), to);
        } else if (to.isText()
                && from.parts().isEmpty()
                && !Set.of(Kind.BLOB, Kind.TEXT, Kind.DURATION).contains(from.kind())) {
            convert = value -> Bytes.of(Literals.text(from, value));
        } else if (from.kind() == Kind.TIMESTAMP && to.kind() == Kind.BIGINT) {
            convert = value -> value;
        } else if (fromTime && (to.kind() == Kind.TIMESTAMP || to.kind() == Kind.DATE)) {
            convert = value -> ofMillis(to, Times.epochMillis(from, value));
        } else {
            throw invalid("a %s cannot be cast to %s", from, to);
        }
        return new Typed(to, scope -> {
            byte[] value = operand.value().getUnlessUnset(scope, "what is cast");
            return isMissing(from, value) ? null : convert.apply(requireNonNull(value));
        });
    }

    private static Typed combine(
            char operator, CqlType type, Typed left, Typed right, BinaryOperator<byte[]> operation) {
        return new Typed(type, scope -> {
            byte[] x = left.value().getUnlessUnset(scope, "an operand");
            byte[] y = right.value().getUnlessUnset(scope, "an operand");
            try {
                return isMissing(left.type(), x) || isMissing(right.type(), y)
                        ? null
                        : Validation.check(type, operation.apply(x, y));
            } catch (ArithmeticException | DateTimeException e) {
                throw failure(operator, left, right, "the arithmetic has no result: " + e.getMessage());
            } catch (InvalidQueryException e) {
                throw failure(operator, left, right, String.valueOf(e.getMessage()));
            }
        });
    }

    private static FunctionFailureException failure(char operator, Typed left, Typed right, String message) {
        String function = switch (operator) {
            case '+' -> "_add";
            case '-' -> "_substract"; // As Cassandra spells it.
            case '*' -> "_multiply";
            case '/' -> "_divide";
            default -> "_modulo";
        };
        return new FunctionFailureException(
                message, function, List.of(left.type().toString(), right.type().toString()));
    }

    /** The narrowest type that holds both, or comes nearest to that. */
    private static CqlType wider(CqlType a, CqlType b) {
        List<Kind> kinds = Stream.of(a.kind(), b.kind())
                .map(kind -> kind == Kind.COUNTER ? Kind.BIGINT : kind)
                .sorted(Comparator.comparing(WIDENING::indexOf))
                .toList();
        if (kinds.get(0) == Kind.VARINT && kinds.get(1) != Kind.VARINT) {
            return CqlType.of(Kind.DECIMAL);
        }
        return CqlType.of(kinds.equals(List.of(Kind.BIGINT, Kind.FLOAT)) ? Kind.DOUBLE : kinds.get(1));
    }

    private static Number calculate(char operator, CqlType type, Number a, Number b) {
        if (type.kind() == Kind.FLOAT || type.kind() == Kind.DOUBLE) {
            double x = a.doubleValue();
            double y = b.doubleValue();
            return switch (operator) {
                case '+' -> x + y;
                case '-' -> x - y;
                case '*' -> x * y;
                case '/' -> x / y;
                default -> x % y;
            };
        }
        BigDecimal x = operand(a, type);
        BigDecimal y = operand(b, type);
        return switch (operator) {
            case '+' -> Decimals.sum(x, y);
            case '-' -> Decimals.sum(x, y.negate());
            case '*' -> x.multiply(y);
            case '/' -> type.isInteger() ? x.divide(y, RoundingMode.DOWN) : Decimals.quotient(x, y);
            default -> Decimals.remainder(x, y);
        };
    }

    /** Cassandra makes a decimal by way of a double, so 2 counts as 2.0. Varve does too, unless that loses a digit. */
    private static BigDecimal operand(Number number, CqlType result) {
        BigDecimal exact = Numbers.toDecimal(number);
        if (result.kind() != Kind.DECIMAL || number instanceof BigDecimal || number instanceof BigInteger) {
            return exact;
        }
        BigDecimal spelled = BigDecimal.valueOf(number.doubleValue());
        return number instanceof Float || spelled.compareTo(exact) == 0 ? spelled : exact;
    }

    private static byte[] shift(CqlType type, byte[] time, CqlDuration duration, long sign) {
        require(
                type.kind() == Kind.TIMESTAMP || duration.nanos() == 0,
                "a date can be moved only by whole days, unlike %s",
                duration);
        require(
                duration.nanos() % 1_000_000 == 0,
                "a timestamp can be moved only by whole milliseconds, unlike %s",
                duration);
        return ofMillis(
                type,
                Instant.ofEpochMilli(Times.epochMillis(type, time))
                        .atOffset(ZoneOffset.UTC)
                        .plusMonths(sign * duration.months())
                        .plusDays(sign * duration.days())
                        .plusNanos(sign * duration.nanos())
                        .toInstant()
                        .toEpochMilli());
    }

    private static byte[] ofMillis(CqlType type, long millis) {
        return type.kind() == Kind.DATE ? Times.dateAt(millis) : Bytes.of(millis);
    }

    private static boolean isMissing(CqlType type, byte @Nullable [] value) {
        return value == null || (value.length == 0 && !type.isText());
    }
}
