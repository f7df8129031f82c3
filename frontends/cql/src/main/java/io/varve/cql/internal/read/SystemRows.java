package io.varve.cql.internal.read;

import static java.util.stream.Collectors.joining;

import io.varve.cql.internal.plan.Database;
import io.varve.cql.internal.schema.Column;
import io.varve.cql.internal.schema.Index;
import io.varve.cql.internal.schema.KeyspaceOptions;
import io.varve.cql.internal.schema.KeyspaceSchema;
import io.varve.cql.internal.schema.SaiOptions;
import io.varve.cql.internal.schema.Schema;
import io.varve.cql.internal.schema.SystemSchema;
import io.varve.cql.internal.schema.Table;
import io.varve.cql.internal.schema.View;
import io.varve.cql.internal.storage.Partition;
import io.varve.cql.internal.type.Bytes;
import io.varve.cql.internal.type.CqlType;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of the system tables, as maps from column names to Java values. */
final class SystemRows {
    private static final String VIRTUAL = "system_virtual_schema";
    static final String CLUSTER_NAME = "Varve";
    static final String PARTITIONER = "org.apache.cassandra.dht.Murmur3Partitioner";

    /** The node's only one. */
    static final String TOKEN = "0";

    private final Database database;
    private final Schema schema;
    private final InetSocketAddress address;

    SystemRows(Database database, InetSocketAddress address) {
        this.database = database;
        database.catalog().refresh();
        schema = database.catalog().current();
        this.address = address;
    }

    /** @param keys the partitions that are wanted, if not all are. It may give others too */
    List<Map<String, Object>> of(Table table, @Nullable List<byte[]> keys) {
        if (table.keyspace().equals(SystemSchema.TRACES)) {
            return database.traces().rowsOf(table.name());
        } else if (table.name().equals("local")) {
            return List.of(local());
        } else if (table.keyspace().equals(VIRTUAL)) {
            return List.of();
        }
        // In all the others, the first column of the key names a keyspace.
        Stream<KeyspaceSchema> keyspaces = keys == null
                ? schema.keyspaces().values().stream()
                : keys.stream()
                        .map(key -> Bytes.toText(new Partition(table, key).parts()[0]))
                        .distinct()
                        .map(schema.keyspaces()::get)
                        .filter(Objects::nonNull);
        return keyspaces
                .filter(keyspace -> !keyspace.name().equals(VIRTUAL))
                .flatMap(keyspace -> describe(keyspace, table.name())
                        .map(row -> with(row, Map.of(table.partitionKey().get(0).name(), keyspace.name()))))
                .toList();
    }

    /** Drivers choose what to ask by the release. The tests' answers were recorded from this one. */
    private Map<String, Object> local() {
        Map<String, Object> row = new HashMap<>(Map.of(
                "key",
                "local",
                "bootstrapped",
                "COMPLETED",
                "cluster_name",
                CLUSTER_NAME,
                "cql_version",
                "3.4.7",
                "data_center",
                KeyspaceOptions.DATA_CENTER,
                "rack",
                "rack1",
                "native_protocol_version",
                "5",
                "partitioner",
                PARTITIONER,
                "release_version",
                "5.0.9",
                "tokens",
                Set.of(TOKEN)));
        row.put("host_id", idOf(address));
        row.put("schema_version", schema.version(() -> idOf(definitions())));
        for (String role : List.of("broadcast", "listen", "rpc")) {
            row.put(role + "_address", address.getAddress());
            row.put(role + "_port", address.getPort());
        }
        return row;
    }

    private String definitions() {
        return schema.keyspaces().values().stream()
                .flatMap(keyspace -> DescribePlan.all(keyspace, true))
                .map(DescribePlan.Item::statement)
                .collect(joining());
    }

