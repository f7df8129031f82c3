package io.varve.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.varve.cli.internal.text.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files as other programs write them: each value is stored as its writer meant it, or nothing is. */
class ForeignFilesTest {
    private static Tables tables;

    @BeforeAll
    static void create(@TempDir Path store) {
        tables = new Tables(store);
        tables.run("""
                CREATE TYPE stay (town text, since date, n int);
                CREATE TABLE note (id int PRIMARY KEY, v text);
                CREATE TABLE pair (id int PRIMARY KEY, age int, name text);
                CREATE TABLE shelf (id int, shelf text, z text static, note text, PRIMARY KEY (id, shelf));
                CREATE TABLE city (city text PRIMARY KEY, sales int);
                CREATE TABLE wide (id int PRIMARY KEY, at timestamp, b blob, ok boolean, f float, d double, n int,
                  span duration, days list<date>, times map<time, timestamp>, tags list<text>, bs set<blob>,
                  counts map<int, int>, stay frozen<stay>, two tuple<int, text>);""");
    }

    @AfterAll
    static void close() {
        tables.close();
    }

    @Test
    void cqlshEscapesAreUndoneWhicheverPythonRanIt() {
        List<String> meant = List.of("C:\\temp, \"new\"", "a\nb\u0001", "\"x\" \\n");
        String older = "1,\"C:\\\\temp, \\\"new\\\"\"\r\n2,\"a\\nb\\x01\"\r\n4,\"\\\"x\\\" \\\\n\"\r\n";
        String newer = "1,\"C:\\\\\\\\temp, \\\"new\\\"\"\r\n2,a\\\\nb\\\\x01\r\n4,\\\"x\\\" \\\\\\\\n\r\n";
        for (String file : List.of(older, newer)) {
            assertThat(texts(file, "--format=cqlsh")).isEqualTo(meant);
            assertThat(texts("id,v\r\n" + file, "--format=cqlsh")).isEqualTo(meant);
            refused("note", file).contains("cqlsh");
            refused("note", "id,v\r\n" + file).contains("--format cqlsh");
        }
        assertThat(texts("1,C:\\\\temp\\\\new\r\n", "--format=cqlsh")).containsExactly("C:\\temp\\new");
        refused("note", "1,\"a,\\\\nb\"\r\n", "--format=cqlsh").contains("--backslashes doubled");
        assertThat(texts("1,\"a,\\\\nb\"\r\n", "--format=cqlsh", "--backslashes=quadrupled"))
                .containsExactly("a,\nb");
        for (String doubtful : List.of("dir\\\\new", "Plan C:\\\\nnone", "\\\\\\\\host\\\\tmp")) {
            refused("note", "1," + doubtful + "\r\n", "--format=cqlsh").contains("--backslashes doubled");
        }
        assertThat(texts("1,dir\\\\new\r\n2,a\\\\d\r\n", "--format=cqlsh")).containsExactly("dir\\new", "a\\d");
        assertThat(texts("1,c:\\\\temp\r\n", "--format=cqlsh")).containsExactly("c:\\temp");
        refused("note", "id,v\n1,C:\\temp \\\"x\\\"\n").contains("--format cqlsh");
        refused("note", "1,a\\b\r\n", "--format=cqlsh").contains("--format dsbulk");
    }

    @Test
    void cqlshPutsStaticColumnsAmongTheOthersAndWritesEmptyTextAsNothing() {
        assertThat(rows("shelf", "1,,x,\r\n2,,,s\r\n", "--format=cqlsh"))
                .containsExactly("{id: 1, shelf: '', z: null, note: 'x'}", "{id: 2, shelf: null, z: 's', note: null}");
        assertThat(rows("shelf", "1,a,,null\r\n", "--format=cqlsh", "--null=null"))
                .containsExactly("{id: 1, shelf: 'a', z: null, note: ''}");
    }

