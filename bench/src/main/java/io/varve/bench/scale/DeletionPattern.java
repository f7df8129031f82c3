package io.varve.bench.scale;

import io.varve.Slice;
import io.varve.bench.data.Shuffle;
import java.util.Locale;

/** Ways to delete half of a row in a given number of ranges. The columns are a multiple of four times the ranges. */
enum DeletionPattern {
    /** In scattered order. */
    DISJOINT,
    /** Each covers all before it. */
    NESTED_OUTWARD,
    /** Each lies inside all before it, so none makes another redundant. */
    NESTED_INWARD,
    /** Each starts at the head of the row and reaches a little further. */
    QUEUE;

    Slice<Long> range(long index, long ranges, long columns) {
        long step = columns / ranges / 4;
        return switch (this) {
            case DISJOINT -> {
                long first = new Shuffle(ranges, 1).at(index) * 4 * step;
                yield Slice.from(first).andBefore(first + 2 * step);
            }
            case NESTED_OUTWARD -> around(columns / 2, (index + 1) * step);
            case NESTED_INWARD -> around(columns / 2, (ranges - index) * step);
            case QUEUE -> Slice.before((index + 1) * 2 * step);
        };
    }

    /** Whether a column is left after all the ranges. */
    boolean spares(long column, long ranges, long columns) {
        long stretch = columns / ranges;
        return switch (this) {
            case DISJOINT -> column % stretch >= stretch / 2;
            case NESTED_OUTWARD, NESTED_INWARD -> column < columns / 4 || column >= columns / 4 * 3;
            case QUEUE -> column >= columns / 2;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static Slice<Long> around(long middle, long reach) {
        return Slice.from(middle - reach).andBefore(middle + reach);
    }
}
