package io.varve.cli.internal.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.cli.internal.table.Format;
import io.varve.cli.internal.text.Output;
import io.varve.cql.Cql;
import io.varve.cql.Script;
import io.varve.cql.Session;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the shell prints, without a terminal. */
class ResultsTest {
    private static final String TABLE = """
            id  remark
             1  rather long
             2  null

            (2 rows)
            """;
    private static final String EXPANDED = """
            @ Row 1
            --------+-------------
             id     | 1
             remark | rather long

            @ Row 2
            --------+------
             id     | 2
             remark | null

            (2 rows)
            """;

    @TempDir
    Path store;

    @Test
    void rowsThatWouldWrapArePrintedAColumnToALineUnlessExpandSaysOtherwise() {
        try (Cql cql = Cql.open(store)) {
            Session session = cql.session();
            Script.split(Help.EXAMPLES.get(0) + """
                    CREATE TABLE shop.t (id int PRIMARY KEY, remark text);
                    INSERT INTO shop.t (id, remark) VALUES (1, 'rather long'); INSERT INTO shop.t (id) VALUES (2)""")
                    .forEach(statement -> statement.prepare(session).execute());
            assertThat(select(session, 15, "EXPAND auto")).isEqualTo(TABLE);
            assertThat(select(session, 14, "EXPAND auto")).isEqualTo(EXPANDED);
            assertThat(select(session, 14, "expand OFF;")).isEqualTo(TABLE);
            assertThat(select(session, 0, "EXPAND ON")).isEqualTo(EXPANDED);
        }
    }

    @Test
    void theExamplesThatHelpGivesRun() {
        try (Cql cql = Cql.open(store)) {
            Help.EXAMPLES.forEach(cql.session()::execute);
        }
        assertThat(Help.on("create  table")).singleElement().asString().startsWith("CREATE TABLE orders");
        assertThat(Help.on("me")).isEqualTo(Help.on(""));
    }

    @Test
    void aCommandNeedsNoSemicolon() {
        assertThat(List.of("help select", "HELP create table", "clear", "expand on", "show tables", "USE k; exit"))
                .noneMatch(Shell::awaitsMore);
        assertThat(List.of("SELECT help", "SELECT 'a;\nclear")).allMatch(Shell::awaitsMore);
    }

    private static String select(Session session, int width, String setting) {
        var printed = new ByteArrayOutputStream();
        var results = new Results(new Output(printed), Format.TABLE, true, () -> width);
        assertThat(Shell.setsExpand(setting, results)).isTrue();
        Script.Statement query = Script.split("SELECT * FROM shop.t").get(0);
        results.print(query, query.prepare(session).execute(), Pager.NONE);
        return printed.toString(UTF_8);
    }
}
