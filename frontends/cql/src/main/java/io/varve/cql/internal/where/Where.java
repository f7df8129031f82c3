package io.varve.cql.internal.where;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.internal.Limits;
import io.varve.cql.internal.expr.Compiler;
import io.varve.cql.internal.expr.Scope;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Column.Role;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.storage.CellFormat;
import io.varve.cql.internal.storage.Partition;
import io.varve.cql.internal.storage.Range;
import io.varve.cql.internal.storage.StoredRow;
import io.varve.cql.internal.storage.TokenRange;
import io.varve.cql.internal.syntax.Relation;
import io.varve.cql.internal.syntax.Relation.Operator;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.Out;
import io.varve.cql.internal.type.Sortable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The restrictions of a statement, sorted into those that say where to read and those that only filter what is read.
 */
public final class Where {
    private final Table table;
    private final List<Restriction> tokens = new ArrayList<>();
    private final List<Restriction> onPartitionKey = new ArrayList<>();
    private final List<Restriction> onClustering = new ArrayList<>();
    private final List<Restriction> onOthers = new ArrayList<>();
    /** Those that name the values of the first clustering columns. */
    private final List<Restriction> prefix = new ArrayList<>();
    /** The one or two that bound what follows the prefix. */
    private final List<Restriction> bounds = new ArrayList<>();

    private final List<Restriction> scattered = new ArrayList<>();
    private final int prefixSize;
    private final boolean namesPartitions;

    public Where(Table table, List<Restriction> restrictions) {
        this.table = table;
        for (Restriction restriction : restrictions) {
            Role role = restriction.first().role();
            List<Restriction> group = restriction.form() == Restriction.Form.TOKEN
                    ? tokens
                    : role == Role.PARTITION_KEY ? onPartitionKey : role == Role.CLUSTERING ? onClustering : onOthers;
            require(group.size() < Limits.COLUMNS, "the statement passes the limit of %s restrictions", Limits.COLUMNS);
            group.forEach(earlier -> requireCompatible(earlier, restriction));
            group.add(restriction);
        }
        onPartitionKey.sort(Comparator.comparingInt(each -> each.first().position()));
        onClustering.sort(Comparator.comparingInt(each -> each.first().position()));
        namesPartitions = onPartitionKey.size() == table.partitionKey().size()
                && onPartitionKey.stream().allMatch(Restriction::isExact);
        int next = 0;
        for (Restriction restriction : onClustering) {
            boolean follows = restriction.first().position() == next;
            (follows && restriction.isExact()
                            ? prefix
                            : follows && restriction.operator().isBound() ? bounds : scattered)
                    .add(restriction);
            next += follows && restriction.isExact() ? restriction.columns().size() : 0;
        }
        prefixSize = next;
    }

    public static Where of(List<Relation> relations, Compiler compiler) {
        return new Where(
                compiler.table(),
                relations.stream()
                        .map(relation -> Restriction.of(relation, compiler))
                        .toList());
    }

    /** A test that a row passes all of these. */
    public static Predicate<StoredRow> filter(List<Restriction> restrictions, Scope scope) {
        List<Predicate<StoredRow>> tests = new ArrayList<>();
        restrictions.forEach(restriction -> tests.add(restriction.bind(scope)));
        return row -> {
            for (Predicate<StoredRow> test : tests) {
                if (!test.test(row)) {
                    return false;
                }
            }
            return true;
        };
    }

    public List<Restriction> onTokens() {
        return tokens;
    }

    public List<Restriction> onPartitionKey() {
        return onPartitionKey;
    }

    public List<Restriction> onClustering() {
        return onClustering;
    }

    public List<Restriction> onOthers() {
        return onOthers;
    }

    /** Those on clustering columns that no slice can express, since an earlier column's value is not named. */
    public List<Restriction> scattered() {
        return scattered;
    }

    /** Whether each column of the partition key has = or IN. */
    public boolean namesPartitions() {
        return namesPartitions;
    }

    /** How many of the first clustering columns have = or IN. */
    public int prefixSize() {
        return prefixSize;
    }

    public boolean namesRows() {
        return prefixSize == table.clustering().size();
    }

    public boolean isEqual(Column column) {
        return Stream.concat(onPartitionKey.stream(), onClustering.stream())
                .anyMatch(each ->
                        each.operator() == Operator.EQUAL && each.columns().contains(column));
    }

    public static boolean hasIn(List<Restriction> restrictions) {
        return restrictions.stream().anyMatch(each -> each.operator() == Operator.IN);
    }

    public static void checkCombinations(long some, long others) {
        if (some * others > Limits.COMBINATIONS) {
            throw invalid("the IN lists name more than %s combinations of values", Limits.COMBINATIONS);
        }
    }

