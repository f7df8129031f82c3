CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': '1'}  AND durable_writes = false;

CREATE TABLE shop.orders (
    id int PRIMARY KEY,
    buyer text
) WITH bloom_filter_fp_chance = 0.01
    AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'}
    AND cdc = false
    AND compaction = {'class': 'org.apache.cassandra.db.compaction.TimeWindowCompactionStrategy', 'compaction_window_size': '1', 'compaction_window_unit': 'DAYS', 'max_threshold': '32', 'min_threshold': '4', 'unsafe_aggressive_sstable_expiration': 'true'}
    AND compression = {'chunk_length_in_kb': '64', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'}
    AND crc_check_chance = 1.0
    AND dclocal_read_repair_chance = 0.1
    AND read_repair_chance = 0.0
    AND speculative_retry = '99PERCENTILE';

CREATE MATERIALIZED VIEW shop.by_buyer AS
    SELECT *
    FROM shop.orders
    WHERE buyer IS NOT NULL AND id IS NOT NULL
    PRIMARY KEY (buyer, id)
    WITH CLUSTERING ORDER BY (id ASC)
    AND dclocal_read_repair_chance = 0.1
    AND default_time_to_live = 0
    AND speculative_retry = '99PERCENTILE';
