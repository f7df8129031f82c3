package io.varve.cli.internal;

import static io.varve.cli.internal.Run.piped;
import static io.varve.cli.internal.Run.varve;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jline.terminal.spi.SystemStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CqlTest {
    static final String KEYSPACE =
            "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}; USE k;\n";
    private static final String SCRIPT = KEYSPACE + """
            CREATE TABLE t (id int, name text, n int, PRIMARY KEY (id, name)); -- a; comment
            BEGIN BATCH
              INSERT INTO t (id, name, n) VALUES (1, '北京', 1000);
              INSERT INTO t (id, name) VALUES (1, 'a;\u001b[2J
            b');
            APPLY BATCH;
            """;

    @TempDir
    Path folder;

    @Test
    void aCommandOfCqlshIsNamedAsOne() {
        varve("cql", folder.resolve("cqlsh"), "-e", "consistency QUORUM").fails("CONSISTENCY belongs to cqlsh");
        varve("cql", folder.resolve("cqlsh"), "-e", "SHOW TABLES").fails("write DESCRIBE TABLES;");
    }

    @Test
    void aScriptCanAskForHelp() {
        assertThat(varve("cql", store(), "-e", "help truncate;").succeeds()).isEqualTo("TRUNCATE orders;\n");
    }

    @Test
    void aStoreThatIsCreatedIsNamedOnce() {
        assertThat(varve("cql", store(), "-e", "").err())
                .isEqualToIgnoringNewLines("varve: created a new store at " + store());
        assertThat(varve("cql", store(), "-e", "").err()).isEmpty();
    }

    @Test
    void getAndTheExportOfAKeyspaceShowATableInItsOwnTerms() {
        piped(KEYSPACE + """
                CREATE TABLE t (a int, b text, day date, n int, v text, PRIMARY KEY ((a, b), day, n))
                  WITH CLUSTERING ORDER BY (day DESC, n ASC);
                CREATE INDEX ON t (v);
                INSERT INTO t (a, b, day, n, v) VALUES (1, 'x', '2024-02-29', 1, 'one');
                INSERT INTO t (a, b, day, n) VALUES (1, 'x', '2024-03-01', 2);""", "cql", store()).succeeds();
        assertThat(varve("get", store(), "K.T", 1, "x").succeeds()).isEqualTo("""
                a  b  day         n  v
                1  x  2024-03-01  2  null
                1  x  2024-02-29  1  one

                (2 rows)
                """);
        for (String window :
                List.of("--reverse --limit=1", "--before=2024-03-01", "--to=2024-03-01,1", "2024-02-29 --from=1")) {
            Stream<Object> words = Stream.of("get", store(), "k.t", 1, "x");
            assertThat(varve(Stream.concat(words, Stream.of(window.split(" ", -1)))
                                    .toArray())
                            .succeeds())
                    .contains("one", "(1 row)");
        }
        varve("get", store(), "k.t", 1).fails("a value for each of (a, b), and then any of (day, n)");
        varve("get", store(), "k.t", 2, "x").fails("k.t has no row");
        assertThat(varve("export", store(), "k").succeeds()).isEqualTo("""
                { "keyspace": "k", "rows": [ ], "tables": [
                  { "name": "t", "rows": [
                    {"a": 1, "b": "x", "day": "2024-03-01", "n": 2, "v": null},
                    {"a": 1, "b": "x", "day": "2024-02-29", "n": 1, "v": "one"}
                  ] }
                ] }
                """);
    }

    @Test
    void rowsArePrintedInEachFormatAndControlCharactersAreKeptFromTerminals() {
        assertThat(piped(SCRIPT + "SELECT * FROM t", "cql", store()).succeeds()).isEqualTo("""
                id  name               n
                 1  a;\\u001b[2J\\nb  null
                 1  北京            1000

                (2 rows)
                """);
        assertThat(select("json")).isEqualTo("""
                {"id": 1, "name": "a;\\u001B[2J\\nb", "n": null}
                {"id": 1, "name": "北京", "n": 1000}
                """);
        assertThat(select("csv")).isEqualTo("id,name,n\n1,\"a;\u001b[2J\nb\",\n1,北京,1000\n");

        var screen = new ByteArrayOutputStream();
        String[] export = {"export", store().toString(), "k.t"};
        Main.run(InputStream.nullInputStream(), screen, screen, SystemStream.Output::equals, export);
        assertThat(screen.toString(UTF_8)).contains("\\u001b[2J\\nb").doesNotContain("\u001b");
    }

    @Test
    void aScriptSavedOnWindowsRunsAndKeepsTheLineBreaksInItsStrings() throws IOException {
        Path file = Files.writeString(folder.resolve("s.cql"), "\ufeff" + SCRIPT.replace("\n", "\r\n"));
        varve("cql", store(), "-f", file).succeeds();
        assertThat(select("csv")).contains("[2J\r\nb");
        piped("INSERT INTO k.t (id, name) VALUES (2, 'c\rd')", "cql", store()).succeeds();
        assertThat(select("csv")).contains("c\rd");
        assertThat(varve("cql", store(), "-k", "K", "-e", "DESCRIBE t").succeeds())
                .startsWith("CREATE TABLE k.t (\n");
    }

    @Test
    void aScriptStopsAtItsFirstErrorAndSaysWhere() throws IOException {
        Path file = Files.writeString(folder.resolve("s.cql"), SCRIPT + "\n  SELECT * FORM t; DROP TABLE t;");
        varve("cql", store(), "-f", file).fails("s.cql, line 9, column 12: expected", "Ran 4 statements before it");
        varve("cql", store(), "-e", "USE k;\nSELECT * FROM u").fails("line 2: there is no table k.u");
        varve("cql", store(), "-e", "COPY k.t TO 'x'").fails("varve export");
        varve("cql", store(), "-e", "USE k", "-f", file).isBadUsage("mutually exclusive");
        varve("cql", store(), "--read-only", "-e", "TRUNCATE k.t").fails("read-only");
        assertThat(select("csv")).contains("北京");
    }

    @Test
    void aPastedCharacterThatLooksLikeAPlainOneIsNamed() {
        piped("USE\u00a0k", "cql", store()).fails("column 4: the character (U+00A0, no-break space) may");
        piped("USE\u200bk", "cql", store()).fails("the character (U+200B, zero width space) may");
        piped("USE “k”", "cql", store()).fails("the character “ (U+201C, left double quotation mark) may");
    }

    @Test
    void aScriptThatCannotBeReadCreatesNothing() throws IOException {
        Path file = Files.writeString(folder.resolve("s.cql"), KEYSPACE + "-- café", ISO_8859_1);
        varve("cql", store(), "-f", file).fails("s.cql, line 2: the text is not UTF-8", "--encoding");
        varve("cql", store(), "-f", folder.resolve("none.cql")).fails("cannot read");
        assertThat(store()).doesNotExist();
        varve("cql", store(), "-f", file, "--encoding", "windows-1252").succeeds();
    }

    private String select(String format) {
        return varve("cql", store(), "-e", "SELECT * FROM k.t", "--format", format)
                .succeeds();
    }

    private Path store() {
        return folder.resolve("store");
    }
}
