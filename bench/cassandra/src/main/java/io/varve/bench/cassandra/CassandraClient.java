package io.varve.bench.cassandra;

import io.varve.bench.store.Store;
import java.nio.ByteBuffer;
import org.apache.cassandra.db.Clustering;
import org.apache.cassandra.db.DataRange;
import org.apache.cassandra.db.DecoratedKey;
import org.apache.cassandra.db.Mutation;
import org.apache.cassandra.db.PartitionPosition;
import org.apache.cassandra.db.PartitionRangeReadCommand;
import org.apache.cassandra.db.ReadCommand;
import org.apache.cassandra.db.ReadExecutionController;
import org.apache.cassandra.db.SinglePartitionReadCommand;
import org.apache.cassandra.db.Slice;
import org.apache.cassandra.db.Slices;
import org.apache.cassandra.db.filter.ClusteringIndexFilter;
import org.apache.cassandra.db.filter.ClusteringIndexNamesFilter;
import org.apache.cassandra.db.filter.ClusteringIndexSliceFilter;
import org.apache.cassandra.db.filter.ColumnFilter;
import org.apache.cassandra.db.filter.DataLimits;
import org.apache.cassandra.db.filter.RowFilter;
import org.apache.cassandra.db.partitions.PartitionIterator;
import org.apache.cassandra.db.partitions.PartitionUpdate;
import org.apache.cassandra.db.rows.BTreeRow;
import org.apache.cassandra.db.rows.BufferCell;
import org.apache.cassandra.db.rows.Row;
import org.apache.cassandra.db.rows.RowIterator;
import org.apache.cassandra.dht.Bounds;
import org.apache.cassandra.schema.ColumnMetadata;
import org.apache.cassandra.schema.TableMetadata;
import org.apache.cassandra.service.ClientState;
import org.apache.cassandra.utils.ByteBufferUtil;
import org.apache.cassandra.utils.FBUtilities;
import org.jspecify.annotations.Nullable;

/** Mutations and read commands as a replica applies them, below CQL. A row is a partition, and a column a CQL row. */
final class CassandraClient implements Store.Client {
    private static final ClusteringIndexFilter WHOLE_ROW = new ClusteringIndexSliceFilter(Slices.ALL, false);

    private final TableMetadata table;
    private final ColumnMetadata valueColumn;
    private final ColumnFilter allColumns;
    private final Store.Visitor keepValue = (row, column, value) -> found = value;
    private byte @Nullable [] found;

    CassandraClient(TableMetadata table) {
        this.table = table;
        valueColumn = table.regularColumns().getSimple(0);
        allColumns = ColumnFilter.all(table);
    }

    @Override
    public void put(byte[] row, long column, byte[] value) {
        apply(PartitionUpdate.singleRowUpdate(table, key(row), cell(column, value, ClientState.getTimestamp())));
    }

    @Override
    public void putAll(byte[] row, long firstColumn, byte[][] values) {
        var update = new PartitionUpdate.Builder(table, key(row), table.regularAndStaticColumns(), values.length);
        long timestamp = ClientState.getTimestamp();
        for (int i = 0; i < values.length; i++) {
            update.add(cell(firstColumn + i, values[i], timestamp));
        }
        apply(update.build());
    }

    @Override
    public void deleteRow(byte[] row) {
        apply(PartitionUpdate.fullPartitionDelete(
                table, key(row), ClientState.getTimestamp(), FBUtilities.nowInSeconds()));
    }

    @Override
    public byte @Nullable [] get(byte[] row, long column) {
        found = null;
        read(
                row,
                new ClusteringIndexNamesFilter(FBUtilities.singleton(name(column), table.comparator), false),
                keepValue);
        return found;
    }

    @Override
    public void readRow(byte[] row, Store.Visitor visitor) {
        read(row, WHOLE_ROW, visitor);
    }

    @Override
    public void readSlice(byte[] row, long firstColumn, long lastColumn, Store.Visitor visitor) {
        Slices slices = Slices.with(table.comparator, Slice.make(name(firstColumn), name(lastColumn)));
        read(row, new ClusteringIndexSliceFilter(slices, false), visitor);
    }

    @Override
    public void readRows(byte[] firstRow, int rows, Store.Visitor visitor) {
        var keys = new Bounds<PartitionPosition>(
                key(firstRow), table.partitioner.getMinimumToken().minKeyBound());
        execute(
                PartitionRangeReadCommand.create(
                        table,
                        FBUtilities.nowInSeconds(),
                        allColumns,
                        RowFilter.none(),
                        DataLimits.NONE,
                        new DataRange(keys, WHOLE_ROW)),
                rows,
                visitor);
    }

    @Override
    public void scan(Store.Visitor visitor) {
        execute(PartitionRangeReadCommand.allDataRead(table, FBUtilities.nowInSeconds()), Integer.MAX_VALUE, visitor);
    }

    private void read(byte[] row, ClusteringIndexFilter columns, Store.Visitor visitor) {
        execute(
                SinglePartitionReadCommand.create(table, FBUtilities.nowInSeconds(), key(row), allColumns, columns),
                1,
                visitor);
    }

    private void execute(ReadCommand command, int rows, Store.Visitor visitor) {
        try (ReadExecutionController controller = command.executionController();
                PartitionIterator partitions = command.executeInternal(controller)) {
            for (int left = rows; left > 0 && partitions.hasNext(); left--) {
                try (RowIterator cells = partitions.next()) {
                    byte[] row = ByteBufferUtil.getArray(cells.partitionKey().getKey());
                    while (cells.hasNext()) {
                        Row cell = cells.next();
                        visitor.visit(
                                row,
                                ByteBufferUtil.toLong(cell.clustering().bufferAt(0)),
                                ByteBufferUtil.getArray(
                                        cell.getCell(valueColumn).buffer()));
                    }
                }
            }
        }
    }

    /** The log and an off-heap memtable both copy the bytes before a write returns, so none are copied here. */
    private Row cell(long column, byte[] value, long timestamp) {
        return BTreeRow.singleCellRow(name(column), BufferCell.live(valueColumn, timestamp, ByteBuffer.wrap(value)));
    }

    /** A copy, since Cassandra's samplers and caches may keep a key. */
    private DecoratedKey key(byte[] row) {
        return table.partitioner.decorateKey(ByteBuffer.wrap(row.clone()));
    }

    private static Clustering<?> name(long column) {
        return Clustering.make(ByteBufferUtil.bytes(column));
    }

    private static void apply(PartitionUpdate update) {
        new Mutation(update).apply();
    }
}
