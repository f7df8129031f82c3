package io.varve.threads;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Batch;
import io.varve.ColumnFamily;
import io.varve.Options;
import io.varve.Seams;
import io.varve.Type;
import io.varve.Varve;
import io.varve.testkit.Interleavings;
import io.varve.testkit.SimulatedDisk;
import io.varve.testkit.SimulatedScheduler;
import io.varve.testkit.TestClock;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Readers, who take no lock, against commits and flushes of a whole store. Two families each have one row. */
@Tag("slow")
public class StoreInterleavingsTest {
    private static final int FAMILIES = 2;
    /** The classes between the API and those under test. */
    private static final String WAY_IN = "Varve|Store|Columns|ColumnFamily|Batch|BatchContents|PointRead|ReadViews";

    @Test
    void aCommitShowsInAllItsFamiliesAtOnce() {
        commits().thread("putBoth 1").thread("get 0", "get 1").check(200);
    }

    @Test
    void aCommitThatHasReturnedStaysVisibleWhileAnEarlierOneIsPublished() {
        commits()
                .thread("put 0 1")
                .thread("put 1 2", "get 1")
                .afterwards("get 0", "get 1")
                .check(200);
    }

    @Test
    void aLargeCommitShowsInAllItsFamiliesAtOnce() {
        race("PendingWrites|LargeCommits|VersionSet|Snapshots|Family", "FamilyVersion")
                .before("prepareLarge 1")
                .thread("commitLarge")
                .thread("get 0", "get 1", "get 0")
                .check(100);
    }

    @Test
    void aReaderPinsAWholeVersionWhileAFlushFreesTheOneBefore() {
        race("Family|FamilyVersion|RefCounted|Flusher|Freezer", "FlushWorkers|Memtable")
                .thread("get 0")
                .thread("flush 0")
                .afterwards("get 0")
                .check(200);
    }

    @Test
    void theFirstRowToBeCachedNeverOutlivesAWriteThatRacesIt() {
        rowCache().thread("row 1").thread("put 1 1").afterwards("row 1").check(200);
    }

    @Test
    void aRowThatIsBeingCachedNeverOutlivesAWriteThatRacesIt() {
        rowCache()
                .before("cacheAnotherRow 1")
                .thread("row 1")
                .thread("put 1 1")
                .afterwards("row 1")
                .check(200);
    }

    private static Interleavings commits() {
        return race("Committer|StoreLog|CommitSequence", "Family|FamilyVersion|WriteBuffer");
    }

    private static Interleavings rowCache() {
        return race("Query|Results|Cursor|Scan|Committer|RowCache", "BlockCache|WriteBuffer|StoreLog");
    }

    private static Interleavings race(String within, String before) {
        return new Interleavings(Subject.class, Model.class).switching(WAY_IN + "|" + within, before);
    }

    public static final class Subject implements AutoCloseable {
        private final SimulatedDisk disk = new SimulatedDisk();
        private final Varve db = Seams.open(
                Path.of("/db"), Options.defaults().clock(new TestClock()), disk, new SimulatedScheduler(1), Seams.TINY);
        private final List<ColumnFamily<Integer, Integer, byte[]>> families = new ArrayList<>();
        private Batch large;

        /** The first family's cell is in its memtable. The second's is flushed, and the next read of its row caches it. */
        public Subject() {
            for (int family = 0; family < FAMILIES; family++) {
                families.add(db.keyspace("app").family("f" + family, Type.INT, Type.INT, Type.BYTES));
            }
            putBoth(0);
            flush(1);
            row(1);
        }

        public void put(int family, int value) {
            families.get(family).put(0, 0, new byte[] {(byte) value});
        }

        public void putBoth(int value) {
            both(value).commit();
        }

        /** A full batch spills when it is given more. */
        public void prepareLarge(int value) {
            large = both(value)
                    .put(families.get(0), 1, 0, new byte[Seams.TINY.batchBytes()])
                    .delete(families.get(0), 1, 0);
        }

        public void commitLarge() {
            large.commit();
        }

        /** From then on, the family's writers mark what they write. */
        public void cacheAnotherRow(int family) {
            IntStream.range(0, 2).forEach(read -> families.get(family).row(2).list());
        }

        public void flush(int family) {
            families.get(family).flush();
        }

        public int get(int family) {
            return families.get(family).get(0, 0).orElseThrow()[0];
        }

        public int row(int family) {
            return families.get(family).row(0).list().get(0).value()[0];
        }

        @Override
        public void close() {
            db.close();
            assertThat(disk.openHandles()).isZero();
        }

        private Batch both(int value) {
            Batch batch = db.batch();
            families.forEach(family -> batch.put(family, 0, 0, new byte[] {(byte) value}));
            return batch;
        }
    }

    public static final class Model {
        private final int[] values = new int[FAMILIES];
        private int large;

        public void put(int family, int value) {
            values[family] = value;
        }

        public void putBoth(int value) {
            Arrays.fill(values, value);
        }

        public void prepareLarge(int value) {
            large = value;
        }

        public void commitLarge() {
            putBoth(large);
        }

        public void cacheAnotherRow(int family) {}

        public void flush(int family) {}

        public int get(int family) {
            return values[family];
        }

        public int row(int family) {
            return values[family];
        }
    }
}
