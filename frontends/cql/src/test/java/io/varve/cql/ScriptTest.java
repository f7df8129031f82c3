package io.varve.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.varve.error.InterruptedCallException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptTest {
    @Test
    void cutsOnlyAtSemicolonsThatEndAStatement() {
        assertThat(Script.split("""
                -- a; comment
                USE "a;b";; INSERT /* ; */ 'it''s;' $$;$$;
                BEGIN BATCH x; y;
                APPLY BATCH; // done;
                Flush -- last"""))
                .extracting(Script.Statement::toString, Script.Statement::keyword, Script.Statement::line)
                .containsExactly(
                        tuple("USE \"a;b\";", "use", 2),
                        tuple("INSERT /* ; */ 'it''s;' $$;$$;", "insert", 2),
                        tuple("BEGIN BATCH x; y;\nAPPLY BATCH;", "begin", 3),
                        tuple("Flush", "flush", 5));
        assertThat(Script.split(" ; -- nothing")).isEmpty();
    }

    @Test
    void tellsWhenAShellShouldReadOn() {
        assertThat(List.of(
                        "USE a", "a; 'b;", "a \";", "a; /* b;", "$$;", "BEGIN BATCH a;", "BEGIN BATCH a; APPLY BATCH"))
                .allMatch(Script::awaitsMore);
        assertThat(List.of("", "-- a", "USE a; ", "BEGIN BATCH a; APPLY BATCH;", "SELECT é"))
                .noneMatch(Script::awaitsMore);
    }

    @Test
    void aSyntaxErrorHasItsPlaceInTheScript(@TempDir Path folder) {
        try (Cql cql = Cql.open(folder)) {
            List<Script.Statement> script = Script.split("\n\nUSE '😀'; SELECT * FORM t;\nSELECT *\n é; USE b;");
            assertThat(script).hasSize(3);
            assertThatThrownBy(() -> script.get(1).prepare(cql.session())).hasMessageStartingWith("line 3, column 19:");
            assertThatThrownBy(() -> script.get(2).prepare(cql.session())).hasMessageStartingWith("line 5, column 2:");
        }
    }

    @Test
    void aNewcomersMistakeIsAnsweredWithTheRightForm(@TempDir Path folder) {
        try (Cql cql = Cql.open(folder)) {
            Session session = cql.session();
            assertThatThrownBy(() -> session.prepare("CREATE KEYSPACE shop;"))
                    .isInstanceOf(SyntaxException.class)
                    .hasMessageContaining("CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy',");
            assertThatThrownBy(() -> session.prepare("INSERT INTO t (day) VALUES (2024-02-29)"))
                    .hasMessage("line 1, column 29: a date is written in single quotes: '2024-02-29'");
            assertThatThrownBy(() -> session.prepare("SELECT * FROM t WHERE at > 2024-02-29 10:00 LIMIT 1"))
                    .hasMessageEndingWith("'2024-02-29 10:00'");
            assertThatThrownBy(() -> session.prepare("INSERT INTO t (at) VALUES (10:00:00)"))
                    .hasMessage("line 1, column 28: a time is written in single quotes: '10:00:00'");
            session.execute(
                    "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
            session.execute("CREATE TABLE k.t (day date PRIMARY KEY)");
            for (String day : List.of("01/02/2024", "14.02.2024")) {
                assertThatThrownBy(() -> session.prepare("INSERT INTO k.t (day) VALUES (" + day + ")"))
                        .hasMessageEndingWith("a date is written in single quotes, as in '2024-02-29'");
            }
        }
    }

    @Test
    void aLineMayEndInLfOrCrOrBoth() {
        assertThat(Script.split("a;\rb;\r\nc;\nd"))
                .extracting(Script.Statement::line)
                .containsExactly(1, 2, 3, 4);
    }

    @Test
    void anInterruptEndsAScan(@TempDir Path folder) {
        try (Cql cql = Cql.open(folder)) {
            Session session = cql.session();
            Script.split("""
                    CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
                    CREATE TABLE k.t (a int PRIMARY KEY, b int); INSERT INTO k.t (a, b) VALUES (1, 2)""").forEach(statement -> statement.prepare(session).execute());
            Prepared count = session.prepare("SELECT count(*) FROM k.t WHERE b > 0 ALLOW FILTERING");
            Thread.currentThread().interrupt();
            try {
                assertThatThrownBy(count::execute).isInstanceOf(InterruptedCallException.class);
            } finally {
                assertThat(Thread.interrupted()).isTrue();
            }
            assertThat(count.execute().first().orElseThrow().get(0)).isEqualTo(1L);
        }
    }
}
