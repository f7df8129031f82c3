package io.varve.sstable.internal;

import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.bytes.NotInlined;
import io.varve.core.internal.collect.LongMap;
import java.util.ArrayList;
import java.util.List;

/**
 * Moves a block's short values into {@link PackedColumn}s, where that saves room. The values of one name go together,
 * whatever the shapes that it is in. Names that are too rare for that, such as the times of a series, share a column.
 */
final class ColumnPacker {
    private static final int MIN_VALUES = 4;

    /** Wider numbers are left plain, where compression may find them repeated. */
    private static final int MAX_BITS = 32;

    private static final int UNSEEN = -1;
    private static final int UNEVEN = -2;

    private static final class Column {
        NumbersBuilder numbers = new NumbersBuilder();
        int width;
        int scale;

        /** From 1, or 0 if its values stay plain. */
        int number;
    }

    /** For each slot: at first its candidate column from 1, and in the end the column that it is in, or 0. */
    final NumbersBuilder slotColumns = new NumbersBuilder();

    private final NumbersBuilder slotWidths = new NumbersBuilder();
    private final NumbersBuilder slotUses = new NumbersBuilder();

    /** The slot of each value. */
    private final NumbersBuilder valueSlots = new NumbersBuilder();

    private final LongMap usesByName = new LongMap(0);
    private final LongMap columnsByName = new LongMap(0);
    private final List<Column> columns = new ArrayList<>();
    private NumbersBuilder decimals = new NumbersBuilder();
    private int candidates;

    /** Takes what it packs out of the values and their offsets, and returns the number of columns. */
    int pack(NumbersBuilder entryShapes, Shapes shapes, NumbersBuilder valueOffsets, ByteWriter values) {
        measureSlots(entryShapes, shapes, valueOffsets);
        assignSlots(shapes);
        collect(valueOffsets, values.array());
        int packed = 0;
        for (Column column : columns.subList(0, candidates)) {
            column.number = isWorthPacking(column) ? ++packed : 0;
        }
        for (int slot = 0; slot < shapes.slots(); slot++) {
            int candidate = slotColumns.getInt(slot);
            slotColumns.set(slot, candidate == 0 ? 0 : columns.get(candidate - 1).number);
        }
        if (packed > 0) {
            keepPlain(valueOffsets, values);
        }
        return packed;
    }

    void writeColumns(ByteWriter out) {
        for (Column column : columns.subList(0, candidates)) {
            if (column.number > 0) {
                out.putByte(column.scale << PackedColumn.SCALE_SHIFT | column.width);
                column.numbers.writeTo(out.putSize(column.numbers.count()));
            }
        }
    }

    private void measureSlots(NumbersBuilder entryShapes, Shapes shapes, NumbersBuilder valueOffsets) {
        slotWidths.truncate(0);
        slotUses.truncate(0);
        valueSlots.truncate(0);
        for (int slot = 0; slot < shapes.slots(); slot++) {
            slotWidths.add(UNSEEN);
            slotUses.add(0);
        }
        for (int entry = 0, value = 0; entry < entryShapes.count(); entry++) {
            int shape = entryShapes.getInt(entry);
            for (int slot = shapes.slotOffsets.getInt(shape); slot < shapes.slotOffsets.getInt(shape + 1); slot++) {
                long width = valueOffsets.get(value + 1) - valueOffsets.get(value);
                long known = slotWidths.get(slot);
                slotWidths.set(
                        slot, width <= PackedColumn.MAX_WIDTH && (known == UNSEEN || known == width) ? width : UNEVEN);
                slotUses.set(slot, slotUses.get(slot) + 1);
                valueSlots.add(slot);
                value++;
            }
        }
    }

    /** Names are known by their hashes, with the width in the lowest bits. A collision only mixes two columns. */
    @NotInlined
    private void assignSlots(Shapes shapes) {
        usesByName.clear();
        columnsByName.clear();
        slotColumns.truncate(0);
        for (int slot = 0; slot < shapes.slots(); slot++) {
            int start = shapes.nameOffsets.getInt(slot);
            long hash = Bytes.hash(shapes.names.array(), start, shapes.nameOffsets.getInt(slot + 1) - start);
            long name = hash << Byte.SIZE | (slotWidths.get(slot) & 0xff);
            usesByName.put(name, usesByName.get(name) + slotUses.get(slot));
            slotColumns.add(name);
        }
        candidates = 0;
        for (int slot = 0; slot < shapes.slots(); slot++) {
            int width = slotWidths.getInt(slot);
            long name = usesByName.get(slotColumns.get(slot)) < MIN_VALUES ? width : slotColumns.get(slot);
            if (width >= 0 && columnsByName.get(name) == 0) {
                columnsByName.put(name, startColumn(width));
            }
            slotColumns.set(slot, width < 0 ? 0 : columnsByName.get(name));
        }
    }

    private int startColumn(int width) {
        if (candidates == columns.size()) {
            columns.add(new Column());
        }
        Column column = columns.get(candidates);
        column.numbers.truncate(0);
        column.width = width;
        column.scale = 0;
        return ++candidates;
    }

    private void collect(NumbersBuilder valueOffsets, byte[] values) {
        for (int value = 0; value < valueSlots.count(); value++) {
            int candidate = slotColumns.getInt(valueSlots.getInt(value));
            if (candidate > 0) {
                Column column = columns.get(candidate - 1);
                int start = valueOffsets.getInt(value);
                long number = column.width == 0 ? 0 : values[start];
                for (int i = 1; i < column.width; i++) {
                    number = number << Byte.SIZE | (values[start + i] & 0xff);
                }
                column.numbers.add(number);
            }
        }
    }

    private boolean isWorthPacking(Column column) {
        if (column.numbers.count() < MIN_VALUES) {
            return false;
        }
        int bits = column.numbers.plan();
        int scale = bits > 0 && (column.width == Float.BYTES || column.width == Double.BYTES) ? toDecimals(column) : 0;
        int decimalBits = scale == 0 ? bits : decimals.plan();
        if (decimalBits < bits) {
            NumbersBuilder integers = column.numbers;
            column.numbers = decimals;
            column.scale = scale;
            decimals = integers;
        }
        return Math.min(bits, decimalBits) <= MAX_BITS;
    }

    /** The least scale at which all of a column's values are decimals, which it leaves in {@link #decimals}, or 0. */
    private int toDecimals(Column column) {
        for (int scale = 1; scale <= PackedColumn.MAX_SCALE; scale++) {
            decimals.truncate(0);
            for (int i = 0; i < column.numbers.count() && decimals.count() == i; i++) {
                long bits = column.numbers.get(i);
                double value =
                        column.width == Double.BYTES ? Double.longBitsToDouble(bits) : Float.intBitsToFloat((int) bits);
                long number = Math.round(value * PackedColumn.divisor(scale));
                if (PackedColumn.decimalBits(number, scale, column.width) == bits) {
                    decimals.add(number);
                }
            }
            if (decimals.count() == column.numbers.count()) {
                return scale;
            }
        }
        return 0;
    }

    private void keepPlain(NumbersBuilder valueOffsets, ByteWriter values) {
        int kept = 0;
        for (int value = 0, start = 0; value < valueSlots.count(); value++) {
            int end = valueOffsets.getInt(value + 1);
            if (slotColumns.get(valueSlots.getInt(value)) == 0) {
                int to = valueOffsets.getInt(kept);
                System.arraycopy(values.array(), start, values.array(), to, end - start);
                valueOffsets.set(++kept, to + end - start);
            }
            start = end;
        }
        valueOffsets.truncate(kept + 1);
        values.truncate(valueOffsets.getInt(kept));
    }
}
