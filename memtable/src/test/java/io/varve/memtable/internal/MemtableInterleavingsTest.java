package io.varve.memtable.internal;

import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Keys;
import io.varve.core.internal.entry.Kind;
import io.varve.core.internal.entry.Lookup;
import io.varve.core.internal.system.NativeMemory;
import io.varve.testkit.Interleavings;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The one writer against a reader that takes no lock, and that looks at every write as soon as it can. */
@Tag("slow")
public class MemtableInterleavingsTest {
    /** So many fill the row index, so that the next one makes it grow. */
    private static final int ROWS = 21;

    /** Heights follow from the count of insertions. The row's first node and the new one both have four levels. */
    @Test
    void aReaderOfTheSkipListMeetsANewNodeWholeAndAtItsLowestLevelFirst() {
        skipList().thread("put 0 3").thread("get 0 3", "scan 0").check(500);
    }

    @Test
    void aReaderOfAKeyThatIsOverwrittenGetsTheOldValueOrTheNew() {
        race("Memtable|Cells", "SkipList|RowIndex|History|CellFormat")
                .thread("put 0 4")
                .thread("get 0 4")
                .check(300);
    }

    @Test
    void aReaderFindsItsRowWhileTheRowIndexGrows() {
        rowIndex()
                .thread("put " + ROWS + " 0")
                .thread("get 7 0", "get " + ROWS + " 0")
                .check(500);
    }

    @Test
    void aReaderFindsItsCellWhileTheRowGetsANewFirstNode() {
        rowIndex().thread("put 0 1").thread("get 0 4", "get 0 1").check(500);
    }

    private static Interleavings skipList() {
        return race("Memtable|Cells|RowIndex|Finger|SkipList", "Arena|MemtableCursor");
    }

    private static Interleavings rowIndex() {
        return race("Memtable|Cells|RowIndex", "SkipList|Finger|NativeMemory|UnsafeMemory|ForeignMemory");
    }

    private static Interleavings race(String within, String before) {
        return new Interleavings(Subject.class, Model.class).switching(within, before);
    }

    /** Each put has a higher timestamp than the last, and that is its value too. */
    private abstract static class Filled {
        int puts;

        final void fill() {
            IntStream.of(2, 4, 6).forEach(name -> put(0, name));
            IntStream.range(1, ROWS).forEach(row -> put(row, 0));
        }

        abstract void put(int row, int name);
    }

    public static final class Subject extends Filled implements AutoCloseable {
        private final ChunkPool pool = new ChunkPool(16 * ChunkPool.STARTER_BYTES);
        private final Memtable memtable;

        /** It starts in zeros. New memory would hold the same nodes from the last run, and so hide a missing write. */
        public Subject() {
            NativeMemory starter = pool.allocate(ChunkPool.STARTER_BYTES);
            starter.zero(0, starter.capacity());
            pool.free(starter);
            memtable = Memtable.shortLived(pool, bytes -> {});
            fill();
        }

        @Override
        public void put(int row, int name) {
            int number = ++puts;
            byte[] value = {(byte) number};
            memtable.put(
                    new Entry()
                            .setKey(key(row, name), 3, 1)
                            .set(Kind.CELL, number, 0, Entry.NEVER)
                            .setValue(value, 0, 1),
                    number);
        }

        public int get(int row, int name) {
            Lookup lookup = new Lookup().start(key(row, name), 3, 1);
            memtable.lookUp(lookup, Long.MAX_VALUE);
            return lookup.winner() == null ? 0 : valueOf(lookup.winner());
        }

        public List<Integer> scan(int row) {
            List<Integer> values = new ArrayList<>();
            EntryCursor cursor = memtable.cursor(Long.MAX_VALUE);
            for (cursor.seek(KeyRange.row(new byte[] {(byte) row}, 1), false); cursor.next(); ) {
                values.add(valueOf(cursor.entry()));
            }
            return values;
        }

        @Override
        public void close() {
            memtable.release();
            pool.close();
        }

        private static byte[] key(int row, int name) {
            return new byte[] {(byte) row, Keys.NAME_MARKER, (byte) name};
        }

        private static int valueOf(Entry cell) {
            return cell.valueLength() == 1 ? cell.value()[cell.valueOffset()] : -1;
        }
    }

    public static final class Model extends Filled {
        private final TreeMap<Integer, Integer> values = new TreeMap<>();

        public Model() {
            fill();
        }

        @Override
        public void put(int row, int name) {
            values.put(10 * row + name, ++puts);
        }

        public int get(int row, int name) {
            return values.getOrDefault(10 * row + name, 0);
        }

        public List<Integer> scan(int row) {
            return List.copyOf(values.subMap(10 * row, 10 * row + 10).values());
        }
    }
}
