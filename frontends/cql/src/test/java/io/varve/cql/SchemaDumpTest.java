package io.varve.cql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Schemas move between Varve and each Cassandra since 2.0, and come from ScyllaDB. */
class SchemaDumpTest extends WithRig {
    private static final Path DUMPS = Path.of("src/test/resources/dumps");

    /** The recorded file is what Cassandra 5.0.9 described, and described again once it had been given that. */
    @ParameterizedTest
    @ValueSource(strings = {"cassandra-5.cql", "cassandra-5-with-internals.cql"})
    void describeGivesCassandrasOwnText(String file) throws IOException {
        String dump = load(file);
        rig.restart();
        assertThat(describe("KEYSPACE shop" + (file.contains("internals") ? " WITH INTERNALS" : "")))
                .isEqualTo(dump);
    }

    /** The recorded file is what Cassandra 5.0.9 described once it had been given what Varve made of the dump. */
    @ParameterizedTest
    @ValueSource(strings = {"cassandra-2.0", "cassandra-2.1", "cassandra-3.11", "scylladb"})
    void anOlderDumpLoadsAndIsDescribedAsCassandra5TakesIt(String release) throws IOException {
        load(release + ".cql");
        assertThat(describe("KEYSPACE shop")).isEqualTo(Files.readString(DUMPS.resolve(release + "-described.cql")));
    }

    @Test
    void driversFindTheNodeAmongTheReplicasWhileTheSchemaKeepsItsDataCentres() {
        rig.run(
                "CREATE KEYSPACE far WITH replication = {'class': 'NetworkTopologyStrategy', 'east': 3, 'west': ['r1', 'r2']}",
                "CREATE KEYSPACE none WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 0}");
        assertThat(rig.rows("SELECT replication FROM system_schema.keyspaces WHERE keyspace_name IN ('far', 'none')"))
                .satisfiesExactly(
                        far -> assertThat(far).endsWith("'datacenter1': '1', 'east': '3', 'west': '2'}"),
                        none -> assertThat(none).endsWith("'replication_factor': '1'}"));
        assertThat(describe("KEYSPACE far")).contains("Strategy', 'east': '3', 'west': '2'}");
    }

    @Test
    void twoTablesCannotHaveOneId() {
        rig.run("CREATE TABLE a (k int PRIMARY KEY) WITH ID = 5a1c395e-b41f-11e5-9f22-ba0be0483c77");
        assertRefused(
                "CREATE TABLE b (k int PRIMARY KEY) WITH ID = 5A1C395E-b41f-11e5-9f22-ba0be0483c77",
                "ks.a already exists");
    }

    @Test
    void aDroppedColumnWhoseTypeIsGoneIsLeftOutOfTheInternals() {
        rig.run(
                "CREATE TYPE u (a int)",
                "CREATE TABLE t (k int PRIMARY KEY, v frozen<u>)",
                "ALTER TABLE t DROP v",
                "DROP TYPE u");
        assertThat(describe("TABLE t WITH INTERNALS"))
                .startsWith("CREATE TABLE ks.t (\n    k int PRIMARY KEY\n)")
                .doesNotContain("ALTER");
    }

    @Test
    void sizeEstimatesCoverTheRingAndFollowTheTable() {
        rig.run("CREATE TABLE t (k int, c int, v blob, PRIMARY KEY (k, c))", "CREATE TABLE empty (k int PRIMARY KEY)");
        Prepared insert = rig.session.prepare("INSERT INTO t (k, c, v) VALUES (?, ?, ?)");
        IntStream.range(0, 10_000).forEach(i -> insert.execute(i / 5, i, new byte[100]));
        rig.run("FLUSH");
        String query =
                "SELECT sum(partitions_count), max(mean_partition_size), count(*) FROM system.size_estimates WHERE keyspace_name = 'ks' AND table_name = ?";
        Row estimate = rig.session.execute(query, "t").first().orElseThrow();
        assertThat(estimate.get(0, long.class)).isBetween(1900L, 2100L);
        assertThat(estimate.get(1, long.class)).isBetween(500L, 600L);
        assertThat(rig.rows(query, "empty")).containsExactly("0 | 0 | 2");
        assertThat(
                        rig.rows(
                                "SELECT range_start, range_end FROM system.table_estimates WHERE keyspace_name = 'ks' AND table_name = 't' AND range_type = 'primary'"))
                .containsExactly("'-9223372036854775808' | '0'", "'0' | '-9223372036854775808'");
    }

    private String load(String file) throws IOException {
        String dump = Files.readString(DUMPS.resolve(file));
        Script.split(dump).forEach(statement -> statement.prepare(rig.session).execute());
        return dump;
    }

    private String describe(String what) {
        return rig.session.execute("DESCRIBE " + what).stream()
                .map(row -> row.get("create_statement", String.class))
                .collect(joining("\n\n", "", "\n"));
    }
}
