CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': '1'}  AND durable_writes = true;

CREATE TYPE shop."Code" (
    "Zip code" int,
    "from" text
);

CREATE TYPE shop.address (
    street text,
    tags frozen<set<frozen<"Code">>>
);

CREATE TABLE shop.hits (
    page text PRIMARY KEY,
    n counter
) WITH ID = a67aef30-0525-11f2-b62c-f17c44b9c2da
    AND additional_write_policy = '99p'
    AND allow_auto_snapshot = true
    AND bloom_filter_fp_chance = 0.1
    AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'}
    AND cdc = false
    AND comment = ''
    AND compaction = {'class': 'org.apache.cassandra.db.compaction.LeveledCompactionStrategy', 'max_threshold': '32', 'min_threshold': '4'}
    AND compression = {'chunk_length_in_kb': '16', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'}
    AND memtable = 'default'
    AND crc_check_chance = 1.0
    AND default_time_to_live = 0
    AND extensions = {}
    AND gc_grace_seconds = 864000
    AND incremental_backups = true
    AND max_index_interval = 2048
    AND memtable_flush_period_in_ms = 0
    AND min_index_interval = 128
    AND read_repair = 'BLOCKING'
    AND speculative_retry = '10ms';

CREATE TABLE shop."Orders" (
    buyer text,
    "select" int,
    day date,
    at timeuuid,
    total decimal static,
    "a ""b""" text,
    e vector<float, 3>,
    home address,
    items map<text, frozen<tuple<int, text>>>,
    back ascii,
    gone int,
    PRIMARY KEY ((buyer, "select"), day, at)
) WITH ID = a636e150-0525-11f2-b62c-f17c44b9c2da
    AND CLUSTERING ORDER BY (day DESC, at ASC)
    AND additional_write_policy = '99p'
    AND allow_auto_snapshot = true
    AND bloom_filter_fp_chance = 0.01
    AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'}
    AND cdc = false
    AND comment = 'It''s a "test"; \ $$ é
on two lines'
    AND compaction = {'class': 'org.apache.cassandra.db.compaction.UnifiedCompactionStrategy', 'scaling_parameters': 'T4'}
    AND compression = {'enabled': 'false'}
    AND memtable = 'default'
    AND crc_check_chance = 1.0
    AND default_time_to_live = 0
    AND extensions = {}
    AND gc_grace_seconds = 864000
    AND incremental_backups = true
    AND max_index_interval = 2048
    AND memtable_flush_period_in_ms = 0
    AND min_index_interval = 128
    AND read_repair = 'BLOCKING'
    AND speculative_retry = '99p';
ALTER TABLE shop."Orders" DROP back USING TIMESTAMP 1000;
ALTER TABLE shop."Orders" ADD back text;
ALTER TABLE shop."Orders" DROP gone USING TIMESTAMP 1000;

CREATE CUSTOM INDEX "Near" ON shop."Orders" (e) USING 'sai' WITH OPTIONS = {'similarity_function': 'euclidean'};

CREATE INDEX "Orders_ab_idx" ON shop."Orders" ("a ""b""");

CREATE CUSTOM INDEX "Orders_items_idx" ON shop."Orders" (keys(items)) USING 'StorageAttachedIndex';

CREATE TABLE shop.users (
    id int PRIMARY KEY,
    age int,
    name text
) WITH ID = a6848c20-0525-11f2-b62c-f17c44b9c2da
    AND additional_write_policy = '99p'
    AND allow_auto_snapshot = true
    AND bloom_filter_fp_chance = 0.01
    AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'}
    AND cdc = false
    AND comment = ''
    AND compaction = {'class': 'org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy', 'max_threshold': '32', 'min_threshold': '4'}
    AND compression = {'chunk_length_in_kb': '16', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'}
    AND memtable = 'default'
    AND crc_check_chance = 1.0
    AND default_time_to_live = 0
    AND extensions = {}
    AND gc_grace_seconds = 60
    AND incremental_backups = true
    AND max_index_interval = 2048
    AND memtable_flush_period_in_ms = 0
    AND min_index_interval = 128
    AND read_repair = 'BLOCKING'
    AND speculative_retry = '99p';

CREATE MATERIALIZED VIEW shop.by_name AS
    SELECT name, id
    FROM shop.users
    WHERE name IS NOT NULL AND id > 5
    PRIMARY KEY (name, id)
 WITH ID = a68c2d40-0525-11f2-b62c-f17c44b9c2da
    AND CLUSTERING ORDER BY (id DESC)
    AND additional_write_policy = '99p'
    AND allow_auto_snapshot = true
    AND bloom_filter_fp_chance = 0.01
    AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'}
    AND cdc = false
    AND comment = ''
    AND compaction = {'class': 'org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy', 'max_threshold': '32', 'min_threshold': '4'}
    AND compression = {'chunk_length_in_kb': '16', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'}
    AND memtable = 'default'
    AND crc_check_chance = 1.0
    AND extensions = {}
    AND gc_grace_seconds = 864000
    AND incremental_backups = true
    AND max_index_interval = 2048
    AND memtable_flush_period_in_ms = 0
    AND min_index_interval = 128
    AND read_repair = 'BLOCKING'
    AND speculative_retry = '99p';
