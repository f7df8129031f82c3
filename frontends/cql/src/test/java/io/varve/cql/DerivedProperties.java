package io.varve.cql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.ColumnFamily;
import io.varve.Options;
import io.varve.Seams;
import io.varve.Varve;
import io.varve.testkit.DiskOperation;
import io.varve.testkit.SimulatedDisk;
import io.varve.testkit.SimulatedScheduler;
import io.varve.testkit.TestClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * An index and a view equal a filtered scan of their table: after transactions and their rivals, writes out of order and within a compaction that
 * purges, expiry, steps of the clock both ways, salvage, and a crash at any call of the disk, while they are being built
 * too. {@code -Dvarve.seed} and {@code -Dvarve.tries} choose other histories.
 */
class DerivedProperties {
    private static final List<String> DERIVED = List.of(
            "INDEX IF NOT EXISTS by_v ON t (v)",
            "INDEX IF NOT EXISTS by_c ON t (c)",
            "INDEX IF NOT EXISTS by_s ON t (s)",
            "INDEX IF NOT EXISTS by_l ON t (l)",
            "INDEX IF NOT EXISTS by_m ON t (ENTRIES(m))",
            "INDEX IF NOT EXISTS sai_w ON t (w) USING 'sai'",
            "INDEX IF NOT EXISTS sai_c ON t (c) USING 'sai'",
            "INDEX IF NOT EXISTS sai_s ON t (s) USING 'sai'",
            "INDEX IF NOT EXISTS sai_g ON t (g) USING 'sai' WITH OPTIONS = {'case_sensitive': 'false'}",
            "INDEX IF NOT EXISTS sai_e ON t (e) USING 'sai' WITH OPTIONS = {'similarity_function': 'euclidean'}",
            "MATERIALIZED VIEW IF NOT EXISTS of_v AS SELECT k, c, v, w, l FROM t WHERE k IS NOT NULL AND c IS NOT NULL AND v IS NOT NULL PRIMARY KEY (v, k, c)",
            "MATERIALIZED VIEW IF NOT EXISTS of_c AS SELECT k, c, w, m FROM t WHERE k IS NOT NULL AND c > 0 PRIMARY KEY (c, k)");
    private static final String SHOWN =
            "k, c, s, v, w, l, m, g, e, writetime(v), writetime(w) AS w_at, ttl(w) AS w_ttl";
    private static final int VALUES = 3;
    private static final String TRANSACTION = "-- a transaction of:\n";
    private static final String RIVAL = "/* a rival */ ";

    private final TestClock clock = new TestClock();
    private Random random;
    private SimulatedDisk disk;
    private Cql cql;
    private Session session;
    private int crashesInBuilds;
    private int comparedRows;
    private int rowsOfAttached;
    private int writesInCompactions;
    private int lossySalvages;
    private int rerunTransactions;
    private Path directory;

    @Test
    void indexesAndViewsEqualAFilteredScan() {
        check(Long.getLong("varve.seed", 1), Integer.getInteger("varve.tries", 10));
    }

    @Test
    @Tag("slow")
    void indexesAndViewsEqualAFilteredScanThroughManyMoreHistories() {
        check(1000, 80);
    }

    private void check(long firstSeed, int tries) {
        for (long seed = firstSeed; seed < firstSeed + tries; seed++) {
            List<String> history = new ArrayList<>();
            try {
                run(seed, history);
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("seed " + seed + ", after\n" + String.join("\n", history), e);
            } finally {
                cql.close();
            }
        }
        assertThat(comparedRows).isGreaterThan(100 * tries);
        assertThat(rowsOfAttached).isGreaterThan(50 * tries);
        assertThat(writesInCompactions).isGreaterThanOrEqualTo(tries);
        assertThat(rerunTransactions).isGreaterThanOrEqualTo(tries);
        assertThat(lossySalvages).isGreaterThanOrEqualTo(tries / 2);
        assertThat(crashesInBuilds).isGreaterThanOrEqualTo(tries / 10);
    }

    private void run(long seed, List<String> history) {
        random = new Random(seed);
        disk = new SimulatedDisk();
        directory = Path.of("/db");
        open();
        session.execute(
                "CREATE TABLE t (k int, c int, s int STATIC, v int, w int, l list<int>, m map<int, int>, g set<text>, e vector<float, 1>, PRIMARY KEY (k, c)) WITH gc_grace_seconds = 4 AND CLUSTERING ORDER BY (c DESC)");
        for (int step = 0; step < 120; step++) {
            String statement = statement();
            history.add(statement);
            if (random.nextInt(statement.startsWith("CREATE") || statement.startsWith("TRUNCATE") ? 2 : 25) == 0) {
                history.add("-- a crash within that");
                crashWithin(statement);
            } else {
                execute(statement);
            }
            clock.advance(Duration.ofMillis(random.nextInt(500)));
            switch (random.nextInt(50)) {
                case 0, 1 -> stepClock(history);
                case 2, 3, 4 -> writeWithinCompaction(history);
                case 5 -> salvage(history);
                default -> {}
            }
            if (random.nextInt(4) == 0) {
                compare();
            }
        }
    }

