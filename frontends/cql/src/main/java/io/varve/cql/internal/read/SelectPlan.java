package io.varve.cql.internal.read;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;
import static java.util.Objects.requireNonNull;

import io.varve.ColumnFamily;
import io.varve.Snapshot;
import io.varve.cql.Footprint;
import io.varve.cql.internal.Limits;
import io.varve.cql.internal.expr.Compiler;
import io.varve.cql.internal.expr.Scope;
import io.varve.cql.internal.expr.Spec;
import io.varve.cql.internal.expr.Value;
import io.varve.cql.internal.plan.Attempt;
import io.varve.cql.internal.plan.Call;
import io.varve.cql.internal.plan.Context;
import io.varve.cql.internal.plan.LaterPages;
import io.varve.cql.internal.plan.Outcome;
import io.varve.cql.internal.plan.Plan;
import io.varve.cql.internal.read.Lines.Line;
import io.varve.cql.internal.schema.BuildState;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Derived;
import io.varve.cql.internal.schema.Index;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.schema.View;
import io.varve.cql.internal.storage.CellFormat;
import io.varve.cql.internal.storage.ListedSource;
import io.varve.cql.internal.storage.Meter;
import io.varve.cql.internal.storage.Moment;
import io.varve.cql.internal.storage.Range;
import io.varve.cql.internal.storage.RowStream;
import io.varve.cql.internal.storage.Slices;
import io.varve.cql.internal.storage.Source;
import io.varve.cql.internal.storage.Storage;
import io.varve.cql.internal.storage.StoredRow;
import io.varve.cql.internal.storage.TokenRange;
import io.varve.cql.internal.syntax.Statement.Select;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.In;
import io.varve.cql.internal.where.Access;
import io.varve.cql.internal.where.Where;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT. Stored rows are filtered, grouped, merged if need be, and cut into pages.
 *
 * <p>All pages are read at one snapshot, which is all that a query holds between two of them. A read of one partition
 * that fits a page needs only one cursor, and is too short to pay for a snapshot. So a statement whose results have all
 * fitted goes without. The first time that one does not fit, it is read again with a snapshot, as are all later ones.
 */
public final class SelectPlan implements Plan {
    /** A page ends early when its values pass this size. */
    private static final int PAGE_BYTES = 4 << 20;

    private interface Sources {
        Source of(Scope scope, Call call, Meter meter);
    }

    /** How large the results of a statement have been. */
    private enum History {
        NOT_RUN,
        ONE_PAGE,
        MORE_PAGES
    }

    private final Context context;
    private final Select select;
    private final Table table;
    private final CellFormat format;
    private final Projection projection;
    private final Where where;
    private final Access access;
    private final Sources sources;
    private final boolean skipsCollections;
    private final @Nullable Storage storage;
    private final @Nullable VectorSearch search;
    private final List<? extends Derived> derived;
    /** Those that it reads. A paused query must not keep the files of any other table on the disk. */
    private final List<ColumnFamily<?, ?, ?>> families = new ArrayList<>(2);

    private final boolean reversed;
    private final int mergedColumns;
    private final GroupBy groupBy;
    private final boolean showsBareStatics;
    private final Value perPartitionLimit;
    private final Value limit;
    private final int fingerprint;
    /** Only a hint, so threads may race to set it. */
    private volatile History history = History.NOT_RUN;

