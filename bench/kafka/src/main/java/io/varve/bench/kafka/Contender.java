package io.varve.bench.kafka;

import io.varve.kafka.VarveStores;
import java.util.Map;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers;
import org.apache.kafka.streams.state.DslStoreSuppliers;

/** A store, and how it is configured. */
enum Contender {
    VARVE,
    /** As Kafka ships it. */
    ROCKSDB,
    ROCKSDB_TUNED;

    DslStoreSuppliers suppliers() {
        return this == VARVE ? new VarveStores() : BuiltInDslStoreSuppliers.ROCKS_DB;
    }

    Map<String, Object> settings() {
        return this == ROCKSDB_TUNED
                ? Map.of(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, TunedRocksDb.class)
                : Map.of();
    }
}
