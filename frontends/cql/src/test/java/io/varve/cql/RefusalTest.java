package io.varve.cql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A refusal names its cause and the way out, comes quickly, and changes nothing. */
class RefusalTest extends WithRig {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT * FROM orders WHERE userid = 'a' AND order_id = 1 | stored by date first;Restrict date;index on order_id;view;ALLOW FILTERING
            SELECT * FROM orders WHERE date = 'a' | hash of userid;Restrict userid;ALLOW FILTERING
            SELECT * FROM orders WHERE userid = 'a' AND comment = 'x' | comment is not in the primary key;index on comment
            SELECT * FROM orders WHERE userid = 'a' ORDER BY order_id | stored by (date, order_id)
            UPDATE orders SET comment = 'x' WHERE userid = 'a' | needs the value of date
            CREATE TABLE t (userid string PRIMARY KEY) | did you mean text?
            CREATE TABLE t (k bigitn PRIMARY KEY) | did you mean bigint?
            SELECT coment FROM orders | did you mean comment?
            SELECT * FROM ordrs | did you mean orders?
            ALTER TABLE orders WITH gc_grace_second = 1 | did you mean gc_grace_seconds?
            SELECT * FORM orders | line 1, column 10;expected FROM;found FORM
            CREATE TABLE t (k int PRIMARY KEY, order int) | column 36;reserved;double quotes
            SELECT * FROM orders WHERE userid = "ann" | single quotes
            SELECT * FROM orders WHERE userid = ‘ann’ | U+2018
            CREATE FUNCTION f() RETURNS NULL ON NULL INPUT | does not support user-defined functions
            CREATE TRIGGER x ON orders USING 'X' | does not support triggers
            CREATE ROLE ann | does not support roles
            GRANT SELECT ON orders TO ann | does not support roles
            CREATE TABLE t (k int PRIMARY KEY, v vector<float, 0>) | at least one element
            CREATE INDEX ON orders (comment) USING 'org.apache.cassandra.index.sasi.SASIIndex' | does not support SASI
            CREATE TABLE t (k int PRIMARY KEY, v int MASKED WITH DEFAULT) | masking
            INSERT INTO system.local (key) VALUES ('x') | cannot be changed
            """)
    void aRefusalNamesItsCauseAndWhatToDoInstead(String statement, String parts) {
        rig.run(ORDERS);
        assertRefused(statement, parts.split(";", -1));
    }

    @Test
    void aSyntaxErrorCountsLinesAndCharacters() {
        assertRefused(
                "SELECT *\r\nFROM t\nWHERE k = '😀' AND",
                "line 3, column 18",
                "a column's name",
                "the end of the statement");
    }

    @Test
    void anInetIsNeverLookedUp() {
        rig.run("CREATE TABLE t (k inet PRIMARY KEY)");
        assertRefused("INSERT INTO t (k) VALUES ('localhost')", "not a value of the type inet");
    }

    @Test
    void whatPassesALimitIsRefusedByIt() {
        rig.run("CREATE TABLE t (k text, a int, b int, v varint, PRIMARY KEY (k, a, b))");
        String many = IntStream.range(0, 300).mapToObj(String::valueOf).collect(joining(", ", "(", ")"));
        assertRefused("SELECT * FROM t WHERE k = '" + "x".repeat(41 << 20) + "'", "characters", "limit");
        assertRefused("SELECT * FROM t WHERE a IN (" + "1,".repeat(600_000) + "1)", "words and signs");
        assertRefused("SELECT * FROM t WHERE a IN (" + "?,".repeat(70_000) + "?)", "bind markers");
        assertRefused("SELECT * FROM t WHERE k = 'a' AND a IN " + many + " AND b IN " + many, "combinations");
        assertRefused("SELECT * FROM t WHERE k = '" + "x".repeat(65_536) + "'", "partition key", "65535");
        assertRefused(
                "UPDATE t SET v = " + "9".repeat(1_000_000) + " WHERE k = 'a' AND a = 1 AND b = 1", "limit is 4096");
        for (String opener : List.of("(", "[", "{", "f(", "(int)", "1 + ", "-(", "cast(")) {
            assertRefused("SELECT " + opener.repeat(100_000), "levels of nesting");
        }
        assertRefused("SELECT * FROM t WHERE " + "(".repeat(100_000), "levels of nesting");
        assertRefused("CREATE TABLE u (k " + "frozen<list<".repeat(100_000), "levels of nesting");
    }

    @Test
    void typesCannotDoubleForEver() {
        rig.run("CREATE TYPE t0 (a int)");
        assertThatThrownBy(() -> IntStream.range(0, 20)
                        .forEach(i -> rig.run("CREATE TYPE t%d (a frozen<t%d>, b frozen<t%2$d>)".formatted(i + 1, i))))
                .hasMessageContaining("4096 parts");
    }

    @Test
    void aValueThatFitsItsTableButNotAViewChangesNothing() {
        rig.run(
                "CREATE TABLE t (k int, c int, v blob, PRIMARY KEY (k, c))",
                "CREATE MATERIALIZED VIEW w AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k)");
        assertThatThrownBy(() -> rig.session.execute("INSERT INTO t (k, c, v) VALUES (1, 1, ?)", new byte[16 << 20]))
                .isInstanceOf(InvalidQueryException.class)
                .hasMessageContaining("bytes in w, and the limit is 16777216");
        assertThat(rig.rows("SELECT k FROM t")).isEmpty();
        assertThat(rig.rows("SELECT k FROM w")).isEmpty();
    }

    @Test
    void anIndexThatARowDoesNotFitIsNotCreated() {
        rig.run("CREATE TABLE t (k int PRIMARY KEY, v text)");
        rig.session.execute("INSERT INTO t (k, v) VALUES (1, ?)", "x".repeat(70_000));
        assertRefused("CREATE INDEX ON t (v)", "cannot be in t_v_idx", "65535");
        assertThat(rig.cql.store().keyspace("ks").families()).hasSize(1);
    }

    @Test
    void aViewThatCouldPartFromItsTableIsRefused() {
        rig.run("CREATE TYPE u (a int)", "CREATE TABLE t (k decimal, c timestamp, f frozen<u>, PRIMARY KEY (k, c, f))");
        String view = "CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE k IS NOT NULL AND %s PRIMARY KEY (%s)";
        assertRefused(view.formatted("c = 1 AND f = {a: 1}", "c, k, f"), "decimals of k");
        assertRefused(view.formatted("c > currentTimestamp() AND f IS NOT NULL", "k, f, c"), "always mean the same");
        assertRefused(view.formatted("c = max((timestamp) 1) AND f IS NOT NULL", "k, f, c"), "always mean the same");
        rig.run(view.formatted("c = 1 AND f = {a: 1}", "k, f, c"));
        assertRefused("ALTER TYPE u RENAME a TO b", "the view v selects by");
    }

    @Test
    void aShortStatementCannotFillTheHeap() {
        rig.run(
                "CREATE TABLE t (k int, c int, v text, l list<time>, PRIMARY KEY (k, c))",
                "UPDATE t SET v = 'a' WHERE k = 1 AND c = 1");
        String many = IntStream.range(0, 3000).mapToObj(String::valueOf).collect(joining(", ", "(", ")"));
        assertRefused("UPDATE t SET v = '' WHERE k IN " + many + " AND c IN " + many, "combinations");
        assertRefused("UPDATE t SET v = '" + "x".repeat(30_000) + "' WHERE k = 1 AND c IN " + many, "IN repeats");
        assertRefused("SELECT " + "toJson(".repeat(40) + "v" + ")".repeat(40) + " FROM t", "the limit is 16777216");
        assertRefused("UPDATE t SET l = (list<bigint>) [-1] WHERE k = 1 AND c = 1", "not a value of the type time");
    }
}
