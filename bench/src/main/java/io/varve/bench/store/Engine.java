package io.varve.bench.store;

import java.nio.file.Path;
import java.util.Locale;
import org.rocksdb.CompactionStyle;

/** The contenders. */
public enum Engine {
    VARVE,
    ROCKSDB_LEVELED,
    ROCKSDB_UNIVERSAL;

    /** The log is always on. With {@code sync}, each write also waits for the disk. */
    public Store open(Path directory, boolean sync) {
        return switch (this) {
            case VARVE -> new VarveStore(directory, sync);
            case ROCKSDB_LEVELED -> new RocksStore(directory, sync, CompactionStyle.LEVEL);
            case ROCKSDB_UNIVERSAL -> new RocksStore(directory, sync, CompactionStyle.UNIVERSAL);
        };
    }

    public boolean isRocksDb() {
        return this == ROCKSDB_LEVELED || this == ROCKSDB_UNIVERSAL;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
