package io.varve.cql.internal.transfer;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;
import static java.util.stream.Collectors.toSet;

import io.varve.Batch;
import io.varve.Varve;
import io.varve.cql.Cql;
import io.varve.cql.DataType.Kind;
import io.varve.cql.InvalidQueryException;
import io.varve.cql.internal.Limits;
import io.varve.cql.internal.commit.Commit;
import io.varve.cql.internal.commit.Draft;
import io.varve.cql.internal.commit.Mutation;
import io.varve.cql.internal.inspect.StoredTable;
import io.varve.cql.internal.plan.Database;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Derived;
import io.varve.cql.internal.schema.Index;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.storage.Cell;
import io.varve.cql.internal.storage.CellFormat;
import io.varve.cql.internal.storage.Derivation;
import io.varve.cql.internal.storage.Meter;
import io.varve.cql.internal.storage.Moment;
import io.varve.cql.internal.storage.Partition;
import io.varve.cql.internal.storage.Storage;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.Items;
import io.varve.cql.internal.write.Derivations;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes any number of rows, with their entries in indexes and views, as one batch. Each does what an INSERT would, so
 * a later row wins, except that a counter is set to its value. It takes no locks and keeps no record of what it reads,
 * so its memory stays flat, and nothing else may write to the table meanwhile.
 */
public final class TableLoader implements AutoCloseable {
    /** The expiry of a cell that has none. */
    public static final long NEVER = Cell.NEVER;

    private final Varve db;
    private final Table table;
    private final List<Column> columns;
    private final int keys;
    private final Storage storage;
    private final List<Derivation> derivations;
    private final List<Index> indexes;
    private final Batch batch;
    private final Draft draft;
    private final long nowMillis;
    private final long defaultExpiryMillis;

    public TableLoader(Cql cql, StoredTable target) {
        db = cql.store();
        storage = target.storage();
        table = storage.table();
        require(table.form() != Table.Form.VIEW, "%s is a view, which changes only with its table", table);
        columns = table.columns();
        keys = table.primaryKey().size();
        KeyspaceSchema keyspace = target.keyspace().writable();
        Database database = Database.of(db);
        indexes = keyspace.indexesOf(table);
        derivations = keyspace.derivedOf(table).stream()
                .filter(Derived::hasEntries)
                .map(derived -> Derivations.of(database, keyspace, derived, storage))
                .toList();
        batch = db.batch();
        draft = new Draft(db, batch, Moment.including(batch));
        nowMillis = draft.time().toEpochMilli();
        int ttlSeconds = table.options().defaultTtlSeconds();
        defaultExpiryMillis = ttlSeconds == 0 ? NEVER : nowMillis + ttlSeconds * 1000L;
    }

    /** The time from which TTLs run. */
    public long nowMillis() {
        return nowMillis;
    }

    public boolean isStatic(int column) {
        return columns.get(column).isStatic();
    }

    /** A row in which nothing is set. */
    public Row newRow() {
        return new Row(columns.size());
    }

    /** Adds a row, or refuses it with an {@link InvalidQueryException}. See {@link #isWhole} before going on. */
    public void add(Row row) {
        int partitionKeys = table.partitionKey().size();
        int given = 0;
        while (given < keys && row.values[given] != null) {
            given++;
        }
        boolean isRow = given == keys || (table.isCompact() && given > partitionKeys);
        check(row, given, isRow);
        byte[] key = Partition.keyOf(row.keyValues(0, partitionKeys));
        require(key.length > 0, "%s is empty, which a partition key cannot be", columns.get(0));

        var commit = new Commit(db, table.hasCounters(), Meter.NONE, draft);
        var writer = new RowWriter(commit.mutate(storage, derivations, key), row.keyValues(partitionKeys, given), row);
        for (int i = keys; i < columns.size(); i++) {
            if (row.values[i] != null || (row.isSet[i] && isRow && !table.hasCounters() && !row.isHistoric(i))) {
                writer.write(i);
            }
        }
        if (isRow
                && !table.hasCounters()
                && (!table.isCompact() || table.others().isEmpty())) {
            writer.writeMarker();
        }
        if (!commit.stage()) {
            // A compaction could purge the deletion that hides it, and the index or view would not follow.
            InvalidQueryException refusal = invalid(
                    "%s has an index or view, and a newer write or deletion that would hide this one;"
                            + " import it into an empty table, or without write times",
                    table);
            draft.fail(refusal);
            throw refusal;
        }
    }

