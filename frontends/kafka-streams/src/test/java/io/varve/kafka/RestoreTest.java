package io.varve.kafka;

import static io.varve.kafka.Tasks.AT_LEAST_ONCE;
import static io.varve.kafka.Tasks.TRANSACTIONAL;
import static io.varve.kafka.Tasks.bytes;
import static io.varve.kafka.Tasks.key;
import static io.varve.kafka.Tasks.values;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.DslStoreFormat;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Restored records are sorted before they are written, which nothing may notice. */
class RestoreTest {
    private static final TopicPartition LOG = new TopicPartition("changelog", 0);

    @RegisterExtension
    final Tasks tasks = new Tasks();

    @TempDir
    Path directory;

    private final KeyValueStore<Bytes, byte[]> store =
            VarveStores.keyValues("store", DslStoreFormat.PLAIN).get();

    @Test
    void restoresAmongReadsAndWritesGiveWhatAMapGives() {
        long seed = Long.getLong("seed", 1);
        var random = new Random(seed);
        Map<Bytes, String> model = new TreeMap<>();
        tasks.open(store, directory, AT_LEAST_ONCE);
        for (int round = 0; round < 300; round++) {
            List<KeyValue<byte[], byte[]>> records = new ArrayList<>();
            for (int count = random.nextInt(20); count > 0; count--) {
                Bytes key = similarKey(random);
                String value = random.nextInt(4) == 0 ? null : round + "." + count;
                model.compute(key, (same, old) -> value);
                records.add(KeyValue.pair(key.get(), value == null ? null : bytes(value)));
            }
            tasks.context.restore("store", records);
            Bytes key = similarKey(random);
            switch (random.nextInt(6)) {
                case 0 -> assertThat(values(store.all())).as("seed %d", seed).isEqualTo(List.copyOf(model.values()));
                case 1 ->
                    assertThat(store.get(key))
                            .as("seed %d", seed)
                            .isEqualTo(model.containsKey(key) ? bytes(model.get(key)) : null);
                case 2 -> {
                    store.put(key, bytes("put"));
                    model.put(key, "put");
                }
                default -> {}
            }
        }
        assertThat(values(store.all())).as("seed %d", seed).isEqualTo(List.copyOf(model.values()));
    }

    @Test
    void aSavedOffsetHasItsRecordsOnDisk(@TempDir Path killed) throws IOException {
        tasks.open(store, directory, TRANSACTIONAL);
        tasks.context.restore("store", List.of(KeyValue.pair(bytes("a"), bytes("restored"))));
        store.commit(Map.of(LOG, 0L));
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, killed.resolve(directory.relativize(file)));
            }
        }
        store.close();

        tasks.open(store, killed, TRANSACTIONAL);
        assertThat(store.committedOffset(LOG)).isZero();
        assertThat(values(store.all())).containsExactly("restored");
    }

    @Test
    void aWindowIsFoundAtOnceUnlessALaterRestoreHasExpiredIt() {
        Duration minute = Duration.ofMinutes(1);
        var windows = VarveStores.windows("windows", minute, minute, false, DslStoreFormat.PLAIN)
                .get();
        tasks.open(windows, directory, AT_LEAST_ONCE);
        for (long start : new long[] {0, 10 * minute.toMillis()}) {
            byte[] key = ByteBuffer.allocate(13).put(bytes("a")).putLong(start).array();
            tasks.context.restore("windows", List.of(KeyValue.pair(key, bytes("at " + start))));
        }
        assertThat(values(windows.fetch(key("a"), 0, Long.MAX_VALUE))).containsExactly("at 600000");
    }

    /** Keys that are prefixes of each other, and that differ before, at and after their eighth byte. */
    private static Bytes similarKey(Random random) {
        byte[] key = new byte[12];
        key[random.nextInt(key.length)] = (byte) random.nextInt(-1, 2);
        return Bytes.wrap(Arrays.copyOf(key, random.nextInt(key.length + 1)));
    }
}
