package io.varve;

import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.entry.KeyRange;
import io.varve.error.InvalidInputException;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Bounds on column names or row keys. Immutable. The lower bound is always the one that comes first in the type's own
 * order; direction and limit belong to the {@link Query}. A tuple that stops early stands for all that start with it. A
 * slice that ends before it starts is refused when it is used.
 *
 * @param <T> the class of the names or keys
 */
public final class Slice<T> {
    private final @Nullable T low;
    private final boolean lowIncluded;
    private final @Nullable T high;
    private final boolean highIncluded;

    private Slice(@Nullable T low, boolean lowIncluded, @Nullable T high, boolean highIncluded) {
        this.low = low;
        this.lowIncluded = lowIncluded;
        this.high = high;
        this.highIncluded = highIncluded;
    }

    /** No bounds. */
    public static <T> Slice<T> all() {
        return new Slice<>(null, true, null, true);
    }

    /** One name, or all the tuples that start with this one. */
    public static <T> Slice<T> of(T only) {
        return between(only, only);
    }

    /** Both ends are included. */
    public static <T> Slice<T> between(T first, T last) {
        return from(first).andUpTo(last);
    }

    /** This one and all after it. */
    public static <T> Slice<T> from(T first) {
        return new Slice<>(bound(first), true, null, true);
    }

    /** All after this one. */
    public static <T> Slice<T> after(T excluded) {
        return new Slice<>(bound(excluded), false, null, true);
    }

    /** This one and all before it. */
    public static <T> Slice<T> upTo(T last) {
        return Slice.<T>all().andUpTo(last);
    }

    /** All before this one. */
    public static <T> Slice<T> before(T excluded) {
        return Slice.<T>all().andBefore(excluded);
    }

    /** This slice's lower bound, with an included upper one. */
    public Slice<T> andUpTo(T last) {
        return new Slice<>(low, lowIncluded, bound(last), true);
    }

    /** This slice's lower bound, with an excluded upper one. */
    public Slice<T> andBefore(T excluded) {
        return new Slice<>(low, lowIncluded, bound(excluded), false);
    }

    @Override
    public String toString() {
        return (low == null ? "(start" : (lowIncluded ? "[" : "(") + Tuple.show(low)) + ", "
                + (high == null ? "end)" : Tuple.show(high) + (highIncluded ? "]" : ")"));
    }

    /** The keys within {@code whole} that it selects, given the prefix of keys that each bound stands for. */
    KeyRange toRange(KeyRange whole, Function<T, byte[]> prefixOf) {
        if (low == null && high == null) {
            return whole;
        }
        byte[] first = low == null ? whole.from() : prefixOf.apply(low);
        byte[] to = whole.to();
        if (high != null) {
            byte[] last = prefixOf.apply(high);
            byte[] pastLast = Bytes.successor(last, last.length);
            if (pastLast != null && Arrays.compareUnsigned(first, pastLast) >= 0) {
                throw new InvalidInputException(
                        "the slice " + this + " ends before it starts; give its bounds in the family's order");
            }
            to = highIncluded ? pastLast : last;
        }
        byte[] from = lowIncluded ? first : Bytes.successor(first, first.length);
        return from == null ? KeyRange.of(first, first) : KeyRange.of(from, to);
    }

    @SuppressWarnings("unchecked")
    private static <T> T bound(T value) {
        return Check.notNull(value, "a bound of the slice") instanceof byte[] bytes ? (T) bytes.clone() : value;
    }
}
