package io.varve.compaction.internal;

import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import io.varve.testkit.ModelCursor;
import io.varve.testkit.Write;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A forward {@link ModelCursor} for each row in turn, since one for thousands of writes is slow. */
final class RowsCursor implements EntryCursor {
    private final TreeMap<String, List<Write>> byRow;
    private Iterator<List<Write>> rows;
    private KeyRange range;
    private ModelCursor row;

    RowsCursor(List<Write> writes) {
        byRow = writes.stream().collect(Collectors.groupingBy(Write::row, TreeMap::new, Collectors.toList()));
    }

    @Override
    public void seek(KeyRange newRange, boolean reversed) {
        range = newRange;
        String first = byRow.floorKey(HexFormat.of().formatHex(range.from()));
        rows = byRow.tailMap(first == null ? "" : first).values().iterator();
        row = new ModelCursor(List.of(), true);
    }

    @Override
    public boolean next() {
        while (!row.next()) {
            if (!rows.hasNext()) {
                return false;
            }
            row = new ModelCursor(rows.next(), true);
            row.seek(range, false);
        }
        return true;
    }

    @Override
    public Entry entry() {
        return row.entry();
    }
}