    @Test
    void cqlshLeavesDatesAndNullsInCollectionsBare() {
        assertThat(value("days", "\"[2022-05-06, 2023-11-30]\"", "--format=cqlsh"))
                .isEqualTo("['2022-05-06', '2023-11-30']");
        assertThat(value("times", "{07:15:00.000000000: '1-01-01 00:00:00.000+0000'}", "--format=cqlsh"))
                .isEqualTo("{'07:15:00.000000000': '0001-01-01T00:00:00.000Z'}");
        assertThat(value("stay", "\"{town: 'O''Hare', since: 2022-05-06, n: }\"", "--format=cqlsh"))
                .isEqualTo("{town: 'O''Hare', since: '2022-05-06', n: null}");
        assertThat(value("two", "\"(NA, 'NA')\"", "--format=cqlsh", "--null=NA"))
                .isEqualTo("(null, 'NA')");
        assertThat(value("at", "400000000000000", "--format=cqlsh")).startsWith("'+14645-");
    }

    @Test
    void dsbulkEscapesOnlyInQuotesAndWritesBase64AndJson() {
        assertThat(texts("id,v\n1,a\\\\b\\\n2,\"a\\\\b, \\\"c\\\"\nd\\\\\"\n3,\"\"\n4,\n", "--format=dsbulk"))
                .containsExactly("a\\\\b\\", "a\\b, \"c\"\nd\\", "", null);
        assertThat(value("tags", "\"[\\\"x\\\\\\\"y\\\",\\\"\\\"]\"", "--format=dsbulk"))
                .isEqualTo("['x\"y', '']");
        assertThat(texts("id|v\n1|\"\\\\host\\share|\"\n", "--format=dsbulk")).containsExactly("\\\\host\\share|");
        assertThat(value("b", "yv4=", "--format=dsbulk")).isEqualTo("0xcafe");
        assertThat(value("b", "\"\"", "--format=dsbulk")).isEqualTo("0x");
        assertThat(value("b", "", "--format=dsbulk")).isEqualTo("null");
        assertThat(value("bs", "\"[\\\"yv4=\\\",\\\"\\\"]\"", "--format=dsbulk"))
                .isEqualTo("{0x, 0xcafe}");
        assertThat(value("b", "0xAB", "--format=dsbulk", "--blobs=base64")).isEqualTo("0xd31001");
        refused("wide", "id,b\n1,0xAB\n", "--format=dsbulk").contains("--blobs hex");
        refused("wide", "id,b\n1,yv4=\n").contains("--blobs base64", "DSBulk");
        refused("wide", "id,counts\n1,\"{\\\"7\\\":70}\"\n").contains("--format dsbulk");
        assertThat(rows("wide", "{\"id\":1,\"b\":\"yv4=\"}", "--format=dsbulk").get(0))
                .contains("0xcafe");
    }

    @Test
    void dsbulkPutsStaticColumnsLastAndWritesANullCollectionAsAnEmptyOne() {
        tables.run(
                "CREATE TABLE team (id int, n int, boss text static, name text, tags set<text>, PRIMARY KEY (id, n))");
        String file = "1,1,Ann,[],Bob\n2,,,[],Eve\n";
        assertThat(rows("team", file, "--format=dsbulk"))
                .containsExactly(
                        "{id: 1, n: 1, boss: 'Bob', name: 'Ann', tags: null}",
                        "{id: 2, n: null, boss: 'Eve', name: null, tags: null}");
        refused("team", "2,,,[\"a\"],Eve\n", "--format=dsbulk").contains("n has no value");
    }

    @Test
    void dsbulksTtlAndWriteTimeAreKept() {
        rows("note", "id,v,writetime(v),ttl(v)\n99,a,2024-03-01T10:00:00.000123Z,500\n", "--format=dsbulk");
        assertThat(tables.rows("SELECT writetime(v) AS w, ttl(v) AS t FROM note")
                        .get(0))
                .matches("\\{w: 1709287200000123, t: (500|4\\d\\d)}");
    }

