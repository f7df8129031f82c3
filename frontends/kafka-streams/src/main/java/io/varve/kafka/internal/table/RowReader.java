package io.varve.kafka.internal.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;

/** Reads part of a row at one moment, while another thread writes. */
public final class RowReader {
    private RowReader() {}

    /** The first live cells between two columns, both included, each under its column. */
    public static List<KeyValue<Bytes, byte[]>> read(
            ReadOnlyKeyValueStore<Bytes, byte[]> store,
            byte[] row,
            Bytes first,
            Bytes last,
            int limit,
            long nowMillis) {
        List<KeyValue<Bytes, byte[]>> cells = new ArrayList<>();
        if (row.length > RowKeys.MAX_BYTES || first.compareTo(last) > 0) {
            return cells;
        }
        Bytes wholeRow = RowKeys.key(row, RowKeys.WHOLE_ROW);
        while (true) {
            byte[] deletion = store.get(wholeRow);
            try (var entries = store.range(RowKeys.key(row, first), RowKeys.key(row, last))) {
                boolean any = entries.hasNext(); // Streams opens its iterator lazily.
                if (!Arrays.equals(deletion, store.get(wholeRow))) {
                    continue; // The deletion and the cells are of different moments.
                }
                for (; any && cells.size() < limit; any = entries.hasNext()) {
                    KeyValue<Bytes, byte[]> entry = entries.next();
                    if (Cells.isLive(entry.value, nowMillis) && !Cells.isUnder(entry.value, deletion)) {
                        cells.add(KeyValue.pair(RowKeys.columnOf(entry.key), entry.value));
                    }
                }
                return cells;
            }
        }
    }
}
