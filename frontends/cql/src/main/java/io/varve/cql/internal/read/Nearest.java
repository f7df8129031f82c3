package io.varve.cql.internal.read;

import static java.util.Objects.requireNonNull;

import io.varve.cql.internal.storage.Meter;
import io.varve.cql.internal.storage.Moment;
import io.varve.cql.internal.storage.Range;
import io.varve.cql.internal.storage.RowNames;
import io.varve.cql.internal.storage.RowStream;
import io.varve.cql.internal.storage.Slices;
import io.varve.cql.internal.storage.Storage;
import io.varve.cql.internal.storage.StoredRow;
import java.util.Arrays;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The lines of the rows that score highest, of all that a query matches. It keeps only the keys of the best so far, and
 * reads those rows again, so its memory follows the limit and not the table. Ties keep the stored order.
 */
final class Nearest implements Lines {
    private static final Comparator<Match> BEST_FIRST =
            Comparator.comparingDouble(Match::score).reversed().thenComparing(Match::name, Arrays::compareUnsigned);

    @SuppressWarnings("ArrayRecordComponent") // Matches are compared by their parts.
    private record Match(double score, byte[] name, byte[] key, byte[] prefix) {}

    private final Storage table;
    private final Moment at;
    private final Meter meter;
    private final Function<StoredRow, byte[][]> projection;
    private final NavigableSet<Match> best = new TreeSet<>(BEST_FIRST);

    Nearest(Storage table, Moment at, Meter meter, Function<StoredRow, byte[][]> projection) {
        this.table = table;
        this.at = at;
        this.meter = meter;
        this.projection = projection;
    }

    /** Keeps the best rows, of those that come after an earlier page's end. */
    void rank(RowStream rows, ToDoubleFunction<StoredRow> scorer, long limit, @Nullable Position after) {
        Match shown =
                after == null ? null : match(Double.longBitsToDouble(after.inPartition()), after.key(), after.prefix());
        for (StoredRow row = rows.next(); row != null; row = rows.next()) {
            double score = scorer.applyAsDouble(row);
            if (Double.isNaN(score) || (best.size() == limit && score <= best.last().score)) {
                continue;
            }
            Match match = match(score, row.partition().key(), row.prefix());
            if (shown == null || BEST_FIRST.compare(match, shown) > 0) {
                meter.hold(size(match));
                best.add(match);
            }
            if (best.size() > limit) {
                meter.release(size(requireNonNull(best.pollLast())));
            }
        }
    }

    @Override
    public @Nullable Line next() {
        for (Match match = best.pollFirst(); match != null; match = best.pollFirst()) {
            meter.release(size(match));
            try (RowStream rows = table.partition(match.key, Slices.ALL.within(Range.under(match.prefix)), at)) {
                for (StoredRow row = rows.next(); row != null; row = rows.next()) {
                    if (row.isUnder(match.prefix)) {
                        return new Line(projection.apply(row), row, row, Double.doubleToLongBits(match.score));
                    }
                }
            }
        }
        return null;
    }

    @Override
    public void close() {
        best.forEach(match -> meter.release(size(match)));
        best.clear();
    }

    private Match match(double score, byte[] key, byte[] prefix) {
        return new Match(score, RowNames.of(table, key, prefix), key, prefix);
    }

    private static long size(Match match) {
        return 2L * (Meter.OVERHEAD_BYTES + match.name.length);
    }
}
