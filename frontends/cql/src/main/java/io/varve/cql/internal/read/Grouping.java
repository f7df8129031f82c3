package io.varve.cql.internal.read;

import io.varve.cql.internal.expr.Aggregate;
import io.varve.cql.internal.expr.Aggregate.Accumulator;
import io.varve.cql.internal.expr.Scope;
import io.varve.cql.internal.expr.Value;
import io.varve.cql.internal.storage.CellFormat;
import io.varve.cql.internal.storage.Meter;
import io.varve.cql.internal.storage.RowStream;
import io.varve.cql.internal.storage.StoredRow;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes a line of each row or group of rows, up to a limit for each partition. */
final class Grouping implements Lines {

    private final RowStream rows;
    private final Projection projection;
    private final Scope scope;
    private final Meter meter;
    private final CellFormat format;
    private final GroupBy groupBy;
    private final long perPartitionLimit;

    private @Nullable StoredRow ahead;
    /** Of the group that was made last. */
    private @Nullable StoredRow last;

    private byte @Nullable [] key;
    private long inPartition;
    private boolean finished;

    Grouping(
            RowStream rows,
            Projection projection,
            Scope scope,
            Meter meter,
            CellFormat format,
            GroupBy groupBy,
            long perPartitionLimit,
            @Nullable Position after) {
        this.rows = rows;
        this.projection = projection;
        this.scope = scope;
        this.meter = meter;
        this.format = format;
        this.groupBy = groupBy;
        this.perPartitionLimit = perPartitionLimit;
        if (after != null) {
            key = after.key();
            inPartition = after.inPartition();
        }
    }

    @Override
    public @Nullable Line next() {
        StoredRow first = finished ? null : nextWithinLimit();
        if (first == null && (finished || !groupBy.makesOneGroup())) {
            return null;
        }
        finished = groupBy.makesOneGroup();
        last = first;
        if (groupBy.makesGroups()) {
            scope.aggregates(aggregate(first));
        }
        scope.row(first);
        return new Line(projection.apply(scope, meter), first, last, ++inPartition);
    }

    @Override
    public void close() {
        rows.close();
    }

    private @Nullable StoredRow nextWithinLimit() {
        StoredRow row = ahead != null ? ahead : rows.next();
        ahead = null;
        while (row != null
                && inPartition >= perPartitionLimit
                && row.partition().hasKey(key)) {
            rows.skipPartition();
            row = rows.next();
        }
        if (row != null && !row.partition().hasKey(key)) {
            key = row.partition().key();
            inPartition = 0;
        }
        return row;
    }

    private byte[][] aggregate(@Nullable StoredRow first) {
        List<Aggregate> aggregates = projection.aggregates();
        List<Accumulator> accumulators =
                aggregates.stream().map(each -> each.starter().get()).toList();
        Predicate<StoredRow> belongs = first == null || groupBy.makesOneGroup() ? row -> true : groupOf(first);
        StoredRow row = first;
        while (row != null && (row == first || belongs.test(row))) {
            last = row;
            scope.row(row);
            for (int i = 0; i < aggregates.size(); i++) {
                byte[] value = aggregates.get(i).argument().get(scope);
                if (value != null) {
                    accumulators.get(i).add(value);
                }
            }
            row = rows.next();
        }
        ahead = row;
        return accumulators.stream().map(Accumulator::result).toArray(byte[][]::new);
    }

    private Predicate<StoredRow> groupOf(StoredRow first) {
        Value function = groupBy.function();
        byte[] shared = format.exactPrefix(first.clustering(), groupBy.size() - (function == null ? 0 : 1));
        byte[] result = evaluate(function, first);
        return row ->
                row.partition().hasKey(key) && row.isUnder(shared) && Arrays.equals(evaluate(function, row), result);
    }

    private byte @Nullable [] evaluate(@Nullable Value function, StoredRow row) {
        scope.row(row);
        return function == null ? null : function.get(scope);
    }
}