    /** False once a refused row has left some of its cells behind. Nothing can be committed then. */
    public boolean isWhole() {
        return draft.failure() == null;
    }

    /** Makes all the rows visible at once, and returns when they would survive a power cut. */
    public void commit() {
        require(isWhole(), "a row was refused half way, so none can be written");
        batch.commit();
        db.sync();
    }

    /** Drops what was not committed. */
    @Override
    public void close() {
        batch.clear();
    }

    private void check(Row row, int givenKeys, boolean isRow) {
        boolean hasValue = false;
        boolean needsKey = givenKeys < table.partitionKey().size()
                || (!isRow && givenKeys > table.partitionKey().size());
        long clusteringBytes = 0;
        for (int i = table.partitionKey().size(); i < columns.size(); i++) {
            byte[] value = row.values[i];
            Column column = columns.get(i);
            if (value == null) {
                continue;
            } else if (i < keys) {
                needsKey |= i > givenKeys;
                clusteringBytes += value.length;
                continue;
            }
            indexes.forEach(index -> index.requireSearchable(column, value));
            hasValue = true;
            needsKey |= !isRow && !column.isStatic();
            if (value.length > Limits.VALUE_BYTES && !column.type().multiCell()) {
                throw invalid("%s has %s bytes, and the limit is %s", column, value.length, Limits.VALUE_BYTES);
            }
            require(value.length > 0 || column.type().kind() != Kind.COUNTER, "the counter %s is empty", column);
        }
        if (needsKey || (!isRow && !hasValue)) {
            throw invalid("%s has no value, but is in the primary key", columns.get(givenKeys));
        } else if (clusteringBytes > Limits.KEY_BYTES) {
            throw invalid(
                    "the clustering values have %s bytes, and the limit is %s", clusteringBytes, Limits.KEY_BYTES);
        }
        boolean livesByValues = table.hasCounters() || (table.isCompact() && keys < columns.size());
        require(hasValue || !livesByValues, "it has only a key, and a row of %s exists only through its values", table);
    }

    /** Its columns count as in {@code SELECT *}. For times, the index after the last stands for the row itself. */
    public static final class Row {
        private final byte[] @Nullable [] values;
        private final boolean[] isSet;
        private final long[] @Nullable [] expiryMillis;
        private final long[] @Nullable [] writeMicros;

        private Row(int columns) {
            values = new byte[columns][];
            isSet = new boolean[columns];
            expiryMillis = new long[columns + 1][];
            writeMicros = new long[columns + 1][];
        }

        /** Null deletes what the column holds, unless it is a counter. */
        public void set(int column, byte @Nullable [] value) {
            values[column] = value;
            isSet[column] = true;
        }

        public byte @Nullable [] get(int column) {
            return values[column];
        }

        /** One time for all of the column's cells, or one for each. Without any, the table's default TTL counts. */
        public void expireAt(int column, long[] millis) {
            expiryMillis[column] = millis;
        }

        /** One time for all of the column's cells, or one for each. With none, it is written now. */
        public void writtenAt(int column, long[] micros) {
            writeMicros[column] = micros;
        }

        /** A null among values that were written earlier tells of that time, and must not delete what is newer. */
        private boolean isHistoric(int column) {
            long[] micros = writeMicros[column];
            return micros != null && micros.length == 0;
        }

        private byte[][] keyValues(int from, int to) {
            return Arrays.copyOfRange(values, from, to);
        }
    }

    /** Turns a row into cells. */
    private final class RowWriter {
        private final Mutation mutation;
        private final byte[][] clustering;
        private final Row row;
        private Mutation.@Nullable Row cells;
        private long cellsMicros;
        private long cellsExpiryMillis;
        /** The latest among the cells whose times are given. */
        private long lastMicros = Commit.UNSTAMPED;

        private long lastExpiryMillis = Long.MIN_VALUE;

        RowWriter(Mutation mutation, byte[][] clustering, Row row) {
            this.mutation = mutation;
            this.clustering = clustering;
            this.row = row;
        }

