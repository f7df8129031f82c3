package io.varve.cql.internal.storage;

import static io.varve.cql.internal.Refusals.invalid;
import static java.util.Objects.requireNonNull;

import io.varve.ColumnFamily;
import io.varve.cql.DataType;
import io.varve.cql.internal.Limits;
import io.varve.cql.internal.schema.BuildState;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Derived;
import io.varve.cql.internal.schema.Index;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.In;
import io.varve.cql.internal.type.Sortable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An index's family. It has a row for each indexed value, with an empty cell for each row of the table that has it.
 *
 * <pre>
 * row key = the value, sortable; for a map's entry, its key and then its value
 * name    = token, partition key as a sortable blob, the row's prefix, [path]
 * </pre>
 *
 * So its cells are in the order of the table's rows. The values of a list or map may repeat, and so may elements and keys in their canonical form, so each has a cell of its own, whose name ends in its sortable path.
 */
public final class IndexStorage implements Derivation {

    private final Index index;
    private final Column column;
    private final Storage base;
    private final ColumnFamily<byte[], byte[], byte[]> family;
    private final BuildState state;
    private final boolean namesPaths;
    private final @Nullable UnaryOperator<byte[]> canonicalForm;

    @SuppressWarnings("unchecked") // It was created with these types.
    public IndexStorage(KeyspaceSchema keyspace, Index index, Storage base) {
        this.index = index;
        this.base = base;
        column = index.column();
        family = (ColumnFamily<byte[], byte[], byte[]>) keyspace.family(index.familyName());
        state = new BuildState(keyspace, index);
        canonicalForm = index.canonicalForm();
        namesPaths = (index.part() == Index.Part.VALUES && column.type().kind() != DataType.Kind.SET)
                || (canonicalForm != null && column.type().multiCell());
    }

    @Override
    public Derived definition() {
        return index;
    }

    @Override
    public BuildState state() {
        return state;
    }

    @Override
    public ColumnFamily<byte[], byte[], byte[]> family() {
        return family;
    }

    @Override
    public List<Column> copiedColumns() {
        return column.isKey() ? List.of() : List.of(column);
    }

    @Override
    public @Nullable Column keyColumn() {
        return null;
    }

    @Override
    public boolean followsRows() {
        return column.isKey();
    }

    @Override
    public void cellEntries(StoredRow row, @Nullable Cell keyCell, Consumer<Entry> out) {
        if (column.isKey()
                || column.isStatic() != row.isStatic()
                || row.cells(column).isEmpty()) {
            return;
        }
        byte[] name = nameOf(row);
        boolean ofPaths = index.part() == Index.Part.KEYS || column.type().kind() == DataType.Kind.SET;
        for (Cell cell : row.cells(column)) {
            byte[] term = encode(
                    index.part() == Index.Part.ENTRIES ? cell.path() : null,
                    ofPaths && column.type().multiCell() ? cell.path() : cell.value());
            out.accept(new Entry(
                    term,
                    namesPaths
                            ? Bytes.concat(name, Sortable.of(CellFormat.pathType(column.type()), cell.path()))
                            : name,
                    Bytes.EMPTY,
                    cell.expiryMillis()));
        }
    }

    /** Static cells alone make a partition show, so they count as a row in an index on a part of its key. */
    @Override
    public @Nullable Entry rowEntry(StoredRow row, @Nullable Cell keyCell, long rowExpiryMillis) {
        return column.role() == Column.Role.PARTITION_KEY || (column.isKey() && !row.isStatic())
                ? new Entry(encode(null, requireNonNull(row.value(column))), nameOf(row), Bytes.EMPTY, rowExpiryMillis)
                : null;
    }

    /** The row key, in the table's family, of the partition that an entry of this name points to. */
    public static Object rowKeyOf(byte[] name, Storage table) {
        return table.mapping().toRowKey(RowNames.keyOf(name));
    }

    /** What is looked up for a value or, with a key, for a map's entry. */
    public byte[] term(byte @Nullable [] key, byte[] value) {
        byte[] term = encode(key, value);
        if (term.length > Limits.KEY_BYTES) {
            throw invalid(
                    "a value of %s takes %s bytes in the index %s, and the limit is %s",
                    column, term.length, index.name(), Limits.KEY_BYTES);
        }
        return term;
    }

    /** Whether its entries stand for single rows. Those of a column that a partition's rows share stand for all of them. */
    boolean listsRows() {
        return !column.isShared();
    }

    /** The {@link RowNames name} of the row or partition that an entry stands for. */
    byte[] listedBy(byte[] entryName) {
        if (column.isShared()) {
            return RowNames.partitionOf(entryName);
        } else if (!namesPaths) {
            return entryName;
        }
        var in = new In(entryName, RowNames.partitionOf(entryName).length + CellFormat.ROWS.length);
        base.format().readClustering(in);
        return Arrays.copyOf(entryName, in.position());
    }

    private byte[] encode(byte @Nullable [] key, byte[] value) {
        CqlType type = column.type();
        byte[] term = Sortable.of(
                key == null ? index.termType() : type.elementType(),
                canonicalForm == null ? value : canonicalForm.apply(value));
        return key == null ? term : Bytes.concat(Sortable.of(type.keyType(), key), term);
    }

    private byte[] nameOf(StoredRow row) {
        return RowNames.of(base, row.partition().key(), row.prefix());
    }
}
