# Required, though no socket is ever opened.
cluster_name: bench
endpoint_snitch: SimpleSnitch
listen_address: 127.0.0.1
rpc_address: 127.0.0.1
start_native_transport: false
seed_provider:
  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
    parameters:
      - seeds: 127.0.0.1

# Scans must come in key order, as they do from the other engines.
partitioner: org.apache.cassandra.dht.ByteOrderedPartitioner

storage_compatibility_mode: NONE
sstable:
  selected_format: bti
memtable:
  configurations:
    default:
      class_name: TrieMemtable
memtable_allocation_type: offheap_objects
disk_access_mode: mmap
file_cache_enabled: true
file_cache_size: 256MiB
column_index_size: 4KiB
compaction_throughput: 0MiB/s
auto_snapshot: false