    public SelectPlan(Context context, Select select, String text) {
        this.context = context;
        this.select = select;
        KeyspaceSchema keyspace = context.keyspaceOf(select.table());
        table = keyspace.table(select.table().name());
        View view = keyspace.views().get(table.name());
        require(
                view == null || view.built(),
                "the view %s is not complete. Wait for its CREATE or, if that was cut short, finish it with CREATE MATERIALIZED VIEW IF NOT EXISTS",
                table);
        Storage whole = table.form() == Table.Form.SYSTEM ? null : new Storage(keyspace, table);
        Compiler compiler =
                context.compiler(keyspace, table, whole != null ? whole : new ListedSource(table, List.of()));
        format = new CellFormat(table);
        projection = new Projection(select, compiler);
        where = Where.of(select.where(), compiler);
        require(compiler.aggregates().size() == projection.aggregates().size(), "WHERE cannot hold an aggregate");
        List<Index> indexes = keyspace.indexesOf(table);
        search = VectorSearch.of(select, where, indexes, compiler);
        access = new Access(
                table, where, indexes, index -> new BuildState(keyspace, index).isCurrent(), select.allowFiltering());
        derived = view != null ? List.of(view) : access.indexes();
        if (whole == null) {
            storage = null;
            skipsCollections = false;
            sources = (scope, call, meter) -> new ListedSource(
                    table,
                    new SystemRows(context.database(), call.address())
                            .of(table, where.namesPartitions() ? where.keys(scope) : null));
        } else {
            families.add(keyspace.family(table.name()));
            access.indexes().forEach(index -> families.add(keyspace.family(index.familyName())));
            Set<Column> used = new HashSet<>(compiler.selectedColumns());
            access.filters().forEach(filter -> used.addAll(filter.columns()));
            storage = whole.readingOnly(used);
            skipsCollections = storage.skipsCollections();
            BiFunction<Scope, Meter, Source> source = access.source(keyspace, storage);
            sources = (scope, call, meter) -> source.apply(scope, meter);
        }
        var clauses = new Clauses(select, table, where, projection);
        clauses.checkStatics();
        reversed = search == null && clauses.isReversed(access);
        groupBy = clauses.groupBy(compiler);
        mergedColumns = groupBy.makesOneGroup() ? 0 : clauses.mergedColumns();
        showsBareStatics = where.onClustering().isEmpty()
                && where.onOthers().stream().allMatch(each -> each.first().isStatic());
        perPartitionLimit = compiler.option(select.perPartitionLimit(), CqlType.INT, "[per_partition_limit]");
        limit = compiler.option(select.limit(), CqlType.INT, "[limit]");
        fingerprint = 31 * text.hashCode() + table.keyspace().hashCode();
    }

    /** The indexes or the view that it reads. */
    public List<? extends Derived> derived() {
        return derived;
    }

    @Override
    public List<Spec> columns() {
        return projection.columns();
    }

    @Override
    public List<Integer> keyMarkers() {
        return Context.keyMarkers(table, select.where());
    }

    @Override
    public Footprint footprint(Call call) {
        Scope scope = context.scope(call.values());
        Footprint.Kind kind = groupBy.makesGroups() ? Footprint.Kind.AGGREGATE : Footprint.Kind.QUERY;
        return new Footprint(
                search != null ? Footprint.Kind.VECTOR_SEARCH : kind,
                where.namesPartitions() ? where.keys(scope).size() : 0,
                count(limit, scope, "LIMIT"),
                List.of(context.keyspaceOf(select.table()).options().replication()));
    }

    @Override
    public boolean runsInTransactions() {
        return true;
    }

    @Override
    public Outcome run(Call call) {
        Outcome page = firstPage(call);
        if (!groupBy.makesGroups() || (where.namesPartitions() && !Where.hasIn(where.onPartitionKey()))) {
            return page;
        }
        return page.withWarnings(List.of("Aggregation query over several partitions; Cassandra warns of those"));
    }

    private Outcome firstPage(Call call) {
        Attempt attempt = call.attempt();
        if (attempt != null) {
            Table base = derived.isEmpty() ? table : derived.get(0).base();
            attempt.use(base);
            return attempt.keepPages(base, new Execution(call, true).nextPage());
        }
        History before = history;
        var execution = new Execution(call, before != History.ONE_PAGE);
        Outcome first = execution.nextPage();
        if (first.later() == null) {
            if (before == History.NOT_RUN) {
                history = History.ONE_PAGE;
            }
            return first;
        }
        history = History.MORE_PAGES;
        return execution.snapshot != null ? first : new Execution(call, true).nextPage();
    }

    private Position positionAfter(Line line, long remaining) {
        // A merge orders groups by their first rows. Otherwise the next page starts after a group's last.
        StoredRow row = requireNonNull(mergedColumns > 0 ? line.first() : line.last());
        int shared = select.distinct()
                ? 0
                : groupBy.makesGroups() ? groupBy.size() : table.clustering().size();
        // A merge finds its place by the ordered columns, and reads each group from its start.
        byte[] prefix = format.exactPrefix(row.clustering(), row.isStatic() ? 0 : Math.max(shared, mergedColumns));
        return new Position(row.partition().key(), prefix, remaining, line.inPartition());
    }

