package io.varve.cli.internal;

import static io.varve.cli.internal.Run.varve;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.cql.Cql;
import io.varve.cql.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Import and export of CQL tables. */
class TableFilesTest {
    private static final String DAYS =
            "CREATE TABLE t (city text, day date, first_name text, low double," + " PRIMARY KEY (city, day));";
    private static final String CLEAN = "city,day,first_name,low\nOslo,2001-02-14,,-1.5\nOslo,2001-03-01,Åse,1234.0\n";
    private static final String EVERY_TYPE = """
            CREATE TYPE u ("Odd one" text, n double);
            CREATE TABLE t (k text, c int, s text static, "Mixed, ""Case""\" text, a ascii, b bigint, bl blob, bo boolean,
              d date, de decimal, db double, du duration, f float, i inet, sm smallint, ti time, ts timestamp,
              tu timeuuid, ty tinyint, uu uuid, v varint, li list<text>, se set<timestamp>, m map<int, frozen<list<double>>>,
              tp tuple<int, text>, ud u, PRIMARY KEY (k, c));
            INSERT INTO t JSON '{"k": "=1+1", "c": -1, "a": "", "b": -9223372036854775808, "bl": "0x", "bo": false,
              "d": "0001-02-03", "de": 1.230, "db": -1e-300, "du": "-1y2d3ns", "f": 1.234, "i": "::1", "sm": -2,
              "ti": "01:02:03.000000004", "ts": -1, "tu": "00000001-0000-1000-8000-000000000000", "ty": 1,
              "uu": "00000001-0000-4000-8000-000000000000", "v": 123456789012345678901234567890,
              "li": ["a''b", "\\"", "null", "x;=2"], "se": [0, 400000000000000], "m": {"1": [0.1]}, "tp": [null, "t"],
              "ud": {"\\"Odd one\\"": "o"}}';
            INSERT INTO t (k, c, "Mixed, ""Case""\", db, f, m, b, ts, de, d)
              VALUES (' ', 2, '''a\r
            \t@b ', NaN, -Infinity, {2: [Infinity]}, blobAsBigint(0x), 400000000000000, 1E+30, '+10000-01-01');
            INSERT INTO t (k, s) VALUES ('only static', 'null');
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"csv, t.csv", "spreadsheet, t.csv", "json, t.jsonl.gz"})
    void exportThenImportGivesTheSameTable(String format, String name) {
        cql(CqlTest.KEYSPACE + EVERY_TYPE);
        List<String> before = rows();
        Path file = folder.resolve(name);
        assertThat(varve("export", store(), "k.t", file, "--format", format).succeeds())
                .startsWith("Exported 3 rows");
        cql("TRUNCATE k.t");
        varve("import", store(), "k.t", file).succeeds();
        assertThat(rows()).isEqualTo(before);
        varve("export", store(), "k.t", file).fails("exists already");
    }

    @Test
    void aTablePassesThroughAPipeEvenIfItsLastRowIsTheSumOfTheOthers() {
        cql(CqlTest.KEYSPACE + "CREATE TABLE t (k int, c text, n int, PRIMARY KEY (k, c))");
        Run.piped("k,c,n\n1,a,10\n1,b,20\n1,c,30\n1,d,60\n", "import", store(), "k.t", "-", "--totals=keep")
                .succeeds();
        List<String> before = rows();
        String exported = varve("export", store(), "k.t", "-").succeeds();
        cql("TRUNCATE k.t");
        assertThat(Run.piped(exported, "import", store(), "k.t", "-").succeeds())
                .startsWith("Imported 4 lines");
        assertThat(rows()).isEqualTo(before);
    }

    @Test
    void aDumpsNullIsNeitherACellNorAKeyOfAFamily() {
        Run.piped("id,a,b\r\n1,,x\r\n", "import", store(), "w.f", "-", "--row=id", "--format=cqlsh")
                .succeeds();
        assertThat(varve("export", store(), "w").succeeds()).contains("\"b\"").doesNotContain("\"a\"");
        Run.piped("id\tc\tv\n1\t\\N\tx\n", "import", store(), "w.g", "-", "--row=id", "--column=c", "--format=postgres")
                .fails("has no value");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no POSIX modes")
    void anExportedFileIsItsOwnersAlone() throws IOException {
        cql(CqlTest.KEYSPACE + "CREATE TABLE t (k text PRIMARY KEY)");
        Path file = store().resolveSibling("private.csv");
        varve("export", store(), "k.t", file).succeeds();
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void noCellOfTheSpreadsheetFormRunsAndRowsThatLookLikeLayoutSurvive() throws IOException {
        cql(CqlTest.KEYSPACE + """
                CREATE TABLE t (k text PRIMARY KEY, "-v" text);
                INSERT INTO t (k, "-v") VALUES ('k', '-v'); INSERT INTO t (k) VALUES (' ');
                INSERT INTO t (k, "-v") VALUES (' =A1', 'a;+1\t@b');""");
        assertThat(varve("export", store(), "k.t", "--format", "spreadsheet")
                        .succeeds()
                        .lines())
                .containsExactlyInAnyOrder("\ufeff\"k\",'-v", "\"k\",\"'-v\"", "\" \",", "' =A1,a;'+1\t'@b");
        List<String> before = rows();
        for (String format : List.of("csv", "spreadsheet")) {
            String exported =
                    varve("export", store(), "k.t", "--format", format).succeeds();
            cql("TRUNCATE k.t");
            load(exported).succeeds();
            assertThat(rows()).isEqualTo(before);
        }
    }

    @Test
    void filesAsPeopleSaveThemLoadLikeTheCleanOne() throws IOException {
        cql(CqlTest.KEYSPACE + DAYS);
        for (String text : List.of(
                "\ufeffCold days;;;\r\n;;;\r\nLOW;First Name;Day;City\r\n-1,5;;14.02.2001;Oslo\r\n\r\n1.234;Åse;01.03.2001;Oslo\r\n",
                "\"city\"\t\"day\"\t\"first_name\"\t\"low\"\n\"Oslo\"\t\"Feb 14, 2001\"\t\t\"-1.5\"\nOslo\t2001/3/1 0:00\tÅse\t1,234\n",
                """
                \ufeff{"City": "Oslo", "day": "2/14/2001", "low": -1.5}\r