        void write(int index) {
            Column column = columns.get(index);
            byte[] value = row.values[index];
            if (!column.type().multiCell()) {
                put(index, 0, 1, null, value);
                return;
            }
            long[] micros = row.writeMicros[index];
            long oldest = micros == null
                    ? Commit.UNSTAMPED
                    : Arrays.stream(micros).min().orElse(Commit.UNSTAMPED);
            cellsAt(oldest, NEVER).clear(column, true);
            List<Part> parts = value == null ? List.of() : partsOf(column, value, oldest);
            if (micros != null && oldest != Commit.UNSTAMPED && column.type().kind() == Kind.LIST) {
                deleteCopies(column, parts, Arrays.stream(micros).max().orElseThrow());
            }
            for (int i = 0; i < parts.size(); i++) {
                put(index, i, parts.size(), parts.get(i).path, parts.get(i).value);
            }
        }

        /** Unless it has times of its own, it must not keep the row after its cells have gone. */
        void writeMarker() {
            int index = columns.size();
            boolean follows = lastExpiryMillis != Long.MIN_VALUE;
            long expiry = pick(row.expiryMillis, index, 0, 1, follows ? lastExpiryMillis : defaultExpiryMillis);
            if (expiry > nowMillis) {
                cellsAt(pick(row.writeMicros, index, 0, 1, lastMicros), expiry).put(null, null, Bytes.EMPTY);
            }
        }

        private void put(int index, int cell, int count, byte @Nullable [] path, byte @Nullable [] value) {
            Column column = columns.get(index);
            long micros = pick(row.writeMicros, index, cell, count, Commit.UNSTAMPED);
            long expiry = pick(row.expiryMillis, index, cell, count, defaultExpiryMillis);
            if (value != null && !column.isStatic()) {
                lastMicros = Math.max(lastMicros, micros);
                lastExpiryMillis = Math.max(lastExpiryMillis, expiry);
            }
            if (expiry > nowMillis) {
                cellsAt(micros, expiry).put(column, path, value);
            } else if (path == null) { // It has expired since the export.
                cellsAt(micros, NEVER).put(column, null, null);
            }
        }

        private long pick(long[] @Nullable [] times, int index, int cell, int count, long otherwise) {
            long[] given = times[index];
            if (given == null || given.length == 0) {
                return otherwise;
            } else if (given.length != 1 && given.length != count) {
                Object name = index < columns.size() ? columns.get(index) : "the row";
                throw invalid("%s has %s cells, but %s times are given", name, count, given.length);
            }
            return given[given.length == 1 ? 0 : cell];
        }

        private Mutation.Row cellsAt(long micros, long expiryMillis) {
            if (cells == null || micros != cellsMicros || expiryMillis != cellsExpiryMillis) {
                Duration ttl = expiryMillis == NEVER ? Duration.ZERO : Duration.ofMillis(expiryMillis - nowMillis);
                cells = mutation.row(clustering, micros, ttl);
                cellsMicros = micros;
                cellsExpiryMillis = expiryMillis;
            }
            return cells;
        }

        /** The list may hold these very elements at other positions, with write times that the clearing spares. */
        private void deleteCopies(Column list, List<Part> parts, long newestMicros) {
            Set<BigInteger> positions =
                    parts.stream().map(part -> new BigInteger(part.path)).collect(toSet());
            mutation.row(clustering, Commit.UNSTAMPED, 0).forEachElement(list, cell -> {
                if (cell.timestampMicros() <= newestMicros && !positions.contains(new BigInteger(cell.path()))) {
                    cellsAt(cell.timestampMicros(), NEVER).put(list, cell.path(), null);
                }
            });
        }

        /** A list's positions follow from its write time, so writing it twice is as good as once. */
        private List<Part> partsOf(Column column, byte[] value, long givenMicros) {
            List<byte @Nullable []> items = Items.split(column.type(), value);
            long micros = givenMicros == Commit.UNSTAMPED ? db.nextTimestampMicros() : givenMicros;
            List<Part> parts = new ArrayList<>();
            for (int i = 0; i < items.size(); i++) {
                byte[] item = items.get(i);
                if (item != null) {
                    parts.add(
                            switch (column.type().kind()) {
                                case LIST -> new Part(CellFormat.listPath(micros, false, i), item);
                                case SET -> new Part(item, Bytes.EMPTY);
                                case MAP -> new Part(item, items.get(++i));
                                default -> new Part(CellFormat.fieldPath(i), item);
                            });
                }
            }
            return parts;
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Parts are never compared.
    private record Part(byte[] path, byte @Nullable [] value) {}
}
