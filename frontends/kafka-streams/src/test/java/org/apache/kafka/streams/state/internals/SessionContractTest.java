package org.apache.kafka.streams.state.internals;

import io.varve.kafka.VarveStores;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.DslStoreFormat;
import org.apache.kafka.streams.state.SessionStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;

/** Kafka's own suite. Its hooks are package-private, hence the package. */
@Tag("slow")
class SessionContractTest extends AbstractSessionBytesStoreTest {
    /** Some tests open a second store beside the first, and two cannot share a directory. */
    private final List<SessionStore<?, ?>> stores = new ArrayList<>();

    @Override
    <K, V> SessionStore<K, V> buildSessionStore(long retention, Serde<K> keys, Serde<V> values) {
        var supplier =
                VarveStores.sessions("sessions-" + stores.size(), Duration.ofMillis(retention), DslStoreFormat.PLAIN);
        SessionStore<K, V> store =
                Stores.sessionStoreBuilder(supplier, keys, values).build();
        stores.add(store);
        return store;
    }

    /** Chooses what is expected of a persistent store that can also find sessions by their ends. */
    @Override
    StoreType storeType() {
        return StoreType.RocksDBTimeOrderedSessionStoreWithIndex;
    }

    @AfterEach
    void closeStores() {
        stores.forEach(SessionStore::close);
    }
}
