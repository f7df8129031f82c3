package io.varve.cql.internal.commit;

import io.varve.Batch;
import io.varve.cql.DataType;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.storage.Cell;
import io.varve.cql.internal.storage.CellFormat;
import io.varve.cql.internal.storage.Derivation;
import io.varve.cql.internal.storage.PartialRows;
import io.varve.cql.internal.storage.PartialRows.Need;
import io.varve.cql.internal.storage.Range;
import io.varve.cql.internal.storage.StoredPartition;
import io.varve.cql.internal.storage.StoredRow;
import io.varve.cql.internal.type.Bytes;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The edits that one commit makes to one partition. */
public final class Mutation {
    // What Cassandra 5.0 counts for each beside its values, as the warnings about its batches show.
    private static final int PARTITION_BYTES = 29;
    private static final int ROW_BYTES = 21;
    private static final int CELL_BYTES = 20;

    private final Commit commit;
    private final StoredPartition partition;
    private final CellFormat format;
    private final List<Derivation> derivations;
    private final List<Edit> edits = new ArrayList<>();
    /** The counters that it adds to, by name. Their sums become edits only at the end. */
    private @Nullable Map<byte[], Counter> counters;

    Mutation(Commit commit, StoredPartition partition, List<Derivation> derivations) {
        this.commit = commit;
        this.partition = partition;
        this.derivations = derivations;
        format = partition.storage().format();
    }

    /**
     * Starts on one row or, with no clustering values in a table that has some, on the static cells.
     *
     * @param givenMicros the timestamp of its edits, or {@link Commit#UNSTAMPED}
     */
    public Row row(byte[][] clustering, long givenMicros, int ttlSeconds) {
        return row(clustering, givenMicros, Duration.ofSeconds(ttlSeconds));
    }

    public Row row(byte[][] clustering, long givenMicros, Duration ttl) {
        return new Row(clustering, givenMicros, ttl);
    }

    public void deleteRows(Range range, long givenMicros) {
        add(new Edit.DeleteRows(range, givenMicros), range.low().length);
    }

    /** About the size that Cassandra would find it to have, when it checks a batch. */
    public long bytesInCassandra() {
        long bytes = PARTITION_BYTES + (counters == null ? 0L : counters.size()) * (ROW_BYTES + CELL_BYTES);
        byte[] row = null;
        for (Edit edit : edits) {
            if (edit instanceof Edit.OfColumn cell) {
                bytes += Arrays.equals(cell.row(), row) ? 0 : ROW_BYTES + cell.row().length;
                row = cell.row();
                if (cell.column() != null) {
                    int valueBytes = cell instanceof Edit.Put put ? put.value().length : 0;
                    bytes += CELL_BYTES + cell.name().length - row.length + valueBytes;
                }
            } else if (!edit.range().equals(Range.PARTITION)) {
                bytes += ROW_BYTES + edit.range().low().length;
            }
        }
        return bytes;
    }

    StoredPartition partition() {
        return partition;
    }

    List<Derivation> derivations() {
        return derivations;
    }

    /** In the order in which they were made. The commit takes out those that would be hidden. */
    List<Edit> edits() {
        return edits;
    }

    void addTo(Batch batch, long commitMicros) {
        for (Edit edit : edits) {
            edit.addTo(batch.timestampMicros(edit.timestampMicros(commitMicros)), partition);
        }
    }

    void finishCounting() {
        if (counters != null) {
            counters.forEach((name, counter) -> counter.finish(name));
        }
    }

    /** With COMPACT STORAGE the family orders its names in its own way, and only a row is sure to be a range of them. */
    Range rangeOf(Edit edit) {
        return partition.storage().table().isCompact() && edit instanceof Edit.OfColumn ofColumn
                ? Range.under(ofColumn.row())
                : edit.range();
    }

    private void add(Edit edit, long bytes) {
        commit.count(bytes);
        edits.add(edit);
    }

    private record ListEdit(
            Column column, BigInteger position, @Nullable Cell cell) {}

    /** Writes cells with one timestamp and TTL. A null column is the marker, and a null path the whole column. */
    public final class Row {
        private final byte[][] clustering;
        private final byte[] prefix;
        private final long givenMicros;
        private final Duration ttl;
        private final List<ListEdit> listEdits = new ArrayList<>(0);

