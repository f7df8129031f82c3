package io.varve.cli.internal.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.varve.cli.internal.text.Failure;
import io.varve.cql.ColumnSpec;
import io.varve.cql.CqlException;
import io.varve.cql.CqlText;
import io.varve.cql.DataType;
import io.varve.cql.Prepared;
import io.varve.cql.Row;
import io.varve.cql.Session;
import io.varve.cql.internal.inspect.StoredTable;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes one row at a time. Writing it twice is as good as once, even for counters, so an import can be run again. */
final class RowWriter {
    private final Session session;
    private final StoredTable table;
    private final List<ColumnSpec> columns;
    private final int partitionKeys;
    private final int keys;
    private final boolean hasCounters;
    private final Map<BitSet, Prepared> inserts = new HashMap<>();

    RowWriter(Session session, StoredTable table) {
        this.session = session;
        this.table = table;
        columns = table.columns();
        partitionKeys = table.partitionKey().size();
        keys = partitionKeys + table.clustering().size();
        hasCounters = columns.stream().anyMatch(column -> column.type().kind() == DataType.Kind.COUNTER);
    }

    /** Takes a value for each column: serialized, null, or {@link Cql#UNSET} to leave it as it is. */
    void write(@Nullable Object[] values) {
        var named = new BitSet();
        for (int i = 0; i < keys; i++) {
            named.set(i, values[i] instanceof ByteBuffer);
            if (i < partitionKeys && !named.get(i)) {
                throw missingKey(i);
            }
        }
        // A line without its clustering values may be a partition's static cells, and CQL says if it is not.
        boolean isRow = named.cardinality() == keys;
        for (int i = keys; i < values.length; i++) {
            named.set(i, values[i] instanceof ByteBuffer || (isRow && !hasCounters));
        }
        if (hasCounters) {
            setCounters(named, values);
        } else {
            inserts.computeIfAbsent(named, this::insert).execute(pick(named.stream(), values));
        }
    }

    private Prepared insert(BitSet named) {
        return prepare(
                named,
                "INSERT INTO " + table + " (" + each(named.stream(), this::name, ", ") + ") VALUES ("
                        + each(named.stream(), i -> "?", ", ") + ")");
    }

    private Prepared prepare(BitSet named, String statement) {
        try {
            return session.prepare(statement);
        } catch (CqlException e) {
            int missing = named.nextClearBit(0);
            throw missing < keys ? missingKey(missing) : e;
        }
    }

    private Failure missingKey(int column) {
        return new Failure(name(column) + " has no value, but is in the primary key");
    }

    /** A counter can only be added to. No one else has the store open, so adding the difference sets it. */
    private void setCounters(BitSet named, @Nullable Object[] values) {
        int[] key = named.stream().filter(i -> i < keys).toArray();
        int[] counters = named.stream().filter(i -> i >= keys).toArray();
        if (counters.length == 0) {
            throw new Failure("no counter has a value, and " + table + " holds nothing else");
        }
        String where = " WHERE " + each(IntStream.of(key), i -> name(i) + " = ?", " AND ");
        Prepared update = prepare(
                named,
                "UPDATE " + table + " SET " + each(IntStream.of(counters), i -> name(i) + " += ?", ", ") + where);
        Optional<Row> before = session.execute(
                        "SELECT * FROM " + table + where + " LIMIT 1", pick(IntStream.of(key), values))
                .first();
        for (int i : counters) {
            long wanted = ((ByteBuffer) requireNonNull(values[i])).getLong(0);
            values[i] = wanted - before.map(row -> row.get(i, Long.class)).orElse(0L);
        }
        update.execute(pick(IntStream.concat(IntStream.of(counters), IntStream.of(key)), values));
    }

    private String name(int column) {
        return CqlText.name(columns.get(column).name());
    }

    private static String each(IntStream indexes, IntFunction<String> text, String separator) {
        return indexes.mapToObj(text).collect(joining(separator));
    }

    private static @Nullable Object[] pick(IntStream indexes, @Nullable Object[] values) {
        return indexes.mapToObj(i -> values[i]).toArray();
    }
}