                {"low": "1234", "day": 20010301, "city": "Oslo", "firstName": "\\u00c5se"}""",
                """
                [{"city": "Oslo", "day": "2001-02-14", "low": -15e-1, "first_name": null},
                 {"city": "Oslo", "day": "2001-03-01", "low": 1234, "first_name": "Åse"}]""")) {
            cql("TRUNCATE k.t");
            assertThat(load(text).succeeds()).isEqualTo("Imported 2 lines into k.t.\n");
            assertThat(varve("export", store(), "K.T").succeeds()).as(text).isEqualTo(CLEAN);
        }
    }

    @Test
    void aMistakeIsNamedWithItsLineAndLoadsNothing() throws IOException {
        cql(CqlTest.KEYSPACE + DAYS);
        load(CLEAN + "\nRome,01/02/2001,,1\n")
                .fails(
                        "line 5: in day, \"01/02/2001\" is ambiguous",
                        "--dates dmy for 2001-02-01",
                        "Nothing was loaded.");
        assertThat(rows()).isEmpty();
        load("city;day;low\nRome;2001-02-01;1,234\n")
                .fails("line 2: in low", "--decimal comma for 1.234", "Nothing was");
        load("city,day,low\n,2001-02-01,1\n").fails("line 2: city has no value");
        load("city,low\nRome,1\n").fails("line 2", "day");
        load("city,day,high\nRome,2001-02-01,1\n").fails("line 1: k.t has no column \"high\"", "--ignore");
        load("city,day,City\n").fails("are both for the column city");
        load("Rome,2001-02-01,,1\n").fails("If it has no header", "--format cqlsh", "--header");
        load("{\"city\": \"Rome\", \"day\": \"2001-02-01\"}\n{\"city\": }\n")
                .fails("line 2: it is not JSON", "Nothing was loaded");
        load("city,day\nRome,2001-02-01\n```\n").fails("line 3: it has only \"```\", but the header has 2 fields");
        load("{\"city\": \"Rome\", // typed\n \"day\": \"2001-02-01\",}\n").succeeds();
        load("{\"city\": \"" + "x".repeat(30_000), "--max-line", 100).fails("longer than 100 characters", "--max-line");
        load("city,day,high,low\nRome,1/2/01,1,NA\n", "--ignore=High", "--dates=mdy", "--first-year=1950", "--null=NA")
                .succeeds();
        assertThat(rows()).contains("{city: 'Rome', day: '2001-01-02', first_name: null, low: null}");
        varve("import", store(), "k.u", folder.resolve("in")).fails("has no table \"k.u\"; it has \"k.t\"", "--row");
    }

    @Test
    void aSurplusFieldIsLeftOutWithANoteOnceEveryColumnHasOne() throws IOException {
        cql(CqlTest.KEYSPACE + DAYS);
        Run run = load(CLEAN.replace("\n", ",remark\n"));
        run.succeeds();
        assertThat(run.err()).isEqualTo("varve: k.t has no column \"remark\", so that field is left out\n");
        assertThat(varve("export", store(), "k.t").succeeds()).isEqualTo(CLEAN);
        load(CLEAN.replace("-1.5", "n/a")).fails("line 2: in low", "--null");
    }

    @Test
    void whatSpreadsheetsAndDataFramesLeaveBehindIsNamedInTheTermsOfTheFile() throws IOException {
        cql(CqlTest.KEYSPACE + "CREATE TABLE t (k text, c int, d int, v decimal, PRIMARY KEY (k, c, d))");
        load("k,c,d,v\na,,,9\n").fails("line 2: c has no value, but is in the primary key");
        load("k,c,d,v\na,1,,9\n").fails("line 2: d has no value, but is in the primary key");
        for (String gap : List.of("#DIV/0!", "#NAME?", "NaN")) {
            load("k,c,d,v\na,1,2," + gap).fails("line 2: in v", "--null");
            load("k,c,d,v\na,1,2," + gap, "--null", gap).succeeds();
        }
        load("```\n", "--format=json").fails("it is not JSON: Unexpected character ('`' (code 96))");
        cql("DROP TABLE k.t; CREATE TABLE k.t (k text, c int, d int, n counter, PRIMARY KEY (k, c, d))");
        load("k,c,d,n\na,,2,9\n").fails("line 2: c has no value, but is in the primary key");
    }

    @Test
    void anUnknownEncodingOrZoneIsAnsweredWithExamples() throws IOException {
        load(CLEAN, "--encoding=ANSI").isBadUsage("\"ANSI\" is not an encoding, such as windows-1252");
        load(CLEAN, "--zone=Oslo").isBadUsage("\"Oslo\" is not a time zone, such as Europe/Oslo");
        varve("cql", store(), "--encoding=a b").isBadUsage("is not an encoding");
    }

    @Test
    void aWorkbookIsRefusedAsNotText() throws IOException {
        cql(CqlTest.KEYSPACE + DAYS);
        Path file = Files.write(folder.resolve("days.xlsx"), new byte[] {'P', 'K', 3, 4, -1, -1});
        varve("import", store(), "k.t", file).fails("days.xlsx, line 1: the text is not UTF-8", "save the file again");
    }

    @Test
    void fieldsAreNeverEvaluated() throws IOException {
        cql(CqlTest.KEYSPACE + "CREATE TABLE t (k text PRIMARY KEY, l list<int>)");
        load("k,l\na,[1+1]\n").fails("'1+1' is not a value of the type int");
        load("k,l\n'); DROP TABLE k.t; --,\"[1, 2]\"\n").succeeds();
        assertThat(rows()).containsExactly("{k: '''); DROP TABLE k.t; --', l: [1, 2]}");
    }

    @Test
    void countersAreSetSoThatAnImportCanBeRunAgain() throws IOException {
        cql(CqlTest.KEYSPACE + "CREATE TABLE t (k int PRIMARY KEY, a counter, b counter)");
        load("k,a,b\n1,5,7\n").succeeds();
        load("k,a,b\n1,5,7\n1,-2,\n").succeeds();
        assertThat(rows()).containsExactly("{k: 1, a: -2, b: 7}");
    }

    @Test
    void theFamilyImportWritesOnlyToACompactTableWithoutAnIndex() throws IOException {
        cql(CqlTest.KEYSPACE + """
                CREATE TABLE t (k text PRIMARY KEY, v int) WITH COMPACT STORAGE;
                CREATE TABLE mixed (k text PRIMARY KEY, v int, w text) WITH COMPACT STORAGE;
                CREATE TABLE plain (k text PRIMARY KEY, v int) WITH comment = 'COMPACT STORAGE';""");
        Path file = Files.writeString(folder.resolve("f.csv"), "k;v\na;1 000\n");
        varve("import", store(), "k.t", file, "--row", "k").succeeds();
        assertThat(rows()).containsExactly("{k: 'a', v: 1000}");
        cql("CREATE INDEX i ON k.t (v)");
        for (String family : List.of("k.t", "k.plain", "k.mixed", "k.index:i", "k.index:new", "k.cql:keyspace")) {
            varve("import", store(), family, file, "--row", "k").fails("CQL", "Nothing was loaded");
        }
    }

    private Run load(String text, Object... options) throws IOException {
        Path file = Files.writeString(folder.resolve("in"), text);
        return varve(Stream.concat(Stream.of("import", store(), "k.t", file), Stream.of(options))
                .toArray());
    }

    private void cql(String script) {
        varve("cql", store(), "-e", script).succeeds();
    }

    private List<String> rows() {
        try (Cql cql = Cql.open(store())) {
            return cql.session().execute("SELECT * FROM k.t").stream()
                    .map(Row::toString)
                    .toList();
        }
    }

    private Path store() {
        return folder.resolve("store");
    }
}
