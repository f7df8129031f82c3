package org.apache.kafka.streams.state.internals;

import io.varve.kafka.VarveStores;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.DslStoreFormat;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.WindowStore;
import org.junit.jupiter.api.Tag;

/** Kafka's own suite. Its hooks are package-private, hence the package. */
@Tag("slow")
class WindowContractTest extends AbstractWindowBytesStoreTest {
    /** Some tests open a second store beside the first, and two cannot share a directory. */
    private int stores;

    @Override
    <K, V> WindowStore<K, V> buildWindowStore(
            long retention, long size, boolean retainDuplicates, Serde<K> keys, Serde<V> values) {
        var supplier = VarveStores.windows(
                "windows-" + stores++,
                Duration.ofMillis(retention),
                Duration.ofMillis(size),
                retainDuplicates,
                DslStoreFormat.PLAIN);
        return Stores.windowStoreBuilder(supplier, keys, values).build();
    }
}