    /** A few seconds back bring some cells to life again, and a year ahead lets compaction reclaim them all. */
    private void stepClock(List<String> history) {
        Duration step =
                random.nextInt(3) > 0 ? Duration.ofMillis(random.nextInt(16_000) - 10_000) : Duration.ofDays(365);
        moveClock(step, history);
        if (step.toDays() > 0) {
            for (int i = random.nextInt(4); i > 0; i--) {
                String statement = statement();
                history.add(statement);
                execute(statement);
            }
            compare();
            moveClock(step.negated(), history);
        }
        compare();
    }

    private void moveClock(Duration step, List<String> history) {
        boolean restarts = random.nextBoolean();
        history.add("-- the clock steps by " + step + (restarts ? ", over a restart" : ""));
        if (restarts) {
            cql.close();
        }
        clock.advance(step);
        if (restarts) {
            open();
        }
    }

    /** They come when the compaction has chosen what to purge, and are older than any deletion. */
    private void writeWithinCompaction(List<String> history) {
        clock.advance(Duration.ofSeconds(5));
        session.execute("FLUSH");
        cql.store().awaitCompactions();
        history.add("-- five seconds pass; within COMPACT t:");
        disk.setListener(operation -> {
            if (operation.verb() == DiskOperation.Verb.SYNC_FILE
                    && operation.path().toString().contains("family-")) {
                disk.setListener(later -> {});
                for (int i = 0; i < 3; i++) {
                    String late =
                            withValues("INSERT INTO t (k, c, s, v, l) VALUES (#, #, #, #, [#]) USING TIMESTAMP 1#");
                    history.add(late);
                    session.execute(late);
                    writesInCompactions++;
                }
            }
        });
        session.execute("COMPACT t");
        disk.setListener(operation -> {});
        compare();
    }

    /** The damage falls on the table, an index or a view. */
    private void salvage(List<String> history) {
        cql.close();
        List<Path> files = disk.files().stream()
                .filter(file -> file.startsWith(directory) && file.toString().endsWith(".sst"))
                .toList();
        if (!files.isEmpty()) {
            Path damaged = files.get(random.nextInt(files.size()));
            history.add("-- a salvage, after damage to " + damaged);
            disk.flipByte(damaged, random.nextLong(disk.size(damaged) / 3));
            Path target = Path.of("/salvaged-" + history.size());
            lossySalvages += Seams.salvage(directory, target, disk).isEmpty() ? 0 : 1;
            disk.remove(directory);
            directory = target;
        }
        open();
        compare();
    }

    private void crashWithin(String statement) {
        List<SimulatedDisk> remains = new ArrayList<>();
        disk.setListener(
                operation -> remains.add(random.nextBoolean() ? disk.afterKill() : disk.afterPowerCut(random)));
        execute(statement);
        disk.setListener(operation -> {});
        remains.add(disk.afterPowerCut(random));
        cql.close();
        disk = remains.get(random.nextInt(remains.size()));
        try (Varve raw = Seams.open(
                directory,
                Options.defaults().clock(clock).readOnly(true),
                disk,
                new SimulatedScheduler(1),
                Seams.TINY)) {
            crashesInBuilds += raw.keyspace("ks").families().stream()
                            .anyMatch(family ->
                                    "false".equals(family.options().properties().get("cql.built")))
                    ? 1
                    : 0;
        }
        open();
        compare();
    }

    private void open() {
        try (var resources = Seams.resources(disk, new SimulatedScheduler(random.nextLong()), Seams.TINY)) {
            cql = Cql.open(directory, Options.defaults().clock(clock).resources(resources));
        }
        session = cql.session();
        session.execute("CREATE KEYSPACE IF NOT EXISTS ks WITH replication = {'class': 'SimpleStrategy'}");
        session.execute("USE ks");
    }

