package io.varve.bench.cassandra;

import io.varve.bench.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.cassandra.config.CassandraRelevantProperties;
import org.apache.cassandra.config.Config;
import org.apache.cassandra.config.DatabaseDescriptor;
import org.apache.cassandra.config.DurationSpec;
import org.apache.cassandra.cql3.QueryProcessor;
import org.apache.cassandra.db.ColumnFamilyStore;
import org.apache.cassandra.db.Keyspace;
import org.apache.cassandra.db.SystemKeyspace;
import org.apache.cassandra.db.commitlog.CommitLog;
import org.apache.cassandra.db.compaction.CompactionManager;
import org.apache.cassandra.dht.Murmur3Partitioner;
import org.apache.cassandra.exceptions.StartupException;
import org.apache.cassandra.schema.Schema;
import org.apache.cassandra.schema.TableMetadata;
import org.apache.cassandra.utils.FBUtilities;

/**
 * Cassandra's storage engine without its server: no gossip, no coordinator and no socket. Its state is static, so a JVM
 * can open only one, once.
 */
public final class CassandraStore implements Store {
    private static final String KEYSPACE = """
            CREATE KEYSPACE IF NOT EXISTS bench
            WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}""";
    private static final String TABLE = """
            CREATE TABLE IF NOT EXISTS bench.cells (k blob, c blob, v blob, PRIMARY KEY (k, c))
            WITH compression = {'class': 'LZ4Compressor', 'chunk_length_in_kb': 4}
            AND compaction = {'class': 'SizeTieredCompactionStrategy'}""";

    private final ColumnFamilyStore cells;
    private final boolean cql;

    /** Takes the steps of {@code CassandraDaemon.setup} that concern storage. */
    public CassandraStore(Path directory, boolean sync, boolean cql) throws IOException, StartupException {
        this.cql = cql;
        CassandraRelevantProperties.STORAGE_DIR.setString(directory.toString());
        CassandraRelevantProperties.TRIGGERS_DIR.setString(directory.toString());
        DatabaseDescriptor.daemonInitialization(() -> config(sync, cql));
        CommitLog.instance.start();
        for (TableMetadata table : SystemKeyspace.metadata().tables) {
            ColumnFamilyStore.scrubDataDirectories(table);
        }
        Schema.instance.loadFromDisk();
        Keyspace.setInitialized();
        CommitLog.instance.recoverSegmentsOnDisk();
        if (Schema.instance.getTableMetadata("bench", "cells") == null) {
            QueryProcessor.executeInternal(KEYSPACE);
            QueryProcessor.executeInternal(cql ? TABLE.replace("c blob", "c bigint") : TABLE);
        }
        cells = Keyspace.open("bench").getColumnFamilyStore("cells");
    }

    @Override
    public Client client() {
        return cql ? new CassandraCqlClient() : new CassandraClient(cells.metadata());
    }

    @Override
    public void settle() {
        cells.forceBlockingFlush(ColumnFamilyStore.FlushReason.USER_FORCED);
        do {
            FBUtilities.waitOnFutures(CompactionManager.instance.submitBackground(cells));
            FBUtilities.sleepQuietly(5);
        } while (CompactionManager.instance.hasOngoingOrPendingTasks());
    }

    /** Under size-tiered compaction each SSTable is a run. */
    @Override
    public Backlog backlog() {
        return new Backlog(cells.getLiveSSTables().size(), Double.NaN);
    }

    /** Leaves nothing to replay, as {@code nodetool drain} does. */
    @Override
    public void close() {
        CommitLog.instance.forceRecycleAllSegments();
        settle();
        try {
            CommitLog.instance.shutdownBlocking();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Config config(boolean sync, boolean cql) {
        Config config = DatabaseDescriptor.loadConfig();
        if (cql) {
            config.partitioner = Murmur3Partitioner.class.getName();
        }
        config.commitlog_sync = sync ? Config.CommitLogSync.batch : Config.CommitLogSync.periodic;
        if (!sync) {
            config.commitlog_sync_period = new DurationSpec.IntMillisecondsBound("10s");
        }
        return config;
    }
}