    private Stream<Map<String, Object>> describe(KeyspaceSchema keyspace, String systemTable) {
        return switch (systemTable) {
            case "keyspaces" ->
                Stream.of(Map.of(
                        "durable_writes",
                        keyspace.options().durableWrites(),
                        "replication",
                        keyspace.options().replicationWithThisNode()));
            case "tables" ->
                keyspace.tables().values().stream()
                        .map(table -> with(options(table), Map.of("table_name", table.name(), "flags", flags(table))));
            case "views" ->
                keyspace.views().values().stream()
                        .map(view -> with(
                                options(view.table()),
                                Map.of(
                                        "view_name",
                                        view.name(),
                                        "base_table_id",
                                        view.base().id(),
                                        "base_table_name",
                                        view.base().name(),
                                        "include_all_columns",
                                        view.selectsAll(),
                                        "where_clause",
                                        view.whereClause())));
            case "columns" ->
                keyspace.tablesAndViews()
                        .flatMap(table -> table.columns().stream().map(column -> column(table, column)));
            case "dropped_columns" -> keyspace.tables().values().stream().flatMap(SystemRows::dropped);
            case "types" ->
                keyspace.types().userTypes().values().stream()
                        .map(type -> Map.of(
                                "type_name",
                                type.name(),
                                "field_names",
                                type.fieldNames(),
                                "field_types",
                                type.parts().stream().map(CqlType::toString).toList()));
            case "indexes" -> keyspace.indexes().values().stream().map(SystemRows::index);
            case "IndexInfo" ->
                keyspace.indexes().values().stream()
                        .filter(Index::built)
                        .map(index -> Map.of("index_name", index.name()));
            case "built_views" ->
                keyspace.views().values().stream()
                        .filter(View::built)
                        .map(view -> Map.of("view_name", view.name(), "status_replicated", true));
            case "view_build_status" ->
                keyspace.views().values().stream()
                        .map(view -> Map.of(
                                "view_name",
                                view.name(),
                                "host_id",
                                idOf(address),
                                "status",
                                view.built() ? "SUCCESS" : "STARTED"));
            case "size_estimates" -> estimates(keyspace);
            case "table_estimates" ->
                estimates(keyspace)
                        .flatMap(row -> Stream.of("local_primary", "primary")
                                .map(type -> with(row, Map.of("range_type", type))));
            default -> Stream.empty();
        };
    }

    private static Map<String, Object> options(Table table) {
        Map<String, Object> row = with(
                table.options().all(),
                Map.of("id", table.id(), "dclocal_read_repair_chance", 0.0, "read_repair_chance", 0.0));
        // Cassandra has a null for each of these defaults.
        Map.of("allow_auto_snapshot", true, "cdc", false, "incremental_backups", true, "memtable", "default")
                .forEach(row::remove);
        return row;
    }

    private static Map<String, Object> index(Index index) {
        SaiOptions sai = index.sai();
        Map<String, String> options = new HashMap<>(Map.of("target", index.target()));
        if (sai != null) {
            options.putAll(sai.given());
            options.put("class_name", sai.className());
        }
        return Map.of(
                "table_name",
                index.base().name(),
                "index_name",
                index.name(),
                "kind",
                sai == null ? "COMPOSITES" : "CUSTOM",
                "options",
                options);
    }

    private static Stream<Map<String, Object>> estimates(KeyspaceSchema keyspace) {
        return keyspace.tablesAndViews()
                .filter(table -> table.form() != Table.Form.SYSTEM)
                .flatMap(table -> SizeEstimate.of(keyspace.family(table.name()))
                        .rows()
                        .map(row -> with(row, Map.of("table_name", table.name()))));
    }

    /** Drivers hide columns of tables that are flagged as compact in Cassandra's layout, so none is. */
    private static Set<String> flags(Table table) {
        return table.hasCounters() && !table.others().isEmpty() ? Set.of("compound", "counter") : Set.of("compound");
    }

    private static Map<String, Object> column(Table table, Column column) {
        return Map.of(
                "table_name", table.name(),
                "column_name", column.name(),
                "clustering_order",
                        column.role() != Column.Role.CLUSTERING ? "none" : column.descending() ? "desc" : "asc",
                "column_name_bytes", Bytes.of(column.name()),
                "kind", column.role().name().toLowerCase(Locale.ROOT),
                "position", column.isKey() ? column.position() : -1,
                "type", column.type().toString());
    }

    private static Stream<Map<String, Object>> dropped(Table table) {
        return table.slots().entrySet().stream()
                .filter(slot -> !slot.getValue().droppedAs().isEmpty())
                .map(slot -> Map.of(
                        "table_name", table.name(),
                        "column_name", slot.getKey(),
                        "dropped_time", Instant.ofEpochMilli(slot.getValue().droppedMicros() / 1000),
                        "kind", slot.getValue().wasStatic() ? "static" : "regular",
                        "type", slot.getValue().droppedType()));
    }

    private static Map<String, Object> with(Map<String, Object> row, Map<String, Object> more) {
        Map<String, Object> both = new HashMap<>(row);
        both.putAll(more);
        return both;
    }

    private static UUID idOf(Object named) {
        return UUID.nameUUIDFromBytes(Bytes.of(named.toString()));
    }
}
