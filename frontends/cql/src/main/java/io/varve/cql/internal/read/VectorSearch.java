package io.varve.cql.internal.read;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;
import static java.util.Objects.requireNonNull;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.expr.Compiler;
import io.varve.cql.internal.expr.Scope;
import io.varve.cql.internal.expr.Value;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Index;
import io.varve.cql.internal.storage.StoredRow;
import io.varve.cql.internal.syntax.Statement.Ordering;
import io.varve.cql.internal.syntax.Statement.Select;
import io.varve.cql.internal.type.Similarity;
import io.varve.cql.internal.type.Vectors;
import io.varve.cql.internal.where.Restriction;
import io.varve.cql.internal.where.Where;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** An ORDER BY ... ANN OF, checked against the rest of its query as Cassandra checks it. */
record VectorSearch(Column column, Similarity similarity, Value target) {
    /** Null if the query has none. */
    static @Nullable VectorSearch of(Select select, Where where, List<Index> indexes, Compiler compiler) {
        for (Restriction restriction : where.onOthers()) {
            require(
                    restriction.first().type().kind() != Kind.VECTOR || !isIndexed(restriction.first(), indexes),
                    "%s has an index, so it can only be searched, with ORDER BY %1$s ANN OF",
                    restriction.first());
        }
        Ordering ordering = select.orderBy().stream()
                .filter(each -> each.near() != null)
                .findAny()
                .orElse(null);
        if (ordering == null) {
            return null;
        }
        Column column = compiler.table().column(ordering.column());
        require(
                select.orderBy().size() == 1 && !ordering.descending(),
                "ANN OF puts the nearest first, and takes no other order");
        require(
                column.type().isVectorOfFloats(),
                "ANN OF needs a vector of floats, and %s is a %s",
                column,
                column.type());
        Similarity similarity = indexes.stream()
                .filter(index -> index.column().equals(column))
                .map(Index::similarity)
                .filter(Objects::nonNull)
                .findAny()
                .orElseThrow(() ->
                        invalid("ANN OF needs an index on %s USING 'sai', which says how to compare vectors", column));
        require(
                select.limit() != null && select.perPartitionLimit() == null,
                "ANN OF needs a LIMIT, and takes no PER PARTITION LIMIT");
        require(
                select.groupBy().isEmpty() && compiler.aggregates().isEmpty(),
                "ANN OF takes no aggregates and no GROUP BY");
        require(!select.distinct(), "ANN OF ranks rows, so it takes no DISTINCT");
        checkRestrictions(
                where, indexes.stream().filter(index -> index.sai() != null).toList());
        return new VectorSearch(
                column, similarity, compiler.term(requireNonNull(ordering.near()), column.type(), column.name()));
    }

    /** How near each row is. NaN for one that has no vector, or none that can be ranked. */
    ToDoubleFunction<StoredRow> scorer(Scope scope) {
        byte[] given = target.getGiven(scope, "the vector after ANN OF");
        float[] wanted = Vectors.read(given, new float[column.type().dimension()]);
        similarity.requireSearchable(wanted);
        float[] buffer = new float[wanted.length];
        return row -> {
            byte[] stored = row.value(column);
            return stored == null ? Float.NaN : similarity.rank(Vectors.read(stored, buffer), wanted);
        };
    }

    private static void checkRestrictions(Where where, List<Index> indexes) {
        require(
                where.onPartitionKey().isEmpty() || (where.namesPartitions() && !Where.hasIn(where.onPartitionKey())),
                "with ANN OF, the partition key is restricted by = on all its columns, or not at all");
        List<Restriction> filters = new ArrayList<>(where.onOthers());
        if (!where.namesPartitions() || !where.scattered().isEmpty()) {
            filters.addAll(where.onClustering());
        }
        filters.stream()
                .flatMap(each -> each.columns().stream())
                .forEach(column -> require(
                        isIndexed(column, indexes),
                        "with ANN OF, the restricted column %s needs an index USING 'sai'",
                        column));
    }

    private static boolean isIndexed(Column column, List<Index> indexes) {
        return indexes.stream().anyMatch(index -> index.column().equals(column));
    }
}