    @Test
    void postgresTextAndCsvAreReadWithTheirNullsArraysAndRows() {
        String text = "1\tC:\\\\temp\\n\\t\"q\"\n2\t\n3\t\\N\n4\t\\\\N\n";
        assertThat(texts(text + "\\.\n", "--format=postgres")).containsExactly("C:\\temp\n\t\"q\"", "", null, "\\N");
        assertThat(texts("1,a\\\\b\n2,\"\"\n3,\n", "--format=postgres")).containsExactly("a\\\\b", "", null);
        for (String field : List.of("\\N", "a\\nb", "C:\\\\temp")) {
            refused("note", "id\tv\n1\t" + field + "\n").contains("postgres", "--format csv");
        }
        refused("wide", "id\tn\n1\t\\N\n").contains("--format postgres");
        refused("wide", "id,tags\n1,\"{a,b}\"\n").contains("--format postgres");

        String file = String.join("\t", "id", "b", "ok", "at", "n", "span", "tags", "stay", "bs", "counts") + "\n"
                + String.join(
                        "\t",
                        "1",
                        "\\\\x",
                        "t",
                        "2024-03-01 15:30:00.123+05:30",
                        "12.000",
                        "1 year 2 mons 3 days 04:05:06.7",
                        "{\"a b\",\"q\\\\\"\\\\\\\\\",\"NULL\",\"\",it's}",
                        "(\"B \"\"x\\\\\\\\\",2022-05-06,)",
                        "{\"\\\\\\\\x01\"}",
                        "{\"7\": 70}");
        assertThat(rows("wide", file, "--format=postgres").get(0))
                .contains(
                        "b: 0x,",
                        "ok: true",
                        "at: '2024-03-01T10:00:00.123Z'",
                        "n: 12,",
                        "span: 1y2mo3d4h5m6s700ms",
                        "tags: ['a b', 'q\"\\', 'NULL', '', 'it''s']",
                        "stay: {town: 'B \"x\\', since: '2022-05-06', n: null}",
                        "bs: {0x01}",
                        "counts: {7: 70}");
        assertThat(value("tags", "{\u3000a}", "--format=postgres")).isEqualTo("['\u3000a']");
        refused("wide", "id\ttags\n1\t{a,NULL}\n", "--format=postgres").contains("cannot contain null");
    }

    @Test
    void theOrderOfPostgresFieldsIsAssumedOnlyWhereNoOtherFits() {
        assertThat(rows("pair", "1\t30\tAnn\n", "--format=postgres")).containsExactly("{id: 1, age: 30, name: 'Ann'}");
        refused("pair", "30\t7\tAnn\n41\t8\tBob\n", "--format=postgres").contains("tells id from age", "--header");
        assertThat(rows("pair", "7\t30\tAnn\n9\t30\tBob\n", "--format=postgres"))
                .hasSize(2);
        assertThat(rows("pair", "7\t\\N\tAnn\n", "--format=postgres")).hasSize(1);
        refused("note", "id,v\n1,\\N\n", "--format=postgres").contains("--null");
        refused("pair", "1\t0150\t30\n", "--format=postgres").contains("tells age from name", "--header");
        assertThat(rows("pair", "1\t0150\t30\n", "--format=postgres", "--header=id,name,age"))
                .containsExactly("{id: 1, age: 30, name: '0150'}");
    }

    @Test
    void aDataFrameIsReadWithItsIndexLeftOut() {
        List<String> meant = List.of("{id: 1, age: 30, name: 'a\\b'}", "{id: 2, age: null, name: null}");
        assertThat(rows("pair", ",id,name,age\n0,1,a\\b,30.0\n5,2,,\n")).isEqualTo(meant);
        assertThat(rows("pair", """
                {"id":{"0":1,"5":2},"name":{"0":"a\\\\b","5":null},"age":{"0":30.0,"5":null}}""")).isEqualTo(meant);
        assertThat(rows("wide", ",id,tags,b,two\n0,1,\"['a\\n', \"\"b'c\"\"]\",b'\\x01a',\"(None, 'x')\"\n")
                        .get(0))
                .contains("tags: ['a\n', 'b''c']", "b: 0x0161", "two: (null, 'x')");
        refused("city", "{\"city\":{\"a\":\"Oslo\"},\"sales\":{\"a\":1}}").contains("orient='records'");
        assertThat(rows("city", "{\"city\":{\"a\":\"Oslo\"},\"sales\":{\"a\":1}}", "--format=pandas"))
                .containsExactly("{city: 'Oslo', sales: 1}");
        refused("city", ",city,sales\na,Oslo,1\n").contains("--format pandas");
        assertThat(rows("city", ",city,sales\na,Oslo,1\n", "--format=pandas"))
                .containsExactly("{city: 'Oslo', sales: 1}");
        refused("wide", ",id,counts\n0,1,{1: 1 200 300}\n").contains("1 200 300");
        refused("city", "{\"city\":[\"Oslo\",\"Lima\"]}").contains("orient='records'");
        refused("note", "{\"id\": 1, \"v\": NaN}").contains("--null");
        assertThat(texts("{\"id\":{\"0\":1},\"v\":{\"0\":\"a\"}}", "--format=pandas"))
                .containsExactly("a");
        refused("note", "[[1, \"a\"]]").contains("where an object");
    }

