package io.varve.cql.internal.storage;

import static java.util.Objects.requireNonNull;

import io.varve.Cursor;
import io.varve.Query;
import io.varve.Slice;
import io.varve.Snapshot;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Slot;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.In;
import io.varve.error.InterruptedCallException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table for a write or a build, which need only some cells of some rows. Of the other columns it keeps nothing
 * but when they expire, and it seeks past a long collection once that can tell it nothing more.
 */
public final class PartialRows implements AutoCloseable {
    /** To pass more cells than this, a new cursor costs less. */
    private static final int MAX_STEPS = 64;
    /** What a cell takes in the heap beside its bytes. */
    private static final int CELL_OVERHEAD_BYTES = 96;

    /**
     * What a reader must learn of each row.
     *
     * @param columns those whose cells it keeps
     * @param expiryUpToMillis a row's expiry is exact below this, and else only known to reach it
     */
    public record Need(Predicate<Column> columns, long expiryUpToMillis) {
        /** The cells of these columns, and whether the row has any others. */
        public static Need of(Predicate<Column> columns) {
            return new Need(columns, Long.MIN_VALUE + 1);
        }
    }

    /** Hears of cells as they are stored. The value can be fetched only during the call. */
    public interface Listener {
        void onCell(byte[] name, long timestampMicros, long expiryMillis, Supplier<byte[]> value);
    }

    private final Storage storage;
    private final CellFormat format;
    private final Need need;
    private final UnaryOperator<Query<Object, Object, Object>> moment;
    /** Whether the later partitions follow the present one. */
    private final boolean scans;

    private final In in = new In(Bytes.EMPTY, 0);
    private @Nullable Listener listener;
    private boolean seeks = true;
    private Partition partition;
    /** What is to be read of the present partition. */
    private List<Range> ranges;

    private @Nullable Cursor<Object, Object, Object> cursor;
    private boolean cursorSpansPartitions;
    private boolean started;
    /** Of the cell that the cursor is on, which no row has taken yet. Null at the end. */
    private byte @Nullable [] name;

    private boolean endedRow = true;
    /** Of the piece that was gathered last. The meter counts it until the next is asked for. */
    private long heldBytes;

    private PartialRows(
            Storage storage,
            byte[] key,
            List<Range> ranges,
            Need need,
            UnaryOperator<Query<Object, Object, Object>> moment,
            boolean scans) {
        this.storage = storage;
        this.ranges = ranges;
        this.need = need;
        this.moment = moment;
        this.scans = scans;
        format = storage.format();
        partition = new Partition(storage.table(), key);
    }

    static PartialRows of(
            Storage storage,
            byte[] key,
            List<Range> ranges,
            Need need,
            UnaryOperator<Query<Object, Object, Object>> moment) {
        var rows = new PartialRows(storage, key, ranges, need, moment, false);
        rows.openRanges();
        return rows;
    }

    /** The whole table with its expired cells, or all of it that follows a row. */
    public static PartialRows scan(Storage storage, @Nullable StoredRow after, Need need, Snapshot snapshot) {
        var rows = new PartialRows(
                storage,
                after == null ? Bytes.EMPTY : after.partition().key(),
                after == null ? List.of() : Range.normalize(List.of(Range.beyond(after.prefix(), false, false))),
                need,
                query -> query.at(snapshot).includingExpired(),
                true);
        if (after == null) {
            rows.open(storage.family().rows(), true);
        } else {
            rows.openRanges();
        }
        return rows;
    }

    /** From now on it passes over no cell, and the listener hears of each. */
    public PartialRows telling(Listener newListener) {
        listener = newListener;
        return withOneCursor();
    }

    /** From now on it never seeks, which takes a new cursor. */
    PartialRows withOneCursor() {
        seeks = false;
        return this;
    }

    /** The next row that has a cell in the ranges. A partition's static cells come first, as a row. */
    public @Nullable StoredRow next() {
        return next(Long.MAX_VALUE);
    }

