CREATE KEYSPACE shop WITH replication = {'class': 'org.apache.cassandra.locator.NetworkTopologyStrategy', 'datacenter1': ['rack1']} AND durable_writes = true AND tablets = {'enabled': true};

CREATE TABLE shop.items (
    shelf int,
    id int,
    colour text,
    embedding vector<float, 3>,
    PRIMARY KEY (shelf, id)
) WITH CLUSTERING ORDER BY (id ASC)
    AND bloom_filter_fp_chance = 0.01
    AND caching = {'keys': 'ALL', 'rows_per_partition': 'ALL', 'enabled': 'true'}
    AND cdc = {'delta': 'full', 'enabled': 'false', 'postimage': 'false', 'preimage': 'false', 'ttl': '86400'}
    AND comment = ''
    AND compaction = {'class': 'IncrementalCompactionStrategy', 'space_amplification_goal': '1.5', 'sstable_size_in_mb': '1000'}
    AND compression = {'sstable_compression': 'LZ4WithDictsCompressor'}
    AND crc_check_chance = 1
    AND speculative_retry = '99.0PERCENTILE'
    AND paxos_grace_seconds = 864000
    AND per_partition_rate_limit = {'max_reads_per_second': '100'}
    AND tablets = {'min_tablet_count': '8'}
    AND tombstone_gc = {'mode': 'repair', 'propagation_delay_in_seconds': '3600'};

CREATE INDEX by_colour ON shop.items((shelf), colour);

CREATE CUSTOM INDEX near ON shop.items(embedding) USING 'vector_index' WITH OPTIONS = {'search_beam_width': '64', 'similarity_function': 'EUCLIDEAN'};

CREATE MATERIALIZED VIEW shop.by_id AS
    SELECT id, shelf
    FROM shop.items
    WHERE id IS NOT null AND shelf IS NOT null
    PRIMARY KEY (id, shelf)
    WITH CLUSTERING ORDER BY (shelf ASC)
    AND synchronous_updates = true;
