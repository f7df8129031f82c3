package io.varve.memtable.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Kind;
import io.varve.core.internal.entry.Lookup;
import io.varve.core.internal.entry.MergeCursor;
import io.varve.testkit.ModelCursor;
import io.varve.testkit.Write;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a read of one row gets from a memtable. */
class RowCursorTest {
    @AutoClose
    private final Rig rig = new Rig(1);

    RowCursorTest() {
        rig.write(List.of(Write.cell("10", "01", 5, "aa"), Write.range("30", "01", "05", 5, 0)));
        rig.writeGroup(List.of(Write.cell("20", "01", 5, "aa"), Write.cell("20", "02", 5, "bb")));
    }

    @Test
    void onlyARowWithACellAGroupOrADeletionCostsACursor() {
        for (String row : List.of("10", "20", "30")) {
            assertThat(ModelCursor.read(cursorIn(row), range(row), false))
                    .isNotEmpty()
                    .isEqualTo(rig.modelStream(rig.lastSequence(), range(row), false));
        }
        assertThat(cursorIn("25")).isNull();
        assertThat(rig.memtable.deletesRows()).isFalse();
    }

    @Test
    void aDeletionOfRowsReachesRowsThatHaveNoNode() {
        Entry start = new Entry().setKey(Write.bytes("15"), 1, 0).set(Kind.TOMBSTONE, 9, 0, 0);
        rig.memtable.deleteRange(start, Write.bytes("28"), 1, 9);

        assertThat(rig.memtable.deletesRows()).isTrue();
        assertThat(ModelCursor.read(cursorIn("25"), range("25"), false)).hasSize(2);
        assertThat(List.of(isDeleted("10"), isDeleted("25"), isDeleted("29"))).containsExactly(false, true, false);
        var cells = new MergeCursor(List.of(rig.memtable.flushCursor(9, 1))).withoutBoundaries();
        assertThat(ModelCursor.read(cells, KeyRange.ALL, false))
                .singleElement()
                .asString()
                .startsWith("10:");
    }

    private boolean isDeleted(String row) {
        var lookup = new Lookup().start(Write.bytes(row + "0107"), 3, 1);
        rig.memtable.lookUp(lookup, 9);
        return lookup.canSkipUpTo(9);
    }

    private EntryCursor cursorIn(String row) {
        return rig.memtable.cursorInRow(9, range(row));
    }

    private static KeyRange range(String row) {
        return KeyRange.row(Write.bytes(row), 1);
    }
}
