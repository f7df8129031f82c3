package io.varve.cql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Options;
import io.varve.Seams;
import io.varve.testkit.SimulatedDisk;
import io.varve.testkit.SimulatedScheduler;
import io.varve.testkit.TestClock;
import java.nio.file.Path;

/** Jazzer's target: any text runs, or is refused with a {@link CqlException}. */
public final class StatementFuzzer {
    private static final int STATEMENTS_PER_STORE = 3000;
    private static final String SCHEMA = """
            CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy'}
            USE ks
            CREATE TYPE address (street text, zip int)
            CREATE TABLE t (k int, a int, b text, c int, s int STATIC, v int, w text, d duration, f frozen<address>, \
            u address, l list<int>, e set<int>, m map<int, text>, de decimal, ts timestamp, PRIMARY KEY (k, a, b))
            CREATE TABLE h (k int, a int, b text, v int, w text, e set<int>, m map<int, text>, PRIMARY KEY (k, a, b))
            CREATE TABLE wide (k int, a int, b int, v text, PRIMARY KEY (k, a, b)) WITH COMPACT STORAGE
            CREATE INDEX ON t (v)
            CREATE TABLE n (k int, c int, v int, w text, e vector<float, 2>, PRIMARY KEY (k, c))
            CREATE INDEX ON n (v) USING 'sai'
            CREATE INDEX ON n (e) USING 'sai'
            INSERT INTO n (k, c, v, w, e) VALUES (1, 1, 1, 'a', [1, 2])
            INSERT INTO t (k, a, b, s, v, w, f, u, l, e, m, de) VALUES (1, 1, 'x', 1, 1, '', {zip: 1}, {zip: 1}, [1], {1}, {1: 'a'}, 1.5)""";

    private static Cql cql;
    private static Session session;
    private static int statements;

    private StatementFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        if (statements++ % STATEMENTS_PER_STORE == 0) {
            renew();
        }
        try {
            session.prepare(new String(input, UTF_8))
                    .bind()
                    .pageSize(2)
                    .execute()
                    .forEach(row -> assertThat(row.toString()).isNotEmpty());
        } catch (CqlException e) {
            assertThat(e.getMessage()).isNotBlank();
        }
    }

    private static void renew() {
        if (cql != null) {
            cql.close();
        }
        try (var resources = Seams.resources(new SimulatedDisk(), new SimulatedScheduler(1), Seams.NORMAL)) {
            cql = Cql.open(
                    Path.of("/db"), Options.defaults().clock(new TestClock()).resources(resources));
        }
        session = cql.session();
        SCHEMA.lines().forEach(statement -> session.execute(statement));
    }
}
