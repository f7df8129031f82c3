package io.varve.model;

import io.varve.Slice;
import java.util.List;
import java.util.Random;

/** Bounds on the numbers of rows or units. A null bound is open. */
record Span(Integer low, boolean lowIncluded, Integer high, boolean highIncluded) {
    static final Span ALL = new Span(null, true, null, true);

    static Span only(int number) {
        return new Span(number, true, number, true);
    }

    static Span random(Random random, int count) {
        int a = random.nextInt(count);
        int b = random.nextInt(count);
        return new Span(
                random.nextInt(5) == 0 ? null : Math.min(a, b),
                random.nextInt(3) > 0,
                random.nextInt(5) == 0 ? null : Math.max(a, b),
                random.nextInt(3) > 0);
    }

    boolean contains(int number) {
        return (low == null || number > low || (lowIncluded && number == low))
                && (high == null || number < high || (highIncluded && number == high));
    }

    <T> Slice<T> slice(List<T> values) {
        Slice<T> slice = Slice.all();
        if (low != null) {
            slice = lowIncluded ? Slice.from(values.get(low)) : Slice.after(values.get(low));
        }
        if (high != null) {
            slice = highIncluded ? slice.andUpTo(values.get(high)) : slice.andBefore(values.get(high));
        }
        return slice;
    }

    @Override
    public String toString() {
        return (lowIncluded ? "[" : "(") + low + ", " + high + (highIncluded ? "]" : ")");
    }
}
