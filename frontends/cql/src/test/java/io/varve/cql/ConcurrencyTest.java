package io.varve.cql;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Type;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What reads before it writes loses nothing to other threads. */
class ConcurrencyTest extends WithRig {
    private static final int THREADS = 4;
    private static final int STEPS = 400;

    @Test
    void conditionsAndCountersLoseNoUpdate() {
        rig.run(
                "CREATE TABLE t (k int PRIMARY KEY, v int)",
                "INSERT INTO t (k, v) VALUES (0, 0)",
                "CREATE TABLE tally (k int, c int, n counter, PRIMARY KEY (k, c)) WITH COMPACT STORAGE");
        var tally = rig.cql.store().keyspace("ks").family("tally", Type.INT, Type.INT, Type.LONG);
        together(
                random -> {
                    Result result = rig.session.execute("UPDATE t SET v = 1 WHERE k = 0 IF v = 0");
                    while (!result.wasApplied()) {
                        int seen = result.first().orElseThrow().get("v", Integer.class);
                        result = rig.session.execute("UPDATE t SET v = ? WHERE k = 0 IF v = ?", seen + 1, seen);
                    }
                    rig.run("UPDATE tally SET n = n + 1 WHERE k = 0 AND c = 0");
                    tally.increment(0, 0, 1);
                },
                () -> {});

        assertThat(rig.rows("SELECT v FROM t")).containsExactly("" + THREADS * STEPS);
        assertThat(tally.get(0, 0)).hasValue(2L * THREADS * STEPS);
    }

    @Test
    void anIndexAndAViewAreBuiltWhileWritesGoOn() {
        rig.run("CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c))");
        Prepared insert = rig.session.prepare("INSERT INTO t (k, c, v) VALUES (?, ?, ?)");
        IntStream.range(0, 4000).forEach(i -> insert.execute(i % 4, i / 4, i % 2));
        together(
                random -> insert.execute(random.nextInt(4), random.nextInt(1200), random.nextInt(2)),
                () -> rig.run(
                        "CREATE INDEX ON t (v)",
                        "CREATE MATERIALIZED VIEW by_v AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL AND v IS NOT NULL PRIMARY KEY (v, k, c)"));

        List<String> ones = rig.rows("SELECT k, c, v FROM t").stream()
                .filter(row -> row.endsWith("| 1"))
                .toList();
        assertThat(rig.rows("SELECT k, c, v FROM t WHERE v = 1")).isEqualTo(ones);
        assertThat(rig.rows("SELECT k, c, v FROM by_v WHERE v = 1").stream().sorted())
                .isEqualTo(ones.stream().sorted().toList());
    }

    @Test
    void aPageSeesABatchWholeOrNotAtAll() {
        rig.run("CREATE TABLE t (k int, c int, s int STATIC, v int, PRIMARY KEY (k, c))", "CREATE INDEX ON t (c)");
        Prepared write = rig.session.prepare("UPDATE t SET s = :n, v = :n WHERE k IN (1, 2, 3) AND c = 1");
        together(
                random -> {
                    write.bindByName(Map.of("n", random.nextInt())).execute();
                    String where = List.of("k IN (1, 2, 3)", "k = 1 ORDER BY c DESC", "c = 1")
                            .get(random.nextInt(3));
                    assertThat(rig.session.execute("SELECT s, v FROM t WHERE " + where).stream()
                                    .flatMap(row -> Stream.of(row.get(0), row.get(1)))
                                    .distinct())
                            .hasSize(1);
                },
                () -> {});
    }

    private static void together(Consumer<Random> step, Runnable meanwhile) {
        List<CompletableFuture<Void>> threads = IntStream.range(0, THREADS)
                .mapToObj(Random::new)
                .map(random -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, STEPS).forEach(i -> step.accept(random)),
                        task -> new Thread(task).start()))
                .toList();
        meanwhile.run();
        threads.forEach(CompletableFuture::join);
    }
}
