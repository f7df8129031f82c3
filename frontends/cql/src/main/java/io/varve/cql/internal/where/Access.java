package io.varve.cql.internal.where;

import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.InvalidQueryException;
import io.varve.cql.internal.Names;
import io.varve.cql.internal.expr.Scope;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Index;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.storage.IndexStorage;
import io.varve.cql.internal.storage.IndexedSource;
import io.varve.cql.internal.storage.Meter;
import io.varve.cql.internal.storage.Source;
import io.varve.cql.internal.storage.Storage;
import io.varve.cql.internal.syntax.Relation.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides how a query reaches its rows: by key, by scan or by index. It refuses one that would have to read rows and
 * throw them away, unless that was allowed, and says why and what to do instead.
 */
public final class Access {
    private final Table table;
    private final Where where;
    private final List<Restriction> filters = new ArrayList<>();
    /** The indexes that answer some restriction. */
    private final List<Index> answering = new ArrayList<>();

    private final List<Lookup> lookups;

    /** @param isReadable whether an index can be read as it is */
    public Access(Table table, Where where, List<Index> indexes, Predicate<Index> isReadable, boolean allowFiltering) {
        this.table = table;
        this.where = where;
        if (!where.namesPartitions()) {
            filters.addAll(where.onPartitionKey());
        }
        filters.addAll(where.scattered());
        filters.addAll(where.onOthers());
        for (Restriction filter : where.scattered()) {
            require(
                    filter.form() != Restriction.Form.TUPLE
                            || (filter.isExact() && !Where.hasIn(List.of(filter)))
                            || (filter.isExact() && filter.columns().size() == 1),
                    "%s, and a tuple cannot be used as a filter",
                    gap(filter));
        }
        filters.replaceAll(filter -> filter.comparingLike(indexes));
        List<Restriction> all = byColumn(Stream.of(where.onOthers(), where.onClustering(), where.onPartitionKey())
                .flatMap(List::stream)
                .toList());
        if (!where.namesPartitions() || !filters.isEmpty()) {
            indexes.stream()
                    .filter(index -> all.stream().anyMatch(each -> each.isAnsweredBy(index)))
                    .forEach(answering::add);
        }
        require(
                !usesIndex() || !Where.hasIn(where.onPartitionKey()) || !where.namesPartitions(),
                "an index cannot be used together with IN on the partition key");
        if (!allowFiltering) {
            refuseFiltering();
            answering.forEach(index -> require(
                    index.built(),
                    "the index %s is not complete. Wait for its CREATE or, if that was cut short, finish it with CREATE INDEX IF NOT EXISTS",
                    index.name()));
        }
        // A query that may filter does not need an index that must first be built again.
        lookups = Lookup.all(where.namesPartitions() ? byColumn(filters) : all, answering).stream()
                .filter(lookup -> !allowFiltering || isReadable.test(lookup.index()))
                .toList();
    }

    /** What each row that is read must still pass. */
    public List<Restriction> filters() {
        return filters;
    }

    /** Those that it reads. */
    public List<Index> indexes() {
        return lookups.stream().map(Lookup::index).distinct().toList();
    }

    /** Whether an index answers a restriction, even if it is not worth reading. */
    public boolean usesIndex() {
        return !answering.isEmpty();
    }

    /** What gives the source of one run. */
    public BiFunction<Scope, Meter, Source> source(KeyspaceSchema keyspace, Storage table) {
        if (lookups.isEmpty()) {
            return (scope, meter) -> table.meteredBy(meter);
        }
        List<IndexStorage> storages = lookups.stream()
                .map(lookup -> new IndexStorage(keyspace, lookup.index(), table))
                .toList();
        return (scope, meter) -> new IndexedSource(
                table.meteredBy(meter),
                IntStream.range(0, lookups.size())
                        .mapToObj(i -> lookups.get(i).postings(storages.get(i), scope, meter))
                        .toList(),
                Where.filter(filters, scope));
    }

    /** As in Cassandra, storage-attached indexes answer any number of restrictions together, and another index only one. */
    private void refuseFiltering() {
        List<Restriction> needed = new ArrayList<>(byColumn(filters));
        // Cassandra takes the slices of a token range for no filter, if an index finds the rows by other columns.
        boolean slicesAreFree = where.namesPartitions()
                || (!where.onTokens().isEmpty()
                        && where.onPartitionKey().isEmpty()
                        && !filters.isEmpty()
                        && byColumn(where.onClustering()).stream()
                                .noneMatch(each -> answering.stream().anyMatch(each::isAnsweredBy)));
        if (!slicesAreFree || !where.scattered().isEmpty()) {
            needed.addAll(byColumn(where.onClustering().stream()
                    .filter(each -> !where.scattered().contains(each))
                    .toList()));
        }
        List<Restriction> unanswered =
                needed.stream().filter(each -> !hasAttachedIndex(each, needed)).toList();
        if (unanswered.isEmpty() || (needed.size() == 1 && answering.stream().anyMatch(needed.get(0)::isAnsweredBy))) {
            return;
        }
        Restriction restriction = unanswered.stream()
                .filter(each -> answering.stream().noneMatch(each::isAnsweredBy))
                .findFirst()
                .orElse(unanswered.get(0));
        throw new InvalidQueryException(cause(restriction) + ", or accept the cost with ALLOW FILTERING");
    }

    /** Cassandra takes all the tests of one collection's parts for a single restriction. */
    private boolean hasAttachedIndex(Restriction restriction, List<Restriction> all) {
        List<Restriction> alike = restriction.first().type().multiCell()
                ? all.stream()
                        .filter(other -> other.first().equals(restriction.first()))
                        .toList()
                : List.of(restriction);
        return answering.stream()
                .anyMatch(index -> index.sai() != null && alike.stream().anyMatch(each -> each.isAnsweredBy(index)));
    }

    private String cause(Restriction restriction) {
        Column column = restriction.first();
        Operator operator = restriction.operator();
        boolean canBeIndexed = operator != Operator.IN && (!operator.isBound() || Index.hasRanges(column.type()));
        String remedy = canBeIndexed
                ? "add an index on " + column + " USING 'sai' or a materialized view"
                : "add a materialized view";
        if (usesIndex()) {
            return "the restriction on %s would filter what the index %s finds, as only indexes USING 'sai' work together. You could %s"
                    .formatted(column, answering.get(0).name(), remedy);
        } else if (!column.isKey()) {
            return "%s is not in the primary key, so rows are not stored by it. Restrict the key instead, %s"
                    .formatted(column, remedy);
        } else if (where.scattered().stream().anyMatch(each -> each.columns().contains(column))) {
            return "%s. Restrict %s by = or IN, %s"
                    .formatted(
                            gap(restriction),
                            table.clustering().get(Math.min(where.prefixSize(), column.position())),
                            remedy);
        }
        return "partitions are stored by a hash of %s, so all of them would be read. Restrict %1$s by = or IN, %s"
                .formatted(Names.list(table.partitionKey()), remedy);
    }

    private static List<Restriction> byColumn(List<Restriction> restrictions) {
        return restrictions.stream().flatMap(each -> each.byColumn().stream()).toList();
    }

    private String gap(Restriction restriction) {
        Column earlier = table.clustering()
                .get(Math.min(where.prefixSize(), restriction.first().position()));
        return earlier.equals(restriction.first())
                ? "rows are stored by all of " + earlier + ", and not by what it contains"
                : "rows are stored by %s first, so those with a given %s do not lie together"
                        .formatted(earlier, restriction.first());
    }
}