    private static long count(Value limit, Scope scope, String clause) {
        byte[] value = limit.get(scope);
        if (value == Value.UNSET) {
            return Long.MAX_VALUE;
        } else if (value == null || Bytes.toLong(value) <= 0) {
            throw invalid("%s must be above zero", clause);
        }
        return Bytes.toLong(value);
    }

    private static long size(byte[][] values) {
        long bytes = 0;
        for (byte[] value : values) {
            bytes += Integer.BYTES + (value == null ? 0 : value.length);
        }
        return bytes;
    }

    /** One run of the query, and what it holds open. */
    private final class Execution implements LaterPages {
        private final Scope scope;
        private final Meter meter;
        private final int pageSize;
        private final Source source;
        private final boolean expectsPages;
        private final Slices slices;
        private final Predicate<StoredRow> filter;
        private final long partitionLimit;
        /** Only one that it has taken itself. */
        private @Nullable Snapshot snapshot;

        private @Nullable Moment moment;
        private @Nullable Lines lines;
        private @Nullable Position after;
        /** Of the query's LIMIT. */
        private long remaining;
        /** What the last page takes on the heap. */
        private long pageHeapBytes;

        Execution(Call call, boolean expectsPages) {
            this.expectsPages = expectsPages;
            moment = call.attempt() == null ? null : call.attempt().moment();
            scope = context.scope(call.values());
            meter = Meter.of(call.watcher());
            meter.beforeReading();
            pageSize = call.pageSize();
            after = call.pagingState() == null ? null : Position.decode(call.pagingState(), fingerprint, table, format);
            remaining = Math.min(count(limit, scope, "LIMIT"), after == null ? Long.MAX_VALUE : after.remaining());
            source = sources.of(scope, call, meter);
            slices = where.onClustering().isEmpty() && !reversed
                    ? Slices.ALL
                    : new Slices(where.ranges(scope, format), reversed);
            filter = Where.filter(access.filters(), scope);
            partitionLimit = count(perPartitionLimit, scope, "PER PARTITION LIMIT");
        }

        @Override
        public Outcome nextPage() {
            boolean pauses = false;
            try {
                Outcome page = readPage(open());
                pauses = page.later() != null;
                return page;
            } finally {
                closeCursors();
                if (!pauses) {
                    close();
                }
            }
        }

        private Outcome readPage(Lines from) {
            meter.release(pageHeapBytes);
            pageHeapBytes = 0;
            List<byte[][]> rows = new ArrayList<>();
            long bytes = 0;
            for (Line line = remaining > 0 ? from.next() : null; line != null; line = from.next()) {
                rows.add(line.values());
                long size = size(line.values());
                bytes += size;
                long heapBytes = size + (long) Meter.OVERHEAD_BYTES * line.values().length;
                pageHeapBytes += heapBytes;
                meter.hold(heapBytes);
                if (--remaining == 0 || groupBy.makesOneGroup()) {
                    break;
                } else if (rows.size() == pageSize || bytes >= PAGE_BYTES) {
                    after = positionAfter(line, remaining);
                    return new Outcome(columns(), rows, after.encode(fingerprint), this, null, null);
                }
            }
            return Outcome.of(columns(), rows, null);
        }

        private Lines open() {
            TokenRange tokens = where.tokenRange(scope);
            List<byte[]> keys = where.namesPartitions() ? where.keys(scope) : null;
            Where.checkCombinations(
                    keys == null ? 1 : keys.size(), slices.ranges().size());
            if (keys != null && (tokens == null || !tokens.isAll())) {
                keys.removeIf(key -> tokens == null || !tokens.contains(source.token(key)));
            }
            boolean oneCursor = keys != null
                    && keys.size() <= 1
                    && mergedColumns == 0
                    && search == null
                    && !access.usesIndex()
                    && !skipsCollections
                    && !(reversed && table.hasStatics());
            if (moment == null && (expectsPages || !oneCursor)) {
                snapshot = scope.db().snapshot(families);
                moment = Moment.of(snapshot);
            }
            if (keys != null && mergedColumns > 0) {
                return merge(keys);
            }
            lines = search != null ? nearest(search, keys, tokens) : group(stored(keys, tokens, after), after);
            return lines;
        }

