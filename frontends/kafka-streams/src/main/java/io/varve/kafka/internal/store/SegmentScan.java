package io.varve.kafka.internal.store;

import io.varve.Cursor;
import io.varve.kafka.internal.store.Transaction.Write;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.streams.KeyValue;
import org.jspecify.annotations.Nullable;

/** A range of one segment at one moment: its stored entries, under the writes of the open transaction. */
final class SegmentScan implements AutoCloseable {
    private final Range range;
    private final @Nullable Cursor<byte[], Boolean, byte[]> cursor;
    private final List<Write> writes;

    private int nextWrite;
    private byte @Nullable [] storedRow;
    private boolean storedRowUsed = true;

    SegmentScan(Range range, @Nullable Cursor<byte[], Boolean, byte[]> cursor, List<Write> writes) {
        this.range = range;
        this.cursor = cursor;
        this.writes = writes;
    }

    /** Null at the end. */
    @Nullable
    KeyValue<byte[], byte[]> next() {
        while (true) {
            byte[] stored = peekStored();
            Write write = nextWrite < writes.size() ? writes.get(nextWrite) : null;
            if (write != null && (stored == null || !precedes(stored, write.row()))) {
                nextWrite++;
                storedRowUsed = Arrays.equals(stored, write.row());
                byte[] key = range.keyOf(write.row());
                if (write.value() != null && range.filter().test(key)) {
                    return KeyValue.pair(key, write.copyOfValue());
                }
            } else if (stored == null || cursor == null) {
                return null;
            } else {
                storedRowUsed = true;
                byte[] key = range.keyOf(stored);
                if (range.filter().test(key)) {
                    return KeyValue.pair(key, cursor.value());
                }
            }
        }
    }

    @Override
    public void close() {
        if (cursor != null) {
            cursor.close();
        }
    }

    private byte @Nullable [] peekStored() {
        if (storedRowUsed) {
            storedRow = cursor != null && cursor.next() ? cursor.row() : null;
            storedRowUsed = false;
        }
        return storedRow;
    }

    private boolean precedes(byte[] a, byte[] b) {
        return (range.forward() ? Arrays.compareUnsigned(a, b) : Arrays.compareUnsigned(b, a)) < 0;
    }
}
