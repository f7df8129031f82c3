package io.varve.engine.internal.write;

import io.varve.core.internal.batch.BatchReader;
import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.Group;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Keys;
import io.varve.engine.internal.read.Condition;
import io.varve.engine.internal.version.Family;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The ranges whose conditions are being tested outside the commit lock. All of it is guarded by that lock. */
final class Watches {
    static final class Watch {
        final Condition condition;
        /** Whether a commit may have changed the answer since the flag was last cleared. */
        boolean disturbed;

        private final long row;
        private final boolean spansRows;

        Watch(Condition condition) {
            this.condition = condition;
            KeyRange range = condition.range();
            row = rowId(condition.family().id(), range.from(), range.rowLength());
            spansRows = range.rowLength() == 0;
        }
    }

    /** A range that spans rows lies under its family's empty row. */
    private final Map<Long, Set<Watch>> byRow = new HashMap<>();

    private int spanningRows;

    boolean isEmpty() {
        return byRow.isEmpty();
    }

    void add(List<Watch> watches) {
        for (Watch watch : watches) {
            byRow.computeIfAbsent(watch.row, row -> new HashSet<>()).add(watch);
            spanningRows += watch.spansRows ? 1 : 0;
        }
    }

    /** It does nothing for those that have been removed. */
    void remove(List<Watch> watches) {
        for (Watch watch : watches) {
            Set<Watch> ofRow = byRow.get(watch.row);
            if (ofRow != null && ofRow.remove(watch)) {
                spanningRows -= watch.spansRows ? 1 : 0;
                if (ofRow.isEmpty()) {
                    byRow.remove(watch.row);
                }
            }
        }
    }

    void noteWrite(BatchReader operation) {
        if (operation.deletesRows()) {
            KeyRange deleted = StoredTimestamps.rangeOf(operation);
            byRow.values().forEach(ofRow -> disturb(ofRow, operation.family(), deleted));
            return;
        }
        Entry entry = operation.entry();
        disturb(byRow.get(rowId(operation.family(), entry.key(), entry.rowLength())), operation);
        if (spanningRows > 0) {
            disturb(byRow.get(rowId(operation.family(), entry.key(), 0)), operation);
        }
    }

    void noteChangeOf(Collection<Family> families) {
        byRow.values()
                .forEach(ofRow ->
                        ofRow.forEach(watch -> watch.disturbed |= families.contains(watch.condition.family())));
    }

    private static void disturb(@Nullable Set<Watch> watches, BatchReader operation) {
        if (watches != null) {
            KeyRange written = operation.isGroup() ? spanOf(operation) : StoredTimestamps.rangeOf(operation);
            disturb(watches, operation.family(), written);
        }
    }

    private static void disturb(Set<Watch> watches, int family, KeyRange written) {
        for (Watch watch : watches) {
            watch.disturbed |= watch.condition.family().id() == family
                    && !watch.condition.range().intersect(written).isEmpty();
        }
    }

    private static KeyRange spanOf(BatchReader operation) {
        Group group = operation.group();
        group.moveTo(group.count() - 1);
        byte[] end = Bytes.justAbove(operation.entry().copyOfKey());
        group.moveTo(0);
        return KeyRange.of(operation.entry().copyOfKey(), end);
    }

    private static long rowId(int family, byte[] key, int rowLength) {
        return Keys.rowHash(key, rowLength) + family;
    }
}