        private Lines nearest(VectorSearch wanted, @Nullable List<byte[]> keys, @Nullable TokenRange tokens) {
            require(
                    remaining <= Limits.NEIGHBOURS,
                    "the LIMIT of a search with ANN OF is at most %s",
                    Limits.NEIGHBOURS);
            var nearest = new Nearest(requireNonNull(storage).meteredBy(meter), requireNonNull(moment), meter, row -> {
                scope.row(row);
                return projection.apply(scope, meter);
            });
            try (var rows =
                    new MatchingRows(stored(keys, tokens, null), filter, showsBareStatics, select.distinct(), null)) {
                nearest.rank(rows, wanted.scorer(scope), Math.max(1, remaining), after);
            }
            return nearest;
        }

        @Override
        public void close() {
            if (snapshot != null) {
                snapshot.close();
            }
        }

        private void closeCursors() {
            if (lines != null) {
                lines.close();
                lines = null;
            }
            scope.row(null);
        }

        private RowStream stored(@Nullable List<byte[]> keys, @Nullable TokenRange tokens, @Nullable Position from) {
            if (keys != null) {
                return named(keys, from);
            } else if (tokens == null) {
                return RowStream.of(List.of());
            }
            return from == null
                    ? source.scan(tokens, null, slices, moment)
                    : source.scanAfter(tokens, from.key(), from.prefix(), slices, moment);
        }

        private RowStream named(List<byte[]> keys, @Nullable Position from) {
            if (keys.size() == 1 && from == null) {
                return source.partition(keys.get(0), slices, moment);
            }
            int start = resumedAt(keys);
            return RowStream.concat(IntStream.range(start, keys.size())
                    .<Supplier<RowStream>>mapToObj(i -> () -> source.partition(
                            keys.get(i), i == start && from != null ? slices.after(from.prefix()) : slices, moment))
                    .iterator());
        }

        /** To count a partition's lines against a limit, or to find a function's groups, it must read from the partition's start. */
        private Lines merge(List<byte[]> keys) {
            require(
                    keys.size() <= Limits.MERGED_PARTITIONS,
                    "ORDER BY merges at most %s partitions, not %s",
                    Limits.MERGED_PARTITIONS,
                    keys.size());
            var merge = new Merge(format, mergedColumns, reversed);
            lines = merge;
            int resumed = resumedAt(keys);
            Slices rest = after == null || partitionLimit != Long.MAX_VALUE || groupBy.function() != null
                    ? null
                    : from(after);
            for (int i = 0; i < keys.size(); i++) {
                byte[] key = keys.get(i);
                boolean seeks = rest != null && (!table.hasStatics() || hasRows(key));
                var rows = new MatchingRows(
                        source.partition(key, seeks ? requireNonNull(rest) : slices, moment),
                        filter,
                        showsBareStatics && !seeks,
                        false,
                        null);
                merge.add(
                        new Grouping(rows, projection, scope, meter, format, groupBy, partitionLimit, null),
                        after,
                        Integer.compare(i, resumed));
            }
            return merge;
        }

        /** The rows that tie with a position or follow it, in whole groups. */
        private Slices from(Position position) {
            int columns = groupBy.makesGroups() ? Math.min(groupBy.size(), mergedColumns) : mergedColumns;
            byte[] start = format.prefix(format.readClustering(new In(position.prefix(), 1)), columns);
            return slices.within(Range.beyond(start, true, reversed));
        }

        /** Past its last row, a partition would pass for one that has only static cells. */
        private boolean hasRows(byte[] key) {
            try (RowStream rows = source.partition(key, slices, moment)) {
                StoredRow first = rows.next();
                return first != null && (!first.isStatic() || rows.next() != null);
            }
        }

        private int resumedAt(List<byte[]> keys) {
            Position resumed = after;
            return resumed == null
                    ? 0
                    : IntStream.range(0, keys.size())
                            .filter(i -> Arrays.equals(keys.get(i), resumed.key()))
                            .findFirst()
                            .orElseThrow(() -> invalid("the paging state comes from a query of other partitions"));
        }

        private Lines group(RowStream stored, @Nullable Position resumed) {
            var rows = new MatchingRows(
                    stored, filter, showsBareStatics, select.distinct(), resumed == null ? null : resumed.key());
            return new Grouping(rows, projection, scope, meter, format, groupBy, partitionLimit, resumed);
        }
    }
}
