package io.varve.cql.internal.storage;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;
import static java.util.Objects.requireNonNull;

import io.varve.ColumnFamily;
import io.varve.Slice;
import io.varve.Tuple;
import io.varve.Type;
import io.varve.cql.DataType;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.type.In;
import io.varve.cql.internal.type.JavaValues;
import io.varve.cql.internal.type.Sortable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * With COMPACT STORAGE, the family has the table's own types. A type that the engine lacks is bytes: sortable ones in a
 * name, and serialized ones elsewhere.
 */
final class CompactMapping implements Mapping {
    private final Table table;
    private final CellFormat format;
    private final Type<?> rowType;
    private final Type<?> nameType;
    private final List<Type<?>> rowParts;
    private final List<Type<?>> nameParts;
    private final boolean valuesAreBytes;
    /** Whether the family's names are those of columns, and not clustering values. */
    private final boolean flat;

    CompactMapping(Table table, CellFormat format, ColumnFamily<?, ?, ?> family) {
        this.table = table;
        this.format = format;
        rowType = family.rowType();
        nameType = family.nameType();
        rowParts = rowType.parts().isEmpty() ? List.of(rowType) : rowType.parts();
        nameParts = nameType.parts().isEmpty() ? List.of(nameType) : nameType.parts();
        valuesAreBytes = isBytes(family.valueType());
        flat = table.clustering().isEmpty();
    }

    @Override
    public Object toRowKey(byte[] key) {
        byte[][] values = new Partition(table, key).parts();
        Object[] parts = new Object[values.length];
        Arrays.setAll(
                parts,
                i -> isBytes(rowParts.get(i))
                        ? values[i]
                        : toJava(table.partitionKey().get(i), values[i]));
        return rowType.parts().isEmpty() ? parts[0] : Tuple.of(parts);
    }

    @Override
    public byte[] fromRowKey(Object rowKey) {
        List<Object> parts = rowType.parts().isEmpty() ? List.of(rowKey) : ((Tuple) rowKey).toList();
        byte[][] values = new byte[parts.size()][];
        Arrays.setAll(
                values,
                i -> parts.get(i) instanceof byte[] bytes
                        ? bytes
                        : fromKeyPart(table.partitionKey().get(i), parts.get(i)));
        return Partition.keyOf(values);
    }

    @Override
    public Object toName(byte[] name) {
        if (flat) {
            return columnOf(name).name();
        }
        byte[][] values = format.readClustering(new In(name, CellFormat.ROWS.length));
        List<Object> parts = new ArrayList<>();
        for (int i = 0; i < values.length && values[i] != null; i++) {
            Column column = table.clustering().get(i);
            parts.add(isSortable(i) ? Sortable.of(column.type(), values[i]) : toJava(column, values[i]));
        }
        return nameType.parts().isEmpty() ? parts.get(0) : Tuple.of(parts.toArray());
    }

    @Override
    public byte @Nullable [] fromName(Object name) {
        if (flat) {
            Column column = table.find((String) name);
            return column == null || column.isKey() ? null : format.name(CellFormat.ROWS, column, null);
        }
        List<Object> parts = nameType.parts().isEmpty() ? List.of(name) : ((Tuple) name).toList();
        byte[][] values = new byte[parts.size()][];
        for (int i = 0; i < values.length; i++) {
            Column column = table.clustering().get(i);
            values[i] = isSortable(i)
                    ? Sortable.read(column.type(), new In((byte[]) parts.get(i), 0))
                    : fromKeyPart(column, parts.get(i));
        }
        // Without a value column, the cell that holds a row is its marker.
        return format.name(
                format.rowPrefix(values),
                table.others().isEmpty() ? null : table.others().get(0),
                null);
    }

    @Override
    public Object toValue(byte[] name, byte[] value) {
        return valuesAreBytes ? value : toJava(columnOf(name), value);
    }

    @Override
    public byte[] fromValue(byte[] name, Object value) {
        return valuesAreBytes ? (byte[]) value : JavaValues.write(columnOf(name).type(), withoutTuples(value));
    }

    @Override
    public Slice<Object> toSlice(Range range) {
        Slice<Object> slice = Slice.all();
        if (range.low().length > CellFormat.ROWS.length) {
            Object low = toName(range.low());
            slice = range.lowIncluded() || isShortRow(range.low()) ? Slice.from(low) : Slice.after(low);
        }
        if (range.high().length > CellFormat.ROWS.length) {
            Object high = toName(range.high());
            slice = range.highIncluded() ? slice.andUpTo(high) : slice.andBefore(high);
        }
        return slice;
    }

    /** As a bound, a tuple that stops early stands for all that start with it, and not for the one row of that name. */
    @Override
    public boolean isExact() {
        return table.clustering().size() < 2;
    }

    private boolean isShortRow(byte[] prefix) {
        byte[][] values = format.readClustering(new In(prefix, CellFormat.ROWS.length));
        return format.prefix(values, values.length).length < prefix.length;
    }

    private Column columnOf(byte[] name) {
        return flat
                ? requireNonNull(table.inSlot(CellFormat.readSlot(new In(name, CellFormat.ROWS.length))))
                : table.others().get(0);
    }

    private boolean isSortable(int position) {
        return isBytes(nameParts.get(position))
                && table.clustering().get(position).type().kind() != DataType.Kind.BLOB;
    }

    private Object toJava(Column column, byte[] value) {
        return withTuples(column, JavaValues.read(column.type(), value));
    }

    private byte[] fromKeyPart(Column column, Object part) {
        byte[] value = JavaValues.write(column.type(), withoutTuples(part));
        require(
                Objects.deepEquals(toJava(column, value), part),
                "%s has the key %s, which is finer than a %s",
                table,
                part,
                column.type());
        return value;
    }

    private Object withTuples(Column column, @Nullable Object value) {
        if (value == null) {
            throw invalid("%s has COMPACT STORAGE, so its %s cannot be empty or hold a null", table, column);
        }
        return value instanceof List<?> parts
                ? Tuple.of(parts.stream().map(part -> withTuples(column, part)).toArray())
                : value;
    }

    private static Object withoutTuples(Object value) {
        return value instanceof Tuple tuple
                ? tuple.toList().stream().map(CompactMapping::withoutTuples).toList()
                : value;
    }

    private static boolean isBytes(Type<?> type) {
        return type.name().equals(Type.BYTES.name());
    }
}
