package io.varve.cql.internal.read;

import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.internal.Names;
import io.varve.cql.internal.expr.Compiler;
import io.varve.cql.internal.expr.Value;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.syntax.Expr;
import io.varve.cql.internal.syntax.Statement.Ordering;
import io.varve.cql.internal.syntax.Statement.Select;
import io.varve.cql.internal.where.Access;
import io.varve.cql.internal.where.Where;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks the clauses of a SELECT against the order in which its table is stored. */
record Clauses(Select select, Table table, Where where, Projection projection) {
    void checkStatics() {
        Set<Column> read = projection.read();
        // Cassandra keeps the columns of a compact table without clustering columns as static ones.
        boolean onlyShared = read.stream().allMatch(Column::isShared)
                || (table.isCompact() && table.clustering().isEmpty());
        require(
                where.onClustering().isEmpty()
                        || select.selectors().isEmpty()
                        || !onlyShared
                        || read.stream().noneMatch(Column::isStatic),
                "only static columns are selected, so clustering columns cannot be restricted");
        if (select.distinct()) {
            require(
                    onlyShared,
                    "DISTINCT gives one row for each partition, so it selects only the partition key and static columns");
            require(
                    where.onClustering().isEmpty()
                            && where.onOthers().stream()
                                    .allMatch(each -> each.first().isStatic()),
                    "with DISTINCT, only the partition key and static columns can be restricted");
            require(
                    where.namesPartitions() || read.containsAll(table.partitionKey()),
                    "DISTINCT must select the whole partition key: %s",
                    Names.list(table.partitionKey()));
            require(
                    select.perPartitionLimit() == null,
                    "DISTINCT gives one row for each partition, so it takes no PER PARTITION LIMIT");
            require(
                    select.orderBy().isEmpty() || !Where.hasIn(where.onPartitionKey()),
                    "DISTINCT reads no clustering columns, so it cannot order partitions by them");
        }
    }

    boolean isReversed(Access access) {
        if (select.orderBy().isEmpty()) {
            return false;
        }
        require(
                !access.usesIndex(),
                "an index gives rows in the order of their tokens, so ORDER BY cannot be used with one");
        require(
                where.namesPartitions(),
                "rows are in order only within a partition, so ORDER BY needs = or IN on %s",
                Names.list(table.partitionKey()));
        Set<Boolean> reversals = new HashSet<>();
        int next = 0;
        for (Ordering ordering : select.orderBy()) {
            Column column = table.column(ordering.column());
            require(
                    column.role() == Column.Role.CLUSTERING
                            && column.position() >= next
                            && table.clustering().subList(next, column.position()).stream()
                                    .allMatch(where::isEqual),
                    "rows are stored by (%s), so ORDER BY must follow that order, and can skip only a column with =",
                    Names.list(table.clustering()));
            next = column.position() + 1;
            reversals.add(ordering.descending() != column.descending());
        }
        require(
                reversals.size() == 1,
                "ORDER BY must keep the stored direction of every column, or reverse all of them");
        return reversals.contains(true);
    }

    /** How many clustering columns order the rows of several partitions together; 0 if they need no merging. */
    int mergedColumns() {
        List<Ordering> order = select.orderBy();
        return order.isEmpty() || !Where.hasIn(where.onPartitionKey())
                ? 0
                : table.column(order.get(order.size() - 1).column()).position() + 1;
    }

    GroupBy groupBy(Compiler compiler) {
        if (select.groupBy().isEmpty()) {
            require(
                    projection.aggregates().isEmpty() || select.perPartitionLimit() == null,
                    "an aggregate takes a PER PARTITION LIMIT only with GROUP BY");
            return projection.aggregates().isEmpty() ? GroupBy.NOTHING : GroupBy.ALL;
        }
        List<Column> key = table.primaryKey();
        int next = 0;
        Value function = null;
        for (Expr expr : select.groupBy()) {
            require(function == null, "only the last of what GROUP BY names can be a function");
            List<Column> read = new ArrayList<>();
            Value value = compiler.selector(expr, read).value();
            if (!(expr instanceof Expr.ColumnName)) {
                require(
                        keepsOrder(expr) && read.size() == 1 && read.get(0).role() == Column.Role.CLUSTERING,
                        "GROUP BY takes no function but floor or a conversion of times, of one clustering column, unlike %s",
                        expr);
                require(
                        compiler.aggregates().size() == projection.aggregates().size(),
                        "GROUP BY cannot hold an aggregate");
                function = value;
            }
            int position = key.indexOf(read.get(0));
            require(
                    position >= next && key.subList(next, position).stream().allMatch(where::isEqual),
                    "rows are stored by (%s), so GROUP BY must follow that order, and can skip only a column with =",
                    Names.list(key));
            next = position + 1;
        }
        int size = next - table.partitionKey().size();
        require(size >= 0, "GROUP BY needs the whole partition key: %s", Names.list(table.partitionKey()));
        require(size == 0 || !select.distinct(), "DISTINCT cannot be grouped by clustering columns");
        return new GroupBy(size, function);
    }

    /** Only then do the rows of a group lie together. */
    private static boolean keepsOrder(Expr expr) {
        return expr instanceof Expr.ColumnName
                || (expr instanceof Expr.Call call
                        && call.function().matches("floor|to_?(date|timestamp|unix_?timestamp)")
                        && keepsOrder(call.arguments().get(0)));
    }
}
