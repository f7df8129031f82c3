package org.apache.kafka.streams.state.internals;

import io.varve.kafka.VarveStores;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.DslStoreFormat;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Tag;

/** Kafka's own suite. Its hooks are package-private, hence the package. */
@Tag("slow")
class KeyValueContractTest extends AbstractKeyValueStoreTest {
    @Override
    @SuppressWarnings("unchecked")
    protected <K, V> KeyValueStore<K, V> createKeyValueStore(StateStoreContext context) {
        KeyValueStore<K, V> created = Stores.keyValueStoreBuilder(
                        VarveStores.keyValues("my-store", DslStoreFormat.PLAIN),
                        (Serde<K>) context.keySerde(),
                        (Serde<V>) context.valueSerde())
                .build();
        created.init(context, created);
        return created;
    }
}
