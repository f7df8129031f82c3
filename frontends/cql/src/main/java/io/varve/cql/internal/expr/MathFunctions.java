package io.varve.cql.internal.expr;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Numbers;
import io.varve.cql.internal.type.Validation;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The functions of one number. As in Cassandra, each gives its argument's type, so the log of the int 100 is 4. */
final class MathFunctions {
    static final Map<String, List<Overload>> ALL = Map.of(
            "abs", overloads(Math::abs, BigDecimal::abs, true),
            "round", overloads(MathFunctions::round, Decimals::round, true),
            "exp", overloads(Math::exp, Logarithms::exp, false),
            "log", overloads(Math::log, Logarithms::log, false),
            "log10", overloads(Math::log10, Logarithms::log10, false));

    private MathFunctions() {}

    /** @param keepsIntegers whether an integer must not pass through a double, which would cut its digits */
    private static List<Overload> overloads(
            DoubleUnaryOperator ofDouble, UnaryOperator<BigDecimal> ofDecimal, boolean keepsIntegers) {
        return Stream.of(Kind.values())
                .map(CqlType::of)
                .filter(CqlType::isNumber)
                .map(type -> Overload.of(type, type, value -> {
                    Number number = Numbers.read(type, value);
                    Number result = type.width() == 0 || (keepsIntegers && type.isInteger())
                            ? ofDecimal.apply(Numbers.toDecimal(number))
                            : (Number) ofDouble.applyAsDouble(number.doubleValue());
                    return Validation.check(type, Numbers.narrow(result, type));
                }))
                .toList();
    }

    /** Math.round alone would cut what a long cannot hold, and make zero of NaN. */
    private static double round(double number) {
        return Math.abs(number) < Long.MAX_VALUE ? (double) Math.round(number) : number;
    }
}