    /** Like {@link #next()}, but a row whose kept cells take more than this comes in several pieces. */
    public @Nullable StoredRow next(long maxBytes) {
        if (!started) {
            started = true;
            advance();
        }
        while (name != null) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedCallException("the read of " + storage.table() + " was interrupted");
            }
            boolean continuesRow = !endedRow;
            StoredRow row = gather(name, maxBytes);
            if (continuesRow || (row.isLive() && (storage.mapping().isExact() || isInRanges(row)))) {
                if (row.isStatic()) {
                    row.partition().statics(row);
                }
                return row;
            }
        }
        return null;
    }

    /** Whether the piece that was returned last is the last of its row. */
    public boolean endedRow() {
        return endedRow;
    }

    @Override
    public void close() {
        if (cursor != null) {
            storage.meter().close(cursor);
            cursor = null;
        }
    }

    private boolean isInRanges(StoredRow row) {
        return new Slices(ranges, false).contains(row);
    }

    private StoredRow gather(byte[] first, long maxBytes) {
        in.wrap(first, 1);
        byte[][] clustering = first[0] == CellFormat.STATICS[0]
                ? new byte[storage.table().clustering().size()][]
                : format.readClustering(in);
        var row = new StoredRow(partition, first, in.position(), clustering);
        storage.meter().release(heldBytes);
        heldBytes = 0;
        int lastSlot = -1;
        int passed = 0;
        for (byte[] next = first; next != null && row.partition() == partition && row.owns(next); next = name) {
            if (heldBytes > maxBytes) {
                endedRow = false;
                return row;
            }
            int slot = CellFormat.readSlot(in.wrap(next, row.prefixLength()));
            int pathStart = in.position();
            passed = slot == lastSlot ? passed + 1 : 0;
            lastSlot = slot;
            Column column = storage.table().inSlot(slot);
            boolean wanted = column != null && need.columns.test(column);
            // How a decimal in the clustering was spelled is known only from a value.
            long bytes = take(row, next, slot, wanted || (passed == 0 && format.rowsLoseSpelling()));
            heldBytes += bytes;
            storage.meter().hold(bytes);
            boolean tellsMore = wanted || (column != null && row.expiryMillis() < need.expiryUpToMillis);
            if (passed >= MAX_STEPS && !tellsMore && seeks) {
                seekPast(Arrays.copyOf(next, pathStart));
            }
            advance();
        }
        endedRow = true;
        return row;
    }

    /** Adds the cursor's cell to a row, or only its expiry, and returns the bytes that this takes. */
    private long take(StoredRow row, byte[] cellName, int slot, boolean withValue) {
        Cursor<Object, Object, Object> at = requireNonNull(cursor);
        long timestamp = at.timestampMicros();
        long expiry = at.expiresAt().map(Instant::toEpochMilli).orElse(Cell.NEVER);
        if (listener != null) {
            listener.onCell(cellName, timestamp, expiry, () -> storage.mapping().fromValue(cellName, at.value()));
        }
        if (withValue) {
            byte[] value = storage.mapping().fromValue(cellName, at.value());
            format.readCell(row, in.wrap(cellName, row.prefixLength()), value, timestamp, expiry);
            return (long) CELL_OVERHEAD_BYTES + cellName.length + value.length;
        } else if (slot == Slot.MARKER.id()) {
            row.mark(timestamp, expiry);
        } else if (format.isShown(storage.table().inSlot(slot), timestamp)) {
            row.liveUntil(expiry);
        }
        return 0;
    }

    private void seekPast(byte[] columnPrefix) {
        ranges = Range.intersect(
                cursorSpansPartitions ? List.of(Range.PARTITION) : ranges,
                List.of(Range.beyond(columnPrefix, false, false)));
        openRanges();
    }

    private void advance() {
        name = null;
        while (name == null) {
            if (cursor != null && cursor.next()) {
                if (cursorSpansPartitions && cursor.startsRow()) {
                    partition = new Partition(storage.table(), storage.mapping().fromRowKey(cursor.row()));
                }
                name = storage.mapping().fromName(cursor.name());
            } else if (scans && !cursorSpansPartitions) {
                open(storage.family().rows(Slice.after(storage.mapping().toRowKey(partition.key()))), true);
            } else {
                return;
            }
        }
    }

    private void openRanges() {
        Mapping mapping = storage.mapping();
        if (ranges.isEmpty()) {
            close();
            cursorSpansPartitions = false;
            return;
        }
        Query<Object, Object, Object> row = storage.family().row(mapping.toRowKey(partition.key()));
        open(
                ranges.size() == 1
                        ? row.columns(mapping.toSlice(ranges.get(0)))
                        : row.slices(ranges.stream().map(mapping::toSlice).toList()),
                false);
    }

    private void open(Query<Object, Object, Object> query, boolean spansPartitions) {
        close();
        cursor = storage.meter().open(moment.apply(query));
        cursorSpansPartitions = spansPartitions;
    }
}