    private String statement() {
        int roll = random.nextInt(100);
        if (roll < 18) {
            return "CREATE " + DERIVED.get(random.nextInt(DERIVED.size()));
        } else if (roll < 24) {
            return pick(
                    "FLUSH",
                    "FLUSH",
                    "COMPACT",
                    "COMPACT",
                    "DROP INDEX IF EXISTS by_v",
                    "DROP INDEX IF EXISTS sai_w",
                    "DROP MATERIALIZED VIEW IF EXISTS of_v",
                    "TRUNCATE t");
        }
        return roll < 43 ? transaction() : roll < 54 ? batch() : write();
    }

    private String batch() {
        return "BEGIN BATCH " + write() + " " + write() + " " + write() + " APPLY BATCH";
    }

    /** Some of its lines are a rival's, and run outside it during its first attempt. */
    private String transaction() {
        return Stream.generate(() -> random.nextInt(3) == 0
                        ? RIVAL + write()
                        : (random.nextInt(4) == 0 ? batch() : write())
                                .replaceAll(" TIMESTAMP \\d+ AND| USING TIMESTAMP \\d+(?! AND)\\b", ""))
                .limit(2 + random.nextInt(5))
                .collect(joining("\n", TRANSACTION, ""));
    }

    private void execute(String statement) {
        if (!statement.startsWith(TRANSACTION)) {
            session.execute(statement);
            return;
        }
        var attempts = new AtomicInteger();
        session.transact(tx -> {
            boolean isFirst = attempts.incrementAndGet() == 1;
            for (String line : statement.lines().skip(1).toList()) {
                if (!line.startsWith(RIVAL)) {
                    tx.execute(line);
                } else if (isFirst) {
                    session.execute(line.substring(RIVAL.length()));
                }
            }
            return null;
        });
        rerunTransactions += attempts.get() > 1 ? 1 : 0;
    }

    private String write() {
        long micros = clock.millis() / 1000 * 1_000_000 + (random.nextInt(7) - 4) * 1_000_000L;
        String stamp = random.nextBoolean() ? "" : " USING TIMESTAMP " + micros;
        String using = random.nextInt(3) > 0
                ? stamp
                : (stamp.isEmpty() ? " USING" : stamp + " AND") + " TTL " + (1 + random.nextInt(8));
        String row = " WHERE k = # AND c = #";
        String template = switch (random.nextInt(10)) {
            case 0, 1, 2 ->
                "INSERT INTO t (k, c, v, l, m, g, e) VALUES (#, #, #, [#, #], {#: #}, {'a#', 'A#'}, [#])" + using;
            case 3, 4, 5, 6 ->
                "UPDATE t" + using + " SET "
                        + pick(
                                "v = #",
                                "v = #",
                                "v = null",
                                "w = #",
                                "w = #",
                                "w = null",
                                "l = l + [#]",
                                "l = l - [#]",
                                "m[#] = #",
                                "m = {#: #}",
                                "g = g + {'A#'}",
                                "g = g - {'a#'}",
                                "e = [#]",
                                "v = #, s = #")
                        + row;
            case 7 -> "UPDATE t" + using + " SET s = " + pick("#", "null") + " WHERE k IN (#, #)";
            case 8 -> "DELETE " + pick("v", "l", "m[#]", "") + " FROM t" + stamp + row;
            default -> "DELETE FROM t" + stamp + " WHERE k = #" + pick("", " AND c > #", " AND c <= #");
        };
        return withValues(template);
    }