    @Test
    void valuesInCollectionsFollowTheRulesAndFlagsOfAColumn() {
        assertThat(value("days", "\"[\"\"20240701\"\", 20240702]\"")).isEqualTo("['2024-07-01', '2024-07-02']");
        assertThat(value("times", "{'6:04 PM': '2024-07-01 12:00'}", "--zone=Europe/Oslo"))
                .isEqualTo("{'18:04:00.000000000': '2024-07-01T10:00:00.000Z'}");
        assertThat(value("stay", "{since: '01/02/2024'}", "--dates=dmy")).contains("'2024-02-01'");
        refused("wide", "id,stay\n1,{since: '01/02/2024'}\n").contains("--dates dmy");
        refused("wide", "{\"id\": 1, \"counts\": {\"1\": 1, \"01\": 2}}").contains("a key twice");
        refused("wide", "id,counts\n1,{1: 12.000}\n").contains("--decimal comma for 12000");
        assertThat(value("counts", "{1: 12.000}", "--decimal=comma")).isEqualTo("{1: 12000}");
        refused("wide", "id,tags\n1,[a]\n").contains("text in quotes");
    }

    @Test
    void aValueThatItsTypeWouldChangeIsRefused() {
        refused("wide", "id,n\n1,12.000\n").contains("--decimal comma for 12000");
        refused("wide", "id,d,n\n1,1.234,12.000\n").contains("--decimal comma for 12000");
        assertThat(value("n", "12.000", "--decimal=comma")).isEqualTo("12000");
        for (String number : List.of("f\n1,1e40", "f\n1,1e-50", "d\n1,-1e400")) {
            refused("wide", "id," + number).contains("outside the range");
        }
        refused("wide", "id,at\n1,2024-03-01 10:00:00.0001+00\n").contains("--cut-times");
        refused("wide", "id,at\n1,1709287200000100\n", "--epoch=micros").contains("--cut-times");
        assertThat(value("at", "2024-03-01 10:00:00.0019", "--cut-times")).isEqualTo("'2024-03-01T10:00:00.001Z'");
    }

    @Test
    void twoQuotesAreEmptyTextUnlessEveryFieldHasThem() {
        assertThat(texts("\"id\",\"v\"\n1,\"\"\n2,\n")).containsExactly("", null);
        assertThat(texts("\"id\",\"v\"\n\"1\",\"\"\n\"2\",\n")).containsExactly("", null);
        String allQuoted = "\"id\",\"v\"\n\"1\",\"\"\n";
        refused("note", allQuoted).contains("--format csv", "--null ''");
        assertThat(texts(allQuoted, "--format=csv")).containsExactly("");
        assertThat(texts(allQuoted, "--null=")).containsExactly((String) null);
    }

    @Test
    void backslashesAndApostrophesThatNoToolWouldWriteAreText() {
        assertThat(texts("id,v\n1,C:\\temp\\new\n2,a\\d\n3,'tis\n4,\"{\"\"a\"\": \"\"\\n\"\"}\"\n"))
                .containsExactly("C:\\temp\\new", "a\\d", "'tis", "{\"a\": \"\\n\"}");
        assertThat(texts("id,v\n1,CORP\\bob\n2,d:\\tmp\n")).containsExactly("CORP\\bob", "d:\\tmp");
        assertThat(texts("id,v\n1,a\\\\b\n2,'=1\n", "--format=csv")).containsExactly("a\\\\b", "'=1");
    }

    @Test
    void guardsAgainstFormulasAreNeverStoredUnasked() {
        for (String file : List.of("\ufeffid,v\n1,'=1\n", "\ufeff\"id\",\"v\"\r\n\"1\",\"'=1\"\r\n")) {
            refused("note", file).contains("--format spreadsheet");
            assertThat(texts(file, "--format=spreadsheet")).containsExactly("=1");
        }
        assertThat(texts("\ufeff\"id\",v\n1,'=1\n", "--format=csv")).containsExactly("=1");
    }