    /** The named partitions, each once, in the order of their values. */
    public List<byte[]> keys(Scope scope) {
        List<byte[]> keys = new ArrayList<>();
        for (byte[][] parts : combinations(onPartitionKey, scope)) {
            byte[] key = Partition.keyOf(parts);
            if (key.length == 0) {
                throw invalid(
                        "the partition key %s cannot be empty",
                        table.partitionKey().get(0));
            }
            keys.add(key);
        }
        return keys;
    }

    /** The named values of the first clustering columns. */
    public List<byte[][]> prefixes(Scope scope) {
        return combinations(prefix, scope);
    }

    public List<Range> ranges(Scope scope, CellFormat format) {
        List<Range> ranges = new ArrayList<>();
        for (byte[][] values : prefixes(scope)) {
            List<Range> within = List.of(Range.under(format.prefix(values, values.length)));
            for (Restriction bound : bounds) {
                within = Range.intersect(within, beyond(values, bound, scope, format));
            }
            ranges.addAll(within);
        }
        return Range.normalize(ranges);
    }

    /** Null if it is empty. As in Cassandra, the lowest token as an upper bound stands for the end of the ring. */
    public @Nullable TokenRange tokenRange(Scope scope) {
        long first = Long.MIN_VALUE;
        long last = Long.MAX_VALUE;
        for (Restriction bound : tokens) {
            Operator operator = bound.operator();
            long token = Bytes.toLong(bound.operands().apply(scope).get(0)[0]);
            if (operator == Operator.GREATER && token == Long.MAX_VALUE) {
                return null;
            } else if (operator.isLowerBound() || operator == Operator.EQUAL) {
                first = operator == Operator.GREATER ? token + 1 : token;
            }
            if (!operator.isLowerBound() && token != Long.MIN_VALUE) {
                last = operator == Operator.LESS ? token - 1 : token;
            }
        }
        return first > last ? null : new TokenRange(first, last);
    }

    /**
     * The rows on the right side of a bound. {@code (a, b) > (1, 2)} is those with a above 1, and those with a = 1 and
     * b above 2. Where the columns' directions differ, those do not lie together.
     */
    private static List<Range> beyond(byte[][] named, Restriction bound, Scope scope, CellFormat format) {
        byte[][] values = join(named, bound.operands().apply(scope).get(0));
        List<Range> pieces = new ArrayList<>();
        for (Column column : bound.columns()) {
            byte[] outer = format.prefix(values, column.position());
            byte[] own = format.prefix(values, column.position() + 1);
            boolean included =
                    column.position() == values.length - 1 && bound.operator().holds(0);
            pieces.add(
                    bound.operator().isLowerBound() != column.descending()
                            ? new Range(own, included, outer, true)
                            : new Range(outer, true, own, included));
        }
        return pieces;
    }

    private static List<byte[][]> combinations(List<Restriction> restrictions, Scope scope) {
        List<byte[][]> combinations = List.<byte[][]>of(new byte[0][]);
        for (Restriction restriction : restrictions) {
            Collection<byte[][]> choices =
                    distinct(restriction, restriction.operands().apply(scope));
            checkCombinations(combinations.size(), choices.size());
            List<byte[][]> longer = new ArrayList<>(combinations.size() * choices.size());
            for (byte[][] start : combinations) {
                for (byte[][] choice : choices) {
                    longer.add(join(start, choice));
                }
            }
            combinations = longer;
        }
        return combinations;
    }

    private static Collection<byte[][]> distinct(Restriction restriction, List<byte[][]> choices) {
        if (choices.size() < 2) {
            return choices;
        }
        Map<byte[], byte[][]> sorted = new TreeMap<>(Arrays::compareUnsigned);
        for (byte[][] choice : choices) {
            var out = new Out();
            for (int i = 0; i < choice.length; i++) {
                Sortable.write(restriction.columns().get(i).type(), choice[i], out);
            }
            sorted.putIfAbsent(out.toArray(), choice);
        }
        return sorted.values();
    }

    private static byte[][] join(byte[][] first, byte[][] second) {
        if (first.length == 0) {
            return second;
        }
        byte[][] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    private static void requireCompatible(Restriction one, Restriction other) {
        if (Collections.disjoint(one.columns(), other.columns())) {
            return;
        }
        boolean bothContain =
                Stream.of(one, other).allMatch(each -> each.operator().isContains() || each.key() != null);
        boolean twoEnds = one.operator().isBound()
                && other.operator().isBound()
                && one.operator().isLowerBound() != other.operator().isLowerBound()
                && one.first().equals(other.first());
        require(
                bothContain || twoEnds,
                "%s is restricted twice, by %s and by %s; it takes one = or IN, or a lower and an upper bound",
                one.form() == Restriction.Form.TOKEN
                        ? "the token"
                        : one.columns().stream()
                                .filter(other.columns()::contains)
                                .findFirst()
                                .orElseThrow(),
                one.operator(),
                other.operator());
    }
}