    private String withValues(String template) {
        return Pattern.compile("#").matcher(template).replaceAll(hole -> String.valueOf(random.nextInt(VALUES)));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private void compare() {
        List<Row> table =
                session.execute("SELECT " + SHOWN + " FROM t").stream().toList();
        compareIndex("by_v", table, "v = #", row -> Stream.ofNullable(row.get("v")));
        compareIndex("by_c", table, "c = #", row -> Stream.ofNullable(row.get("c")));
        compareIndex("by_s", table, "s = #", row -> Stream.ofNullable(row.get("s")));
        compareIndex(
                "by_l",
                table,
                "l CONTAINS #",
                row -> Stream.ofNullable((List<?>) row.get("l")).flatMap(List::stream));
        compareIndex(
                "by_m",
                table,
                "m[1] = #",
                row -> Stream.ofNullable((Map<?, ?>) row.get("m")).map(map -> map.get(1)));
        compareAttached(table);
        compareView("of_v", table, row -> row.get("v") != null, "k", "c", "v", "w", "l");
        compareView("of_c", table, row -> row.get("c") != null && row.get("c", Integer.class) > 0, "k", "c", "w", "m");
    }

    private void compareIndex(String name, List<Row> table, String relation, Function<Row, Stream<?>> valuesOf) {
        Optional<ColumnFamily<?, ?, ?>> family = cql.store().keyspace("ks").find("index:" + name);
        int found = 0;
        for (int value = 0; value < VALUES && family.isPresent(); value++) {
            Integer wanted = value;
            Result rows = session.prepare("SELECT " + SHOWN + " FROM t WHERE " + relation.replace("#", "?"))
                    .bind(value)
                    .pageSize(2)
                    .execute();
            List<String> expected = table.stream()
                    .filter(row -> valuesOf.apply(row).anyMatch(wanted::equals))
                    .map(Row::toString)
                    .toList();
            assertThat(rows.stream().map(Row::toString))
                    .as("%s = %d", name, value)
                    .isEqualTo(expected);
            found += expected.size();
        }
        if (family.isPresent()
                && !Set.of("by_s", "by_m").contains(name)) { // Queries would pass over a stale cell unseen.
            assertThat(family.get().rows().count())
                    .as("the cells of %s", name)
                    .isEqualTo(table.stream().flatMap(valuesOf).count());
        }
        comparedRows += found;
    }

    private void compareAttached(List<Row> table) {
        int bound = random.nextInt(VALUES);
        Predicate<Row> tagged = row -> tags(row).anyMatch(("a" + bound)::equalsIgnoreCase);
        compareQuery(List.of("sai_w"), "WHERE w >= " + bound, table.stream().filter(atLeast("w", bound)));
        compareQuery(List.of("sai_c"), "WHERE c >= " + bound, table.stream().filter(atLeast("c", bound)));
        compareQuery(List.of("sai_s"), "WHERE s >= " + bound, table.stream().filter(atLeast("s", bound)));
        compareQuery(
                List.of("sai_g"),
                "WHERE g CONTAINS 'A" + bound + "'",
                table.stream().filter(tagged));
        compareQuery(
                List.of("sai_g", "sai_s", "sai_c"),
                "WHERE g CONTAINS 'a" + bound + "' AND s > 0 AND c > 0",
                table.stream().filter(tagged.and(atLeast("s", 1)).and(atLeast("c", 1))));
        compareQuery(
                List.of("sai_e", "sai_w"),
                "WHERE w >= 1 ORDER BY e ANN OF [-1] LIMIT 3",
                table.stream()
                        .filter(atLeast("w", 1).and(row -> row.get("e") != null))
                        .sorted(Comparator.comparing(
                                row -> (Float) row.get("e", List.class).get(0)))
                        .limit(3));
        compareCells("sai_w", table.stream().filter(atLeast("w", 0)).count());
        compareCells("sai_g", table.stream().flatMap(DerivedProperties::tags).count());
    }

    private void compareQuery(List<String> indexes, String clauses, Stream<Row> matching) {
        if (indexes.stream()
                .allMatch(
                        name -> cql.store().keyspace("ks").find("index:" + name).isPresent())) {
            List<String> expected = matching.map(Row::toString).toList();
            Result rows = session.prepare("SELECT " + SHOWN + " FROM t " + clauses)
                    .bind()
                    .pageSize(2)
                    .execute();
            assertThat(rows.stream().map(Row::toString)).as(clauses).isEqualTo(expected);
            rowsOfAttached += expected.size();
        }
    }

    private void compareCells(String index, long cells) {
        cql.store()
                .keyspace("ks")
                .find("index:" + index)
                .ifPresent(family -> assertThat(family.rows().count())
                        .as("the cells of %s", index)
                        .isEqualTo(cells));
    }

    private static Predicate<Row> atLeast(String column, int least) {
        return row -> row.get(column) instanceof Integer value && value >= least;
    }

    private static Stream<String> tags(Row row) {
        return Stream.ofNullable((Set<?>) row.get("g")).flatMap(Set::stream).map(String::valueOf);
    }

    private void compareView(String name, List<Row> table, Predicate<Row> filter, String... columns) {
        if (cql.store().keyspace("ks").find(name).isPresent()) {
            Function<Row, String> shown = row -> Stream.concat(Stream.of(columns), Stream.of("w_at", "w_ttl"))
                    .map(column -> String.valueOf(row.get(column)))
                    .collect(joining(" "));
            List<String> expected = table.stream().filter(filter).map(shown).toList();
            String query =
                    "SELECT " + String.join(", ", columns) + ", writetime(w) AS w_at, ttl(w) AS w_ttl FROM " + name;
            assertThat(session.execute(query).stream().map(shown))
                    .as(name)
                    .containsExactlyInAnyOrderElementsOf(expected);
            comparedRows += expected.size();
        }
    }
}
