package io.varve.cql.internal.expr;

import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.internal.Limits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Arithmetic on decimals that is exact or refused. Only a division rounds, and once.
 *
 * <p>An exponent takes four bytes however large it is, so 1e999999999 is small to store, but adding 1 to it gives a
 * billion digits. Each operation therefore counts the digits from the exponents before it computes any.
 */
final class Decimals {
    /** More than any stored number has, since a byte holds under three. */
    private static final int MAX_DIGITS = 3 * Limits.NUMBER_SIZE;

    private static final int MIN_QUOTIENT_SCALE = 32;
    /** Those of the largest count. */
    private static final int COUNT_DIGITS = 19;

    private Decimals() {}

    static BigDecimal sum(BigDecimal x, BigDecimal y) {
        if (alignedDigits(x, y) > MAX_DIGITS && (x.signum() == 0 || y.signum() == 0)) {
            return x.signum() == 0 ? y : x;
        }
        requireAlignable(x, y);
        return x.add(y);
    }

    static BigDecimal remainder(BigDecimal x, BigDecimal y) {
        if (x.abs().compareTo(y.abs()) < 0) {
            return x;
        }
        requireAlignable(x, y);
        return x.remainder(y);
    }

    /** With Cassandra's number of digits. */
    static BigDecimal quotient(BigDecimal x, BigDecimal y) {
        long wholeDigits = wholeDigits(x) - wholeDigits(y);
        long scale = Math.max(
                Math.max(MIN_QUOTIENT_SCALE, MIN_QUOTIENT_SCALE - wholeDigits), Math.max(x.scale(), y.scale()));
        require(
                Math.abs(wholeDigits) + scale + Math.abs((long) y.scale()) <= Limits.NUMBER_SIZE,
                "the quotient would have more than %s digits",
                Limits.NUMBER_SIZE);
        return x.divide(y, (int) scale, RoundingMode.HALF_UP).stripTrailingZeros();
    }

    /** Keeps the sum's decimal places, and adds those that it needs up to at least 34 digits in all. */
    static BigDecimal mean(BigDecimal sum, long count) {
        int digits = Math.max(MathContext.DECIMAL128.getPrecision(), sum.precision() + COUNT_DIGITS);
        return sum.divide(BigDecimal.valueOf(count), new MathContext(digits, RoundingMode.HALF_EVEN));
    }

    /** To a whole number, with halves away from zero. */
    static BigDecimal round(BigDecimal x) {
        require(wholeDigits(x) <= MAX_DIGITS || x.signum() == 0, "%s has more than %s digits", x, MAX_DIGITS);
        return wholeDigits(x) < 0 ? BigDecimal.ZERO : x.setScale(0, RoundingMode.HALF_UP);
    }

    private static void requireAlignable(BigDecimal x, BigDecimal y) {
        long digits = alignedDigits(x, y);
        require(
                digits <= MAX_DIGITS,
                "the exact result needs %s digits, and a number has at most %s bytes",
                digits,
                Limits.NUMBER_SIZE);
    }

    /** From the highest digit of either to the lowest. */
    private static long alignedDigits(BigDecimal x, BigDecimal y) {
        return Math.max(wholeDigits(x), wholeDigits(y)) + Math.max(x.scale(), y.scale());
    }

    private static long wholeDigits(BigDecimal x) {
        return (long) x.precision() - x.scale();
    }
}
