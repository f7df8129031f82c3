package io.varve.sstable.internal;

import io.varve.core.internal.bytes.ByteWriter;
import io.varve.testkit.Interleavings;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** With room to spare, the cache is a map. A record of n bytes holds the number n in each. */
@Tag("slow")
public class BlockCacheInterleavingsTest {
    @Test
    void aRecordThatIsReplacedInPlaceIsReadWhole() {
        race().thread("put 1 5", "remove 1")
                .thread("get 1", "get 1")
                .afterwards("get 1")
                .check(300);
    }

    @Test
    void twoNewRecordsNeverTakeOnePlace() {
        race().thread("put 2 20", "get 3")
                .thread("put 3 30", "get 2")
                .afterwards("get 1", "get 2", "get 3")
                .check(300);
    }

    @Test
    void aReadThatMeetsTheCloseHitsOrMissesAndTouchesNoFreedMemory() {
        race().thread("close").thread("get 1", "put 2 20", "get 2").check(300);
    }

    private static Interleavings race() {
        return new Interleavings(Subject.class, Model.class)
                .switching("BlockCache|CacheShard", "NativeMemory|UnsafeMemory|ForeignMemory|MemoryGroup");
    }

    private static byte[] record(int length) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) length);
        return bytes;
    }

    public static final class Subject implements AutoCloseable {
        private final BlockCache cache = new BlockCache(16 << 10);

        public Subject() {
            put(1, 10);
        }

        public void put(int key, int length) {
            cache.put(key, new ByteWriter().put(record(length)), () -> true);
        }

        public String get(int key) {
            byte[][] copy = {null};
            cache.get(key, false, length -> {
                copy[0] = new byte[length];
                return copy[0];
            });
            return Arrays.toString(copy[0]);
        }

        public void remove(int key) {
            cache.remove(key);
        }

        @Override
        public void close() {
            cache.close();
        }
    }

    public static final class Model {
        private final Map<Integer, byte[]> records = new HashMap<>(Map.of(1, record(10)));
        private boolean closed;

        public void put(int key, int length) {
            records.put(key, record(length));
        }

        public String get(int key) {
            return Arrays.toString(closed ? null : records.get(key));
        }

        public void remove(int key) {
            records.remove(key);
        }

        public void close() {
            closed = true;
        }
    }
}