    @Test
    void whatOnlyItsWriterCouldSettleIsRefusedWithThatWritersFlag() {
        refused("wide", "id,b\n1,\"\"\n").contains("--blobs base64 for an empty blob");
        refused("wide", "{\"id\": 1, \"b\": \"\"}").contains("--blobs base64 for an empty blob");
        assertThat(value("b", "\"\"", "--blobs=hex")).isEqualTo("null");

        refused("note", "id\tv\n1\tD:\\nnone of these\n").contains("postgres");
        refused("note", "1\t\"a\" b\n").contains("If it has no header", "postgres");
        String quoted = "id\tv\n1\t\"a\"\n";
        refused("note", quoted).contains("--format postgres", "--format tsv");
        assertThat(texts(quoted, "--format=postgres")).containsExactly("\"a\"");
        assertThat(texts(quoted, "--format=tsv")).containsExactly("a");
        assertThat(texts("id\tv\n1\t\"a, b\"\n")).containsExactly("a, b");
    }

    @Test
    void aLineOfTotalsIsNotStoredUnasked() {
        refused("city", "sales,city\n10,Oslo\n10,Total\n").contains("line 3", "--totals skip");
        refused("city", "city,sales,note\nOslo,10,\nTotal,10,all cities\n").contains("line 3", "--totals skip");
        assertThat(texts("id,v\n1,Total\n")).containsExactly("Total");
        for (String label :
                List.of("Total", "Grand Total", "SUM:", "Subtotal", "Oslo Total", "Total sales:", "Gesamt", "合計")) {
            refused("city", "city,sales\nOslo,10\n" + label + ",10\nLima,1\n").contains("line 3", "--totals skip");
        }
        assertThat(rows("city", "city,sales\nOslo,10\nTotal,10\n", "--totals=skip"))
                .hasSize(1);
        assertThat(rows("city", "city,sales\nOslo,10\nTotal,10\n", "--totals=keep"))
                .hasSize(2);
    }

    @Test
    void aSummaryUnderAnotherLabelIsToldByItsFigures() {
        for (String line : List.of("All,42", "Sum of sales,42", "Total (net),40", "Average,21", "Razem,42")) {
            refused("city", "city,sales\nOslo,10\nLima,32\n" + line + "\n").contains("line 4", "--totals skip");
        }
        String three = "city;sales\nOslo;1 000\nLima;32\nRome;8\n";
        refused("city", three + "World;1 040\n;\n\n").contains("line 5", "--totals skip");
        assertThat(rows("city", three + "World;1 040\n", "--totals=skip")).hasSize(3);

        assertThat(rows("city", three + "Bonn;1 040\nRiga;5\n")).hasSize(5);
        assertThat(rows("city", three + "Total Wine;7\nAll Saints;9\n", "--totals=skip"))
                .hasSize(5);
        assertThat(rows("city", "city,sales\nHeat,1995\nTotal Recall,1990\nAll of Me,1984\nMean Girls,2004\n"))
                .hasSize(4);
        assertThat(rows("city", "city,sales\na,10\nb,20\nc,30\n")).hasSize(3);
        assertThat(rows("city", "city,sales\na,1\nb,2\nc,3\nd,6\n")).hasSize(4);
    }

    @Test
    void theYearMayComeLastAsUnixAndJavaPrintIt() {
        assertThat(value("at", "Mon Jul  1 10:00:00 CEST 2024")).isEqualTo("'2024-07-01T08:00:00.000Z'");
        refused("wide", "id,at\n1,Mon Jul 01 10:00:00 BST 2024\n").contains("--zone");
    }

    @Test
    void badLinesAreSetAsideInAFileOfTheSameKind(@TempDir Path folder) throws IOException {
        Path csv = folder.resolve("bad.csv");
        assertThat(tables.load("pair", "id;age\r\n1;x\r\n7;7\r\n\"2\"x;\"a\nb\"\r\n;3\r\n4", "--rejects=" + csv))
                .isEqualTo("Imported 1 line into k.pair, and set 4 aside in " + csv + ".");
        assertThat(Files.readString(csv)).isEqualTo("id;age\r\n1;x\r\n\"2\"x;\"a\nb\"\r\n;3\r\n4");

        Path json = folder.resolve("bad.jsonl");
        String bad = "{\"id\": 1, \"age\": \"x\"}\n{\"id\": 2, \"na\nrubbish\n";
        assertThat(rows("pair", "{\"id\": 8}\n" + bad + "{\"id\": 9}", "--rejects=" + json))
                .hasSize(2);
        assertThat(Files.readString(json)).isEqualTo(bad);

        Path none = folder.resolve("none.csv");
        refused("note", "id,v\nx,a\n1,a\n2,\\N\n", "--rejects=" + none).contains("line 4", "postgres");
        refused("note", "id,v\nx,a\n", "--rejects=" + none).contains("no line that can be loaded");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("bad.csv", "bad.jsonl");
    }

