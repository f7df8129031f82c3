package io.varve.bench.store;

import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.DataBlockIndexType;
import org.rocksdb.Filter;
import org.rocksdb.FlushOptions;
import org.rocksdb.HyperClockCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** RocksDB, tuned for rows of columns. */
final class RocksStore implements Store {
    /** What one of its keys holds. */
    enum Layout {
        CELLS,
        RECORDS
    }

    private static final long POLL_NANOS = 5_000_000;
    private static final int IDLE_POLLS = 20;

    private final Cache cache;
    private final Filter filter;
    private final Options options;
    private final RocksDB db;
    private final boolean sync;
    private final int rowBytes;
    private final Layout layout;

    RocksStore(Path directory, boolean sync, int rowBytes, CompactionStyle style, Layout layout) {
        RocksDB.loadLibrary();
        this.sync = sync;
        this.rowBytes = rowBytes;
        this.layout = layout;
        // An entry charge of 0 and shard bits of -1 leave both to RocksDB, as it recommends.
        cache = new HyperClockCache(256L << 20, 0, -1, false);
        filter = new BloomFilter(10);
        options = new Options()
                .setCreateIfMissing(true)
                .setCompactionStyle(style)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setWriteBufferSize(64L << 20)
                .setMaxWriteBufferNumber(4)
                .setMaxBackgroundJobs(Math.max(2, Runtime.getRuntime().availableProcessors()))
                .setAllowMmapReads(true)
                .useFixedLengthPrefixExtractor(rowBytes)
                .setMemtablePrefixBloomSizeRatio(0.02) // Over 20 bits for each one-cell row.
                .setTableFormatConfig(new BlockBasedTableConfig()
                        .setBlockSize(4096)
                        .setDataBlockIndexType(DataBlockIndexType.kDataBlockBinaryAndHash)
                        .setBlockCache(cache)
                        .setFilterPolicy(filter)
                        .setWholeKeyFiltering(false));
        try {
            db = RocksDB.open(options, directory.toString());
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    @Override
    public Client client() {
        return layout == Layout.CELLS ? new RocksClient(db, sync, rowBytes) : new RocksRecordClient(db, sync, rowBytes);
    }

    @Override
    public void settle() {
        try (FlushOptions flush = new FlushOptions()) {
            db.flush(flush.setWaitForFlush(true).setAllowWriteStall(true));
            // The Java API cannot wait for compactions, and universal style may call one pending that it never picks.
            for (int idlePolls = 0; idlePolls < IDLE_POLLS; ) {
                boolean pending = db.getLongProperty("rocksdb.compaction-pending") > 0;
                boolean running = db.getLongProperty("rocksdb.num-running-compactions") > 0;
                if (!pending && !running) {
                    return;
                }
                idlePolls = running ? 0 : idlePolls + 1;
                LockSupport.parkNanos(POLL_NANOS);
            }
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    /** Each file of level 0 is a run, and so is each deeper level that has any. */
    @Override
    public Backlog backlog() {
        try {
            long runs = 0;
            for (int level = 0; level < options.numLevels(); level++) {
                long files = Long.parseLong(db.getProperty("rocksdb.num-files-at-level" + level));
                runs += level == 0 ? files : Math.min(1, files);
            }
            return new Backlog((double) runs, (double) db.getLongProperty("rocksdb.estimate-pending-compaction-bytes"));
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    @Override
    public void close() {
        db.close();
        options.close();
        filter.close();
        cache.close();
    }

    static IllegalStateException failed(RocksDBException cause) {
        return new IllegalStateException("RocksDB failed: " + cause.getMessage(), cause);
    }
}
