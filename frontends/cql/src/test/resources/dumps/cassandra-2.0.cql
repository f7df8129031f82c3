CREATE KEYSPACE shop WITH replication = {
  'class': 'SimpleStrategy',
  'replication_factor': '1'
};

USE shop;

CREATE TABLE "Visits" (
  key text,
  column1 'org.apache.cassandra.db.marshal.DateType',
  value blob,
  PRIMARY KEY ((key), column1)
) WITH CLUSTERING ORDER BY (column1 DESC) AND
  bloom_filter_fp_chance=0.010000 AND
  caching='KEYS_ONLY' AND
  comment='who came' AND
  dclocal_read_repair_chance=0.100000 AND
  gc_grace_seconds=864000 AND
  index_interval=128 AND
  read_repair_chance=0.000000 AND
  replicate_on_write='true' AND
  populate_io_cache_on_flush='false' AND
  default_time_to_live=0 AND
  speculative_retry='99.0PERCENTILE' AND
  memtable_flush_period_in_ms=0 AND
  compaction={'cold_reads_to_omit': '0.0', 'class': 'SizeTieredCompactionStrategy'} AND
  compression={'chunk_length_kb': '64', 'crc_check_chance': '0.5', 'sstable_compression': 'SnappyCompressor'};

CREATE TABLE users (
  id uuid,
  name text,
  PRIMARY KEY ((id))
) WITH
  caching='ALL' AND
  speculative_retry='NONE' AND
  compaction={'class': 'LeveledCompactionStrategy'} AND
  compression={};

CREATE INDEX users_name_idx ON users (name);
