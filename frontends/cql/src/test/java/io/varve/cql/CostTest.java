package io.varve.cql;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a query reads follows its answer, and not the size of its table or partition. */
class CostTest extends WithRig {
    @Test
    void slicesPagesAndDistinctQueriesSeekInsteadOfScanning() {
        rig.run("CREATE TABLE t (k int, c int, s int STATIC, v text, PRIMARY KEY (k, c))");
        Prepared insert = rig.session.prepare("INSERT INTO t (k, c, s, v) VALUES (?, ?, 0, 'some text')");
        IntStream.range(0, 80_000).forEach(i -> insert.execute(i % 2, i / 2));
        rig.run("COMPACT");

        assertThat(blocks("SELECT count(*) FROM t", 1)).isGreaterThan(300);
        assertThat(blocks("SELECT * FROM t WHERE k = 0 AND c >= 10000 AND c < 10010", 10))
                .isLessThan(6);
        assertThat(blocks("SELECT * FROM t WHERE k = 0 AND c IN (5, 19000) ORDER BY c DESC", 2))
                .isLessThan(8);
        assertThat(blocks("SELECT * FROM t WHERE k IN (0, 1) ORDER BY c DESC LIMIT 10", 10))
                .isLessThan(12);
        Request merged = rig.session
                .prepare("SELECT * FROM t WHERE k IN (0, 1) ORDER BY c")
                .bind();
        byte[] middle;
        try (Result half = merged.pageSize(20_000).execute()) {
            middle = half.pagingState().orElseThrow();
        }
        long before = blocksSoFar();
        try (Result next = merged.pageSize(10).after(middle).execute()) {
            assertThat(next.page()).hasSize(10);
        }
        assertThat(blocksSoFar() - before).isLessThan(12);
        assertThat(blocks("SELECT DISTINCT k FROM t", 2)).isLessThan(12);
        assertThat(blocks("SELECT * FROM t PER PARTITION LIMIT 3", 6)).isLessThan(12);
    }

    @Test
    void aQueryThroughStorageAttachedIndexesReadsInProportionToItsAnswer() {
        checkAttachedIndexes(20_000);
    }

    @Test
    @Tag("slow")
    void aQueryThroughStorageAttachedIndexesReadsNoMoreInATableTenTimesAsLarge() {
        checkAttachedIndexes(200_000);
    }

    private void checkAttachedIndexes(int rows) {
        rig.run("CREATE TABLE t (k int, c int, n int, odd int, filler text, PRIMARY KEY (k, c))");
        Prepared insert = rig.session.prepare("INSERT INTO t (k, c, n, odd, filler) VALUES (?, ?, ?, ?, ?)");
        IntStream.range(0, rows)
                .forEach(i -> insert.execute(i < rows / 2 ? i / 3 : -1, i, i, i % 2, "filler ".repeat(20)));
        Stream.of("c", "n", "odd").forEach(column -> rig.run("CREATE INDEX ON t (" + column + ") USING 'sai'"));
        rig.run("COMPACT");

        assertThat(blocks("SELECT count(*) FROM t", 1)).isGreaterThan(rows / 30);
        assertThat(blocks("SELECT * FROM t WHERE n >= 600 AND n < 610", 10)).isLessThan(16);
        assertThat(blocks("SELECT * FROM t WHERE c >= 600 AND c < 610", 10)).isLessThan(16);
        assertThat(blocks("SELECT * FROM t WHERE n >= 600 AND n < 610 AND c > 0 AND odd = 1", 5))
                .isLessThan(60);
        assertThat(blocks("SELECT * FROM t WHERE odd = 1 AND n = 601 AND c > 0", 1))
                .isLessThan(10);
        assertThat(blocks("SELECT * FROM t WHERE k = -1 AND n >= " + (rows - 10), 10))
                .isLessThan(20);
        assertThat(blocks("SELECT * FROM t WHERE k = 7 AND n > 0", 3)).isLessThan(4);
        assertThat(blocks("SELECT * FROM t WHERE n > 0 LIMIT 10", 10)).isLessThan(20);
    }

    @Test
    @Tag("slow")
    void anIndexedQueryReadsAsMuchAtAMillionRowsAsAtTenThousand() {
        long[] blocks = IntStream.of(10_000, 1_000_000)
                .mapToLong(rows -> {
                    rig.run("DROP TABLE IF EXISTS t", "CREATE TABLE t (k int PRIMARY KEY, v int)");
                    Prepared insert = rig.session.prepare("INSERT INTO t (k, v) VALUES (?, ?)");
                    IntStream.range(0, rows).forEach(k -> insert.execute(k, k / 10));
                    rig.run("CREATE INDEX ON t (v)", "COMPACT");
                    return blocks("SELECT * FROM t WHERE v = 77", 10);
                })
                .toArray();
        assertThat(blocks[0]).isBetween(10L, 14L);
        assertThat(blocks[1]).isBetween(10L, 14L);
    }

    /** Allocation stands for work: whatever visits every table makes an object for each. */
    @Test
    @Tag("slow")
    void aQueryDoesNoMoreBesideManyEmptyTables() {
        rig.run(
                "CREATE TABLE t (k int PRIMARY KEY, v int)",
                "CREATE INDEX ON t (v)",
                "INSERT INTO t (k, v) VALUES (1, 1)");
        List<String> queries =
                List.of("SELECT * FROM t WHERE v = 1", "SELECT * FROM t WHERE k IN (1, 2)", "SELECT * FROM t");
        List<Long> alone = queries.stream().map(this::leastAllocatedBytes).toList();
        IntStream.range(0, 1500).forEach(i -> rig.run("CREATE TABLE empty" + i + " (k int PRIMARY KEY)"));
        for (int i = 0; i < queries.size(); i++) {
            assertThat(leastAllocatedBytes(queries.get(i))).as(queries.get(i)).isBetween(1L, alone.get(i) * 5 / 4);
        }
    }

    private long leastAllocatedBytes(String query) {
        var threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long least = Long.MAX_VALUE;
        for (int run = 0; run < 20; run++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            Result result = rig.session.execute(query);
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            assertThat(result).hasSize(1);
        }
        return least;
    }

    private long blocks(String query, int rows) {
        long before = blocksSoFar();
        assertThat(rig.rows(query)).hasSize(rows);
        return blocksSoFar() - before;
    }

    private long blocksSoFar() {
        return rig.cql.store().metrics().blocksRead();
    }
}
