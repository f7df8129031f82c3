CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': '1'}  AND durable_writes = true;

CREATE TYPE shop.address (
    street text,
    zip int
);

CREATE TABLE shop.readings (
    sensor int,
    at timestamp,
    place frozen<address>,
    PRIMARY KEY (sensor, at)
) WITH CLUSTERING ORDER BY (at ASC)
    AND bloom_filter_fp_chance = 0.01
    AND caching = '{"keys":"ALL", "rows_per_partition":"10"}'
    AND comment = ''
    AND compaction = {'base_time_seconds': '3600', 'max_sstable_age_days': '365', 'timestamp_resolution': 'MICROSECONDS', 'min_threshold': '4', 'class': 'org.apache.cassandra.db.compaction.DateTieredCompactionStrategy', 'max_threshold': '32'}
    AND compression = {'sstable_compression': ''}
    AND dclocal_read_repair_chance = 0.1
    AND default_time_to_live = 86400
    AND max_index_interval = 2048
    AND min_index_interval = 128
    AND read_repair_chance = 0.0
    AND speculative_retry = '99.0PERCENTILE';