        private Row(byte[][] clustering, long givenMicros, Duration ttl) {
            this.clustering = clustering;
            this.givenMicros = givenMicros;
            this.ttl = ttl;
            prefix = format.rowPrefix(clustering);
        }

        /** A null value deletes the cell. */
        public void put(@Nullable Column column, byte @Nullable [] path, byte @Nullable [] value) {
            byte[] name = format.name(prefix, column, path);
            if (path != null && column != null && column.type().kind() == DataType.Kind.LIST) {
                listEdits.add(new ListEdit(
                        column,
                        new BigInteger(path),
                        value == null ? null : new Cell(path, value, givenMicros, Cell.NEVER)));
            }
            if (value == null) {
                add(new Edit.DeleteCell(prefixOf(column), column, name, givenMicros), name.length);
            } else {
                byte[] stored = format.value(clustering, column, path, value);
                add(
                        new Edit.Put(prefixOf(column), column, name, stored, givenMicros, ttl),
                        name.length + stored.length);
            }
        }

        /** Deletes a collection's cells or, to replace them, only those older than this write's. */
        public void clear(Column column, boolean onlyOlder) {
            if (!onlyOlder || givenMicros != Long.MIN_VALUE + 1) { // Nothing is older than the least timestamp.
                byte[] name = format.name(prefix, column, null);
                add(new Edit.DeleteCollection(prefixOf(column), column, name, givenMicros, onlyOlder), name.length);
            }
        }

        /**
         * Walks a list, which may not fit in the heap. As in Cassandra, it has this statement's earlier changes, and not
         * those of others in the batch.
         */
        public void forEachElement(Column column, Consumer<Cell> action) {
            NavigableMap<BigInteger, Optional<Cell>> waiting = new TreeMap<>();
            listEdits.stream()
                    .filter(edit -> edit.column.equals(column))
                    .forEach(edit -> waiting.put(edit.position, Optional.ofNullable(edit.cell)));
            List<Range> cells = List.of(Range.under(format.name(prefix, column, null)));
            try (PartialRows pieces = partition.live(cells, Need.of(column::equals))) {
                for (StoredRow piece = pieces.next(EntryScan.PIECE_BYTES);
                        piece != null;
                        piece = pieces.next(EntryScan.PIECE_BYTES)) {
                    for (Cell cell : piece.cells(column)) {
                        var position = new BigInteger(cell.path());
                        waiting.putIfAbsent(position, Optional.of(cell));
                        Map<BigInteger, Optional<Cell>> reached = waiting.headMap(position, true);
                        reached.values().forEach(each -> each.ifPresent(action));
                        reached.clear();
                    }
                }
            }
            waiting.values().forEach(each -> each.ifPresent(action));
        }

        /** Adds to a counter, which wraps around. */
        public void increment(Column column, long delta) {
            if (counters == null) {
                counters = new TreeMap<>(Arrays::compareUnsigned);
            }
            counters.computeIfAbsent(format.name(prefix, column, null), unused -> new Counter(this, column)).sum +=
                    delta;
        }

        private byte[] prefixOf(@Nullable Column column) {
            return column != null && column.isStatic() ? Range.STATICS.low() : prefix;
        }
    }

    private final class Counter {
        private final Row row;
        private final Column column;
        private final Duration ttl;
        private long sum;

        Counter(Row row, Column column) {
            this.row = row;
            this.column = column;
            long nowMillis = commit.nowMillis();
            Cell cell = commit.watch(partition, row.clustering, column);
            sum = cell == null ? 0 : Bytes.toLong(cell.value());
            // Java code may have given it a TTL, to count within a window.
            ttl = cell == null || cell.expiryMillis() == Cell.NEVER
                    ? Duration.ZERO
                    : Duration.ofMillis(Math.max(1, cell.expiryMillis() - nowMillis));
        }

        void finish(byte[] name) {
            byte[] value = format.value(row.clustering, column, null, Bytes.of(sum));
            add(new Edit.Put(row.prefixOf(column), column, name, value, Commit.UNSTAMPED, ttl), name.length);
        }
    }
}
