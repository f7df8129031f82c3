package io.varve.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VectorSearchTest extends WithRig {
    private static final int DIMENSION = 20;

    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(strings = {"cosine", "dot_product", "euclidean"})
    void aSearchGivesExactlyTheNearestRowsThatMatch(String function) {
        create(function);
        List<float[]> vectors = fill(2000);
        float[] target = vector();
        List<Integer> expected = IntStream.range(0, vectors.size())
                .filter(id -> id % 10 < 3)
                .boxed()
                .sorted(Comparator.comparingDouble(id -> distance(function, vectors.get(id), target)))
                .limit(25)
                .toList();
        Request search = rig.session
                .prepare("SELECT id FROM t WHERE kind < 3 ORDER BY e ANN OF ? LIMIT 25")
                .bind((Object) target);
        assertThat(ids(search)).isEqualTo(expected);
        assertThat(ids(search.pageSize(4))).isEqualTo(expected);
    }

    @Test
    void rowsThatTieComeOnceEachFromPageToPage() {
        create("euclidean");
        float[] same = vector();
        IntStream.range(0, 30).forEach(id -> rig.session.execute("INSERT INTO t (id, e) VALUES (?, ?)", id, same));
        List<Integer> stored =
                ids(rig.session.prepare("SELECT id FROM t LIMIT 20").bind());
        assertThat(ids(rig.session
                        .prepare("SELECT id FROM t ORDER BY e ANN OF ? LIMIT 20")
                        .bind((Object) vector())
                        .pageSize(3)))
                .isEqualTo(stored);
    }

    @Test
    void aSearchHoldsItsLimitAndNotTheTable() {
        create("cosine");
        fill(20_000);
        long[] peakBytes = {0};
        Request search = rig.session
                .prepare("SELECT id FROM t ORDER BY e ANN OF ? LIMIT 10")
                .bind((Object) vector())
                .watchedBy((steps, heapBytes) -> peakBytes[0] = Math.max(peakBytes[0], heapBytes));
        assertThat(ids(search)).hasSize(10);
        assertThat(peakBytes[0]).isBetween(1L, 16L << 10);
        assertThat(rig.cql
                        .store()
                        .keyspace("ks")
                        .find("index:t_e_idx")
                        .orElseThrow()
                        .rows()
                        .count())
                .isZero();
    }

    @Test
    void aVectorThatCannotBeRankedIsRefusedOrIfItCameBeforeTheIndexLeftOut() {
        rig.run(
                "CREATE TABLE t (id int PRIMARY KEY, e vector<float, 2>)",
                "INSERT INTO t (id, e) VALUES (1, [0, 0])",
                "INSERT INTO t (id, e) VALUES (2, [NaN, 1])",
                "INSERT INTO t (id, e) VALUES (3, [1, 1])",
                "CREATE INDEX ON t (e) USING 'sai'");
        assertThat(rig.rows("SELECT id, e FROM t ORDER BY e ANN OF [1, 0] LIMIT 5"))
                .containsExactly("3 | [1.0, 1.0]");
        assertRefused("UPDATE t SET e = [0, 0] WHERE id = 3", "zeros has no cosine");
        assertRefused("INSERT INTO t JSON '{\"id\": 3, \"e\": [1e30, 0]}'", "1.0E30");
        assertRefused("SELECT id FROM t ORDER BY e ANN OF [0, 0] LIMIT 1", "zeros has no cosine");
        assertRefused("SELECT id FROM t ORDER BY e ANN OF [NaN, 0] LIMIT 1", "NaN");
    }

    @Test
    void aVeryShortVectorIsRankedByItsDirection() {
        rig.run(
                "CREATE TABLE t (id int PRIMARY KEY, e vector<float, 2>)",
                "CREATE INDEX ON t (e) USING 'sai'",
                "INSERT INTO t (id, e) VALUES (1, [1, 0])",
                "INSERT INTO t (id, e) VALUES (2, [1e-30, 1e-29])",
                "INSERT INTO t (id, e) VALUES (3, [0, 1])",
                "INSERT INTO t (id, e) VALUES (4, [-1e-44, 0])");
        for (String target : List.of("[1, 0]", "[1e-30, 0]")) {
            assertThat(rig.rows("SELECT id FROM t ORDER BY e ANN OF " + target + " LIMIT 5"))
                    .containsExactly("1", "2", "3", "4");
        }
    }

    @Test
    void aVectorIsAListInJavaAndKeepsItsDimension() {
        rig.run("CREATE TABLE t (id int PRIMARY KEY, e vector<float, 2>, w vector<text, 2>)");
        Prepared insert = rig.session.prepare("INSERT INTO t (id, e, w) VALUES (1, ?, ?)");
        insert.execute(List.of(1, 0.5), List.of("", "é"));
        Row row = rig.session.execute("SELECT e, w FROM t").first().orElseThrow();
        assertThat(row.getValues()).isEqualTo(Map.of("e", List.of(1f, 0.5f), "w", List.of("", "é")));
        assertThat(row.columns().get(0).type().dimension()).isEqualTo(2);
        for (Object wrong : List.of(new float[3], List.of(1f), ByteBuffer.allocate(7), Arrays.asList(1f, null))) {
            assertThatThrownBy(() -> insert.execute(wrong, null))
                    .isInstanceOf(InvalidQueryException.class)
                    .hasMessageContaining("vector<float, 2>");
        }
    }

    @Test
    void aTransactionFindsItsOwnVectors() {
        create("euclidean");
        fill(50);
        float[] target = vector();
        int nearest = rig.session.transact(tx -> {
            tx.execute("INSERT INTO t (id, kind, e) VALUES (-1, 5, ?)", (Object) target);
            return tx.execute("SELECT id FROM t WHERE kind > 4 ORDER BY e ANN OF ? LIMIT 1", (Object) target)
                    .first()
                    .orElseThrow()
                    .get(0, int.class);
        });
        assertThat(nearest).isEqualTo(-1);
    }

    private void create(String function) {
        rig.run(
                "CREATE TABLE t (id int PRIMARY KEY, kind int, e vector<float, " + DIMENSION + ">)",
                "CREATE INDEX ON t (e) USING 'sai' WITH OPTIONS = {'similarity_function': '" + function + "'}",
                "CREATE INDEX ON t (kind) USING 'sai'");
    }

    private List<float[]> fill(int rows) {
        Prepared insert = rig.session.prepare("INSERT INTO t (id, kind, e) VALUES (?, ?, ?)");
        List<float[]> vectors = Stream.generate(this::vector).limit(rows).toList();
        IntStream.range(0, rows).forEach(id -> insert.execute(id, id % 10, vectors.get(id)));
        return vectors;
    }

    private float[] vector() {
        float[] vector = new float[DIMENSION];
        for (int i = 0; i < DIMENSION; i++) {
            vector[i] = (float) random.nextGaussian();
        }
        return vector;
    }

    private static double distance(String function, float[] a, float[] b) {
        return switch (function) {
            case "cosine" -> -dot(a, b) / Math.sqrt(dot(a, a));
            case "dot_product" -> -dot(a, b);
            default -> dot(a, a) - 2 * dot(a, b);
        };
    }

    private static double dot(float[] a, float[] b) {
        return IntStream.range(0, a.length)
                .mapToDouble(i -> (double) a[i] * b[i])
                .sum();
    }

    private static List<Integer> ids(Request request) {
        return request.execute().stream().map(row -> row.get(0, Integer.class)).toList();
    }
}
