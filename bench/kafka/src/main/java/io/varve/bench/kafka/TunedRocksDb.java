package io.varve.bench.kafka;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.DataBlockIndexType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;

/** Gives RocksDB at least Varve's 256 MiB, and its aids to point reads. Kafka has already turned its log off. */
public final class TunedRocksDb implements RocksDBConfigSetter {
    /** One for all of a store's segments, and for the life of the trial. */
    private static final Cache CACHE = new LRUCache(192L << 20);

    @Override
    public void setConfig(String store, Options options, Map<String, Object> settings) {
        var table = (BlockBasedTableConfig) options.tableFormatConfig();
        table.setBlockCache(CACHE).setDataBlockIndexType(DataBlockIndexType.kDataBlockBinaryAndHash);
        options.setTableFormatConfig(table);
        options.setWriteBufferSize(32L << 20);
        options.setMemtablePrefixBloomSizeRatio(0.02);
        options.setMemtableWholeKeyFiltering(true);
        options.setOptimizeFiltersForHits(false); // A key's first count is a miss.
    }

    @Override
    public void close(String store, Options options) {}
}
