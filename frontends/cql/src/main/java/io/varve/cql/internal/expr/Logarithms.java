package io.varve.cql.internal.expr;

import static io.varve.cql.internal.Refusals.require;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Logarithms and powers of e, of decimals. Results have the digits of their argument, but at least 32. */
final class Logarithms {
    private static final int MIN_DIGITS = 32;
    /** More would take seconds. */
    private static final int MAX_DIGITS = 1000;
    /** Beyond those of the result, for what the steps round away. */
    private static final int GUARD_DIGITS = 30;
    /** e to a higher power has an exponent that no decimal can hold. */
    private static final BigDecimal MAX_POWER = BigDecimal.valueOf(Integer.MAX_VALUE);

    private static final BigDecimal TWO = BigDecimal.valueOf(2);

    private Logarithms() {}

    /** Sums the series for x / 2^n, which is small, and squares that n times. */
    static BigDecimal exp(BigDecimal x) {
        require(x.abs().compareTo(MAX_POWER) <= 0, "e to the power of %s is outside the range of a decimal", x);
        if (x.signum() == 0) {
            return BigDecimal.ONE;
        }
        MathContext work = digits(x, GUARD_DIGITS);
        int halvings = Integer.SIZE - Integer.numberOfLeadingZeros((int) Math.abs(x.doubleValue())) + 8;
        BigDecimal small = x.divide(TWO.pow(halvings), work);
        BigDecimal sum = BigDecimal.ONE;
        BigDecimal term = small;
        for (int n = 2; counts(term, sum, work); n++) {
            sum = sum.add(term, work);
            term = term.multiply(small, work).divide(BigDecimal.valueOf(n), work);
        }
        for (int i = 0; i < halvings; i++) {
            sum = sum.multiply(sum, work);
        }
        return padded(sum, x);
    }

    static BigDecimal log(BigDecimal x) {
        return padded(log(x, digits(x, GUARD_DIGITS)), x);
    }

    static BigDecimal log10(BigDecimal x) {
        MathContext work = digits(x, GUARD_DIGITS);
        return padded(log(x, work).divide(series(BigDecimal.TEN, work), work), x);
    }

    /** Takes out the powers of ten, so that the series has a number near 1. */
    private static BigDecimal log(BigDecimal x, MathContext work) {
        require(x.signum() > 0, "%s is not above zero, and so has no logarithm", x);
        int tens = Math.toIntExact((long) x.precision() - x.scale() - 1);
        tens += x.scaleByPowerOfTen(-tens).doubleValue() > 3 ? 1 : 0;
        BigDecimal rest = series(x.scaleByPowerOfTen(-tens), work);
        return tens == 0 ? rest : rest.add(series(BigDecimal.TEN, work).multiply(BigDecimal.valueOf(tens)), work);
    }

    /** log x = 2 (z + z^3 / 3 + z^5 / 5 + ...), where z = (x - 1) / (x + 1). */
    private static BigDecimal series(BigDecimal x, MathContext work) {
        BigDecimal power = x.subtract(BigDecimal.ONE).divide(x.add(BigDecimal.ONE), work);
        BigDecimal square = power.multiply(power, work);
        BigDecimal sum = BigDecimal.ZERO;
        for (int n = 1; counts(power, sum, work); n += 2) {
            sum = sum.add(power.divide(BigDecimal.valueOf(n), work), work);
            power = power.multiply(square, work);
        }
        return sum.multiply(TWO);
    }

    private static boolean counts(BigDecimal term, BigDecimal sum, MathContext work) {
        return term.abs().compareTo(sum.abs().scaleByPowerOfTen(-work.getPrecision())) > 0;
    }

    private static BigDecimal padded(BigDecimal result, BigDecimal argument) {
        MathContext digits = digits(argument, 0);
        BigDecimal rounded = result.round(digits);
        return result.signum() == 0
                ? BigDecimal.ZERO
                : rounded.setScale(
                        Math.addExact(rounded.scale(), digits.getPrecision() - rounded.precision()),
                        RoundingMode.UNNECESSARY);
    }

    private static MathContext digits(BigDecimal argument, int more) {
        require(
                argument.precision() <= MAX_DIGITS,
                "exp and log take at most %s digits, not %s",
                MAX_DIGITS,
                argument.precision());
        return new MathContext(Math.max(MIN_DIGITS, argument.precision()) + more, RoundingMode.HALF_EVEN);
    }
}
