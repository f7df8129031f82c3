package io.varve.cql.internal.storage;

import io.varve.Batch;
import io.varve.ColumnFamily;
import io.varve.Slice;
import io.varve.cql.DataType;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.type.Bytes;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The changes that one batch makes to one partition. */
public final class Mutation {
    private record ListEdit(
            Column column, BigInteger position, @Nullable Cell cell) {}

    private final Storage storage;
    private final List<Derivation> derivations;
    private final byte[] key;
    private final Object rowKey;
    private final Batch target;
    /** Kept only for indexes and views, which may need them in a batch of their own. */
    private final List<Consumer<Batch>> edits = new ArrayList<>(0);
    /** Those of counters, whose sums are known only at the end. */
    private final List<Runnable> lastEdits = new ArrayList<>(0);
    /** The rows that may change, kept only for indexes and views. */
    private final List<Range> touched = new ArrayList<>();
    /** The sums so far of the counters that it adds to, by name. */
    private @Nullable Map<byte[], AtomicLong> counters;

    /** Its changes go into the batch as they are made, so that the batch's limit bounds them. */
    Mutation(Storage storage, List<Derivation> derivations, byte[] key, Batch target) {
        this.target = target;
        this.storage = storage;
        this.derivations = derivations;
        this.key = key;
        rowKey = storage.mapping().toRowKey(key);
    }

    /** Starts on one row or, with no clustering values in a table that has some, on the static cells. */
    public Row row(byte[][] clustering, long timestampMicros, int ttlSeconds) {
        var row = new Row(clustering, timestampMicros, Duration.ofSeconds(ttlSeconds));
        if (!derivations.isEmpty()
                && (clustering.length > 0 || storage.table().clustering().isEmpty())) {
            touched.add(Range.under(row.prefix));
        }
        return row;
    }

    public void deleteRows(Range range, long timestampMicros) {
        touched.add(range.coversAllRows() ? Range.ROWS : range);
        delete(range, timestampMicros);
    }

    void finish() {
        lastEdits.forEach(Runnable::run);
    }

    void copyTo(Batch batch) {
        for (Consumer<Batch> edit : edits) {
            edit.accept(batch);
        }
    }

    Storage storage() {
        return storage;
    }

    List<Derivation> derivations() {
        return derivations;
    }

    byte[] key() {
        return key;
    }

    Slices touched() {
        return new Slices(Range.normalize(touched), false);
    }

    private void edit(Consumer<Batch> edit) {
        edit.accept(target);
        if (!derivations.isEmpty()) {
            edits.add(edit);
        }
    }

    private void delete(Range range, long timestamp) {
        Slice<Object> slice = storage.mapping().toSlice(range);
        edit(batch -> batch.timestampMicros(timestamp).deleteSlice(storage.family(), rowKey, slice));
    }

    /** Writes cells with one timestamp and TTL. A null column is the marker, and a null path the whole column. */
    public final class Row {
        private final byte[][] clustering;
        private final byte[] prefix;
        private final long timestamp;
        private final Duration ttl;
        private final List<ListEdit> listEdits = new ArrayList<>(0);

        private Row(byte[][] clustering, long timestamp, Duration ttl) {
            this.clustering = clustering;
            this.timestamp = timestamp;
            this.ttl = ttl;
            prefix = storage.format().rowPrefix(clustering);
        }

        /** A null value deletes the cell. */
        public void put(@Nullable Column column, byte @Nullable [] path, byte @Nullable [] value) {
            byte[] cellName = storage.format().name(prefix, column, path);
            Object name = storage.mapping().toName(cellName);
            if (path != null && column != null && column.type().kind() == DataType.Kind.LIST) {
                listEdits.add(new ListEdit(
                        column,
                        new BigInteger(path),
                        value == null ? null : new Cell(path, value, timestamp, Cell.NEVER)));
            }
            if (value == null) {
                edit(batch -> batch.timestampMicros(timestamp).delete(storage.family(), rowKey, name));
            } else {
                Object stored =
                        storage.mapping().toValue(cellName, storage.format().value(clustering, column, path, value));
                edit(batch -> batch.timestampMicros(timestamp).ttl(ttl).put(storage.family(), rowKey, name, stored));
            }
        }

        /** Deletes a collection's cells or, to replace them, only those older than this write's. */
        public void clear(Column column, boolean onlyOlder) {
            if (!onlyOlder || timestamp - 1 > Long.MIN_VALUE) {
                delete(Range.under(storage.format().name(prefix, column, null)), onlyOlder ? timestamp - 1 : timestamp);
            }
        }

        /**
         * The elements of a list. As in Cassandra, they have this statement's changes, and not those of others in the
         * batch.
         */
        public List<Cell> elements(Column column) {
            Map<BigInteger, Cell> elements = new TreeMap<>();
            stored(column).forEach(cell -> elements.put(new BigInteger(cell.path()), cell));
            listEdits.stream()
                    .filter(edit -> edit.column.equals(column))
                    .forEach(edit -> elements.compute(edit.position, (position, old) -> edit.cell));
            return List.copyOf(elements.values());
        }

        /** Adds to a counter, which wraps around. */
        public void add(Column column, long delta) {
            if (counters == null) {
                counters = new TreeMap<>(Arrays::compareUnsigned);
            }
            AtomicLong sum = counters.computeIfAbsent(
                    storage.format().name(prefix, column, null), name -> startCounting(column, name));
            sum.addAndGet(delta);
        }

        private AtomicLong startCounting(Column column, byte[] cellName) {
            ColumnFamily<Object, Object, Object> family = storage.family();
            Object name = storage.mapping().toName(cellName);
            if (storage.table().isCompact()) { // Java code may count there too, without this module's locks.
                Optional<Object> seen = family.get(rowKey, name);
                edit(batch -> seen.ifPresentOrElse(
                        value -> batch.ifEqual(family, rowKey, name, value),
                        () -> batch.ifAbsent(family, rowKey, name)));
            }
            Optional<Cell> cell = stored(column).stream().findFirst();
            var sum = new AtomicLong(cell.map(Cell::value).map(Bytes::toLong).orElse(0L));
            long micros = Math.max(
                    timestamp, cell.map(old -> old.timestampMicros() + 1).orElse(timestamp));
            lastEdits.add(() -> {
                byte[] value = storage.format().value(clustering, column, null, Bytes.of(sum.get()));
                target.timestampMicros(micros)
                        .ttl(Duration.ZERO)
                        .put(family, rowKey, name, storage.mapping().toValue(cellName, value));
            });
            return sum;
        }

        private List<Cell> stored(Column column) {
            var slices = new Slices(column.isStatic() ? List.of() : List.of(Range.under(prefix)), false);
            try (RowStream rows = storage.partition(key, slices, null)) {
                StoredRow row = rows.next();
                while (row != null && row.isStatic() != column.isStatic()) {
                    row = rows.next();
                }
                return row == null ? List.of() : row.cells(column);
            }
        }
    }
}