    @Test
    void indexesAndViewsFollowALoadInWhichALaterLineWins() {
        tables.run("""
                CREATE TABLE user (id int PRIMARY KEY, city text, tags set<text>); CREATE INDEX ON user (tags);
                CREATE MATERIALIZED VIEW by_city AS SELECT * FROM user WHERE city IS NOT NULL AND id IS NOT NULL
                  PRIMARY KEY (city, id);
                INSERT INTO user (id, city, tags) VALUES (1, 'Rome', {'old'});""");
        assertThat(tables.load("user", "id,city,tags\n1,Oslo,{'a'}\n2,Oslo,{'a'}\n1,Lima,{'b'}\n"))
                .endsWith("1 replaced an earlier line with the same key.");
        assertThat(tables.rows("SELECT * FROM by_city"))
                .containsExactlyInAnyOrder("{city: 'Lima', id: 1, tags: {'b'}}", "{city: 'Oslo', id: 2, tags: {'a'}}");
        assertThat(tables.rows("SELECT id FROM user WHERE tags CONTAINS 'a'")).containsExactly("{id: 2}");
        assertThatThrownBy(() -> tables.load("user", "id,city,writetime(city)\n1,Bonn,5\n"))
                .hasMessageContaining("would hide this one");
        assertThatThrownBy(() -> tables.load("by_city", "id,city\n1,Bonn\n")).hasMessageContaining("is a view");
    }

    @Test
    void oldWriteTimesUndoNothingNewerAndExpiredCellsStayGone() {
        tables.run("""
                CREATE TABLE dated (id int PRIMARY KEY, l list<int>, v text);
                INSERT INTO dated (id, l) VALUES (1, [1, 2]) USING TIMESTAMP 5; UPDATE dated SET v = 'new' WHERE id = 1""");
        String file = "id,l,v,writetime(l),writetime(v),expires(v)\n1,\"[1, 2]\",,5,,\n2,,gone,,7,2001-01-01\n";
        tables.load("dated", file);
        tables.load("dated", file);
        assertThat(tables.rows("SELECT * FROM dated")).containsExactly("{id: 1, l: [1, 2], v: 'new'}");
    }

    private static List<String> rows(String table, String file, String... flags) {
        empty(table);
        tables.load(table, file, flags);
        return tables.rows("SELECT * FROM " + table).stream().sorted().toList();
    }

    private static List<String> texts(String file, String... flags) {
        return rows("note", file, flags).stream()
                .map(row -> row.endsWith("v: null}")
                        ? null
                        : row.substring("{id: 1, v: '".length(), row.length() - 2)
                                .replace("''", "'"))
                .toList();
    }

    /** The column's literal, after an import of this one field. */
    private static String value(String column, String field, String... flags) {
        rows("wide", "id," + column + "\n1," + field + "\n", flags);
        String row = tables.rows("SELECT " + column + " FROM wide").get(0);
        return row.substring(column.length() + 3, row.length() - 1);
    }

    private static AbstractStringAssert<?> refused(String table, String file, String... flags) {
        empty(table);
        Failure failure = catchThrowableOfType(Failure.class, () -> tables.load(table, file, flags));
        assertThat(failure).as(file).isNotNull();
        assertThat(tables.rows("SELECT * FROM " + table)).isEmpty();
        return assertThat(failure.getMessage());
    }

    /** Quicker than TRUNCATE, which syncs. */
    private static void empty(String table) {
        String key = table.equals("city") ? "city" : "id";
        for (String row : tables.rows("SELECT DISTINCT " + key + " FROM " + table)) {
            tables.run("DELETE FROM " + table + " WHERE "
                    + row.substring(1, row.length() - 1).replace(":", " ="));
        }
    }
}
