package io.varve.memtable.internal;

import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.Kind;
import io.varve.core.internal.system.NativeMemory;
import java.util.List;

/**
 * A cell or tombstone, without its key, as the payload of a {@link History} record.
 *
 * <pre>
 * payload = shape:4 timestamp:8 [ttlMillis:8 deletionTimeMillis:8] value
 * shape   = the value's length, above a bit for the optional fields, above two bits of kind
 * </pre>
 */
final class CellFormat {
    private static final int SHAPE = History.PAYLOAD;
    private static final int TIMESTAMP = SHAPE + 4;
    private static final int TTL = TIMESTAMP + 8;
    private static final int DELETION_TIME = TTL + 8;

    private static final int KIND_MASK = 3;
    private static final int MORTAL = 4;
    private static final int LENGTH_SHIFT = 3;
    private static final List<Kind> KINDS = List.of(Kind.values());

    private CellFormat() {}

    /** Writes an entry in front of a chain or NIL, and returns its record. */
    @SuppressWarnings("EnumOrdinal") // It never leaves memory.
    static int push(Arena arena, int previous, long sequence, Entry entry) {
        boolean mortal = entry.deletionTimeMillis() != Entry.NEVER || entry.ttlMillis() != 0;
        int record = History.push(arena, previous, sequence, valueField(mortal) + entry.valueLength());
        NativeMemory chunk = arena.chunk(record);
        int offset = Arena.offset(record);
        int shape = (entry.valueLength() << LENGTH_SHIFT)
                | (mortal ? MORTAL : 0)
                | entry.kind().ordinal();
        chunk.putInt(offset + SHAPE, shape);
        chunk.putLong(offset + TIMESTAMP, entry.timestamp());
        if (mortal) {
            chunk.putLong(offset + TTL, entry.ttlMillis());
            chunk.putLong(offset + DELETION_TIME, entry.deletionTimeMillis());
        }
        chunk.putBytes(offset + valueField(mortal), entry.value(), entry.valueOffset(), entry.valueLength());
        return record;
    }

    static long timestamp(Arena arena, int record) {
        return arena.getLong(record, TIMESTAMP);
    }

    /** Fills in all of an entry but its key. The value is copied into the buffer. */
    static Entry read(Arena arena, int record, ByteWriter buffer, Entry entry) {
        NativeMemory chunk = arena.chunk(record);
        int offset = Arena.offset(record);
        int shape = chunk.getInt(offset + SHAPE);
        boolean mortal = (shape & MORTAL) != 0;
        int length = shape >>> LENGTH_SHIFT;
        buffer.clear().extend(length);
        chunk.getBytes(offset + valueField(mortal), buffer.array(), 0, length);
        return entry.set(
                        KINDS.get(shape & KIND_MASK),
                        chunk.getLong(offset + TIMESTAMP),
                        mortal ? chunk.getLong(offset + TTL) : 0,
                        mortal ? chunk.getLong(offset + DELETION_TIME) : Entry.NEVER)
                .setValue(buffer.array(), 0, length);
    }

    private static int valueField(boolean mortal) {
        return (mortal ? DELETION_TIME : TIMESTAMP) + Long.BYTES;
    }
}
