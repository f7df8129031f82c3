package io.varve.cql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Any query through storage-attached indexes gives what a filter over all rows does, in pages of any size. The tables are
 * large enough that a query changes between scanning and looking up, and that a range overflows its memory.
 */
class AttachedIndexProperties extends WithRig {
    private static final int ROWS = 2400;

    private record Stored(int a, int b, int c, int s, int n, int e, Set<Integer> tags) {}

    private record Relation(String text, Predicate<Stored> holds) {}

    private Random random;

    /** Long keys fill a range's memory with about a thousand rows. */
    @ParameterizedTest
    @CsvSource({"1, 4, 0", "2, 60, 0", "3, 12, 4000"})
    void queriesEqualAFilterOverAllRows(long seed, int partitionsPerPart, int paddingBytes) {
        random = new Random(Long.getLong("varve.seed", 0) + seed);
        fill(partitionsPerPart, "x".repeat(paddingBytes));
        List<Stored> table = rig.session.execute("SELECT * FROM t").stream()
                .map(AttachedIndexProperties::read)
                .toList();
        int found = 0;
        for (int i = 0; i < (paddingBytes > 0 ? 25 : 120); i++) {
            List<Relation> relations = relations(partitionsPerPart);
            String query =
                    relations.stream().map(Relation::text).collect(joining(" AND ", "SELECT * FROM t WHERE ", ""));
            List<Stored> expected = table.stream()
                    .filter(row -> relations.stream().allMatch(each -> each.holds.test(row)))
                    .toList();
            Request request = rig.session.prepare(query).bind().pageSize(1 + random.nextInt(1 + expected.size()));
            assertThat(
                            i % 2 == 0
                                    ? request.execute().stream()
                                            .map(AttachedIndexProperties::read)
                                            .toList()
                                    : resumed(request))
                    .as("seed %d: %s", seed, query)
                    .isEqualTo(expected);
            found += expected.size();
        }
        assertThat(found).isGreaterThan(ROWS);
    }

    /** Most rows match the range, and so it overflows; but the other filter rejects them, and so it is gathered. */
    @Test
    void aRangeThatOverflowsItsMemoryIsGatheredAgainAndLosesNoRow() {
        random = new Random(4);
        fill(12, "x".repeat(4000));
        long[] peakBytes = {0};
        Result result = rig.session
                .prepare("SELECT a, b, c FROM t WHERE n >= 50 AND u = 0 ALLOW FILTERING")
                .bind()
                .watchedBy((steps, heapBytes) -> peakBytes[0] = Math.max(peakBytes[0], heapBytes))
                .execute();
        assertThat(result.stream().map(Row::toString))
                .isNotEmpty()
                .isEqualTo(rig.session.execute("SELECT a, b, c, n, u FROM t").stream()
                        .filter(row -> row.get("n", int.class) >= 50 && row.get("u", int.class) == 0)
                        .map(row -> "{a: %s, b: %s, c: %s}".formatted(row.get(0), row.get(1), row.get(2)))
                        .toList());
        assertThat(peakBytes[0]).isBetween(3L << 20, 5L << 20);
    }

    private void fill(int parts, String padding) {
        rig.run(
                "CREATE TABLE t (a int, b int, c int, p text, s int STATIC, n int, e int, u int, tags set<int>, PRIMARY KEY ((a, b), c, p)) WITH CLUSTERING ORDER BY (c DESC)");
        Stream.of("a", "c", "s", "n", "e", "tags")
                .forEach(column -> rig.run("CREATE INDEX ON t (" + column + ") USING 'sai'"));
        Prepared insert =
                rig.session.prepare("INSERT INTO t (a, b, c, p, s, n, e, u, tags) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
        for (int i = 0; i < ROWS; i++) {
            insert.execute(
                    random.nextInt(parts),
                    random.nextInt(parts),
                    random.nextInt(1000),
                    padding,
                    random.nextInt(1000),
                    random.nextInt(1000),
                    random.nextInt(3),
                    random.nextInt(20),
                    List.of(random.nextInt(4), random.nextInt(200)));
            if (i == ROWS / 2) {
                rig.run("FLUSH");
            }
        }
    }

    private List<Relation> relations(int parts) {
        int value = random.nextInt(3);
        int tag = random.nextInt(6);
        int a = random.nextInt(parts);
        int b = random.nextInt(parts);
        List<Relation> all = new ArrayList<>(List.of(
                range("c", 1000, Stored::c),
                range("s", 1000, Stored::s),
                range("n", 1000, Stored::n),
                new Relation("e = " + value, row -> row.e == value),
                new Relation("tags CONTAINS " + tag, row -> row.tags.contains(tag)),
                random.nextBoolean()
                        ? range("a", parts, Stored::a)
                        : new Relation("a = " + a + " AND b = " + b, row -> row.a == a && row.b == b)));
        Collections.shuffle(all, random);
        return all.subList(0, 1 + random.nextInt(3));
    }

    private Relation range(String column, int values, ToIntFunction<Stored> valueOf) {
        int low = random.nextInt(values);
        int high = low + random.nextInt(random.nextBoolean() ? values : 1 + values / 20);
        return switch (random.nextInt(3)) {
            case 0 -> new Relation(column + " > " + low, row -> valueOf.applyAsInt(row) > low);
            case 1 -> new Relation(column + " <= " + low, row -> valueOf.applyAsInt(row) <= low);
            default ->
                new Relation(
                        "%1$s >= %2$d AND %1$s < %3$d".formatted(column, low, high),
                        row -> valueOf.applyAsInt(row) >= low && valueOf.applyAsInt(row) < high);
        };
    }

    /** Each page is a new query, as it is for a server's client. */
    private static List<Stored> resumed(Request request) {
        List<Stored> rows = new ArrayList<>();
        for (Request next = request; next != null; ) {
            try (Result page = next.execute()) {
                page.page().forEach(row -> rows.add(read(row)));
                next = page.pagingState().map(request::after).orElse(null);
            }
        }
        return rows;
    }

    @SuppressWarnings("unchecked")
    private static Stored read(Row row) {
        return new Stored(
                row.get("a", int.class),
                row.get("b", int.class),
                row.get("c", int.class),
                row.get("s", int.class),
                row.get("n", int.class),
                row.get("e", int.class),
                row.get("tags", Set.class));
    }
}
