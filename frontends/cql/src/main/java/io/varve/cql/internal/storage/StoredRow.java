package io.varve.cql.internal.storage;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Items;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The live cells of one row, or the static ones of a partition. */
public final class StoredRow {
    private final Partition partition;
    /** Starts with the row's prefix. */
    private final byte[] name;

    private final int prefixLength;
    private final byte[][] clustering;
    /** By a column's position: its one cell or, if it has one for each part, their list. */
    private final @Nullable Object[] cells;

    private @Nullable Cell marker;
    private long expiryMillis = Long.MIN_VALUE;

    StoredRow(Partition partition, byte[] name, int prefixLength, byte[][] clustering) {
        this.partition = partition;
        this.name = name;
        this.prefixLength = prefixLength;
        this.clustering = clustering;
        cells = new Object[partition.table().others().size()];
    }

    public Partition partition() {
        return partition;
    }

    public boolean isStatic() {
        return name[0] == CellFormat.STATICS[0];
    }

    public byte[] prefix() {
        return Arrays.copyOf(name, prefixLength);
    }

    public boolean isUnder(byte[] prefix) {
        return Bytes.startsWith(name, prefix, prefix.length);
    }

    /** All null for static cells. */
    public byte[][] clustering() {
        return clustering;
    }

    public boolean hasMarker() {
        return marker != null;
    }

    /** The cell that INSERT writes to keep a row alive. */
    public @Nullable Cell marker() {
        return marker;
    }

    /** When its last cell expires. */
    public long expiryMillis() {
        return expiryMillis;
    }

    public byte @Nullable [] value(Column column) {
        return switch (column.role()) {
            case PARTITION_KEY -> partition.parts()[column.position()];
            case CLUSTERING -> clustering[column.position()];
            case STATIC, REGULAR -> {
                Object stored = stored(column);
                yield stored instanceof Cell cell
                        ? cell.value()
                        : stored == null ? null : assemble(column.type(), cells(column));
            }
        };
    }

    /** The cells of a column outside the key, in order. */
    @SuppressWarnings("unchecked") // It is one of the two.
    public List<Cell> cells(Column column) {
        Object stored = stored(column);
        return stored == null ? List.of() : stored instanceof Cell cell ? List.of(cell) : (List<Cell>) stored;
    }

    boolean isLive() {
        return expiryMillis != Long.MIN_VALUE;
    }

    boolean owns(byte[] cellName) {
        return Bytes.startsWith(cellName, name, prefixLength);
    }

    int prefixLength() {
        return prefixLength;
    }

    void mark(long timestampMicros, long markerExpiryMillis) {
        marker = new Cell(Bytes.EMPTY, Bytes.EMPTY, timestampMicros, markerExpiryMillis);
        expiryMillis = Math.max(expiryMillis, markerExpiryMillis);
    }

    /** Takes note of a cell that is not kept. */
    void liveUntil(long cellExpiryMillis) {
        expiryMillis = Math.max(expiryMillis, cellExpiryMillis);
    }

    /** A null column is the marker. */
    void add(@Nullable Column column, Cell cell) {
        expiryMillis = Math.max(expiryMillis, cell.expiryMillis());
        if (column == null) {
            marker = cell;
        } else if (!column.type().multiCell()) {
            cells[column.position()] = cell;
        } else if (cells[column.position()] == null) {
            cells[column.position()] = new ArrayList<>(List.of(cell));
        } else {
            cells(column).add(cell);
        }
    }

    /** Puts in order the elements that were read backward. */
    void reverseElements() {
        for (Object stored : cells) {
            if (stored instanceof List<?> elements) {
                Collections.reverse(elements);
            }
        }
    }

    private @Nullable Object stored(Column column) {
        StoredRow owner = column.isStatic() && !isStatic() ? partition.statics() : this;
        return owner == null ? null : owner.cells[column.position()];
    }

    private static byte[] assemble(CqlType type, List<Cell> parts) {
        List<byte @Nullable []> items =
                new ArrayList<>(Collections.nCopies(type.fieldNames().size(), null));
        for (Cell cell : parts) {
            if (type.kind() == Kind.SET || type.kind() == Kind.MAP) {
                items.add(cell.path());
            }
            if (type.kind() == Kind.LIST || type.kind() == Kind.MAP) {
                items.add(cell.value());
            }
            if (type.kind() == Kind.UDT && Bytes.toLong(cell.path()) < items.size()) {
                items.set((int) Bytes.toLong(cell.path()), cell.value());
            }
        }
        return Items.join(type, items);
    }
}
