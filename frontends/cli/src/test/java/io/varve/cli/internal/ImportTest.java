package io.varve.cli.internal;

import static io.varve.cli.internal.Run.varve;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.varve.Type;
import io.varve.Varve;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ImportTest {
    private static final String HEADER = "day,city,low,high\n";
    private static final String CLEAN = HEADER + "tue,Oslo,1,5\nmon,Lima,17,22\nmon,Oslo,-3,04\ntue,Oslo,2,6\n";
    private static final String OSLO = """
            day  low  high
            mon  -3   04
            tue  2    6
            """;

    @TempDir
    Path folder;

    @Test
    void importStoresFieldsAsWrittenAndALaterLineWins() throws IOException {
        assertThat(load(CLEAN))
                .isEqualTo(new Run(
                        0,
                        "Imported 4 lines into w.Days. 1 replaced an earlier line with the same key.\n",
                        "varve: created a new store at " + store() + System.lineSeparator()));
        assertThat(oslo()).isEqualTo(OSLO);
    }

    static Stream<Arguments> savedForms() {
        return Stream.of(
                arguments("byte order mark", "\ufeff" + CLEAN),
                arguments("CRLF", CLEAN.replace("\n", "\r\n")),
                arguments("CR", CLEAN.replace("\n", "\r")),
                arguments("no last line break", CLEAN.strip()),
                arguments("semicolons", CLEAN.replace(',', ';')),
                arguments("tabs", CLEAN.replace(',', '\t')),
                arguments("sep line", "\ufeffsep=:\r\n" + CLEAN.replace(',', ':')),
                arguments("all quoted", "\ufeff" + CLEAN.replaceAll("[^,\n]+", "\"$0\"")),
                arguments("header padded", CLEAN.replace(HEADER, " day , CITY\u00a0, low,high \n")),
                arguments("a space after each comma", CLEAN.replace(",", ", ")),
                arguments("quoted after a space", CLEAN.replaceAll("[^,\n]+", " \"$0\"")),
                arguments("lined up under a title", "Weather, by city\n" + CLEAN.replace(",", "  ;  ")),
                arguments("empty rows", "\n,,,\n" + CLEAN.replace("\n", "\n\n,,,\n  \n")),
                arguments("title", "\"Weather\" by city\nExported,today\n\n" + CLEAN),
                arguments("title that is a header's name", "city,,,\n" + CLEAN),
                arguments("empty columns", CLEAN.replaceAll("(?m)^.+$", ",$0,,")),
                arguments("two files joined", CLEAN + "\ufeff" + CLEAN));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("savedForms")
    void importReadsFilesAsPeopleSaveThem(String form, String text) throws IOException {
        load(text).succeeds();
        assertThat(oslo()).as(form).isEqualTo(OSLO);
    }

    @Test
    void importSaysWhatItLeavesOutAndWhatMayBeUnintended() throws IOException {
        assertThat(load("Weather\n" + CLEAN + HEADER + "mon, Oslo,1,2\nmon, Lima,1,2\n")
                        .notes())
                .contains(
                        "the header is line 2",
                        "line 7: this line repeats the header",
                        "line 8: a field has spaces around it")
                .hasLineCount(3);
    }

    @Test
    void inASpacedFileQuotesKeepSpaces() throws IOException {
        Run run = load("day, city, low, high\nmon, Oslo , \" 1, 2\",3\n");
        assertThat(run.err()).contains("line 1: the header has a space after each delimiter");
        assertThat(oslo()).isEqualTo("day  low    high\nmon   1, 2  3\n");
    }

    @Test
    void aTabMayBeGivenByNameAsTheDelimiter() throws IOException {
        byte[] tabs = CLEAN.replace(',', '\t').getBytes(UTF_8);
        load(tabs, "--delimiter", "::").isBadUsage("neither one character nor tab");
        load(tabs, "--delimiter", "\\t").succeeds();
        load(tabs, "--delimiter", "tab").succeeds();
        assertThat(oslo()).isEqualTo(OSLO);
    }

    @Test
    void headersMatchHoweverTheirAccentsAreComposed() throws IOException {
        for (String text : new String[] {"cit\u00e9,\u00e9t\u00e9\nOslo,1\n", "cite\u0301,e\u0301te\u0301\nOslo,2\n"}) {
            varve("import", store(), "w.Days", save(text.getBytes(UTF_8)), "--row", "cité")
                    .succeeds();
        }
        assertThat(oslo()).isEqualTo("été\n2\n");
    }

    @Test
    void textStoredAsBytesStaysTextWithItsTabsAndLineBreaks() throws IOException {
        try (Varve db = Varve.open(store())) {
            db.keyspace("w").superFamily("Days", Type.UTF8, Type.BYTES, Type.BYTES, Type.BYTES);
        }
        load("day,city,note\nmon,Oslo,\"très\tfroid\r\nsec\"\n").succeeds();
        assertThat(oslo()).contains("très\\tfroid\\r\\nsec");
        assertThat(varve("export", store(), "w").succeeds()).contains("\"value\": \"très\\tfroid\\r\\nsec\"");
    }

    @Test
    void anEmptyFieldReplacesAnEarlierValue() throws IOException {
        load(CLEAN + "mon,Oslo,,9\ntue,Oslo,,\n,Oslo,0,0\n").succeeds();
        assertThat(oslo()).isEqualTo("day  low  high\n     0    0\nmon       9\ntue\n");
    }

    @Test
    void aLaterFileReplacesCellsWhateverTheCaseOfItsHeaderAndMayAddFields() throws IOException {
        load(CLEAN).succeeds();
        load("CITY,Wind,HIGH,Day\nOslo,gale,7,mon\n").succeeds();
        assertThat(oslo()).isEqualTo("day  low  high  Wind\nmon  -3   7     gale\ntue  2    6\n");
    }

    @Test
    void importRefusesAnotherShapeThanTheFamilyHas() throws IOException {
        load(CLEAN).succeeds();
        Path file = folder.resolve("days.csv");
        varve("import", store(), "w.Days", file, "--row", "city", "--column", "low")
                .fails("was imported with --row city --column day", "Nothing was loaded");
        varve("import", store(), "w.Days", file, "--row", "city").fails("not --row city and no --column");
        assertThat(oslo()).isEqualTo(OSLO);
    }

    @Test
    void withoutColumnsARowIsOneLineAndASecondIsNotLostUnasked() throws IOException {
        Path file = save(CLEAN.getBytes(UTF_8));
        varve("import", store(), "w.Days", file, "--row", "day")
                .fails("line 4: an earlier line has the row key \"mon\" too", "--column", "--last-wins");
        assertThat(varve("import", store(), "w.Days", file, "--row", "city", "--last-wins")
                        .succeeds())
                .contains("2 replaced an earlier line");
        assertThat(oslo()).isEqualTo("day  low  high\ntue  2    6\n");
    }

    @Test
    void importFillsAFamilyThatAProgramMadeInItsOwnTypes() throws IOException {
        try (Varve db = Varve.open(store())) {
            db.keyspace("w").superFamily("Days", Type.UTF8, Type.ASCII, Type.UTF8, Type.INT);
        }
        load(CLEAN + "wed,Oslo,3,warm\n")
                .fails("line 6: \"warm\" is not a value of the type int", "Nothing was loaded");
        load(CLEAN + "wed,Oslo,3,7\nwed,Oslo,,NA\n", "--null=NA").succeeds();
        varve("import", store(), "w.Days", folder.resolve("days.csv"), "--row", "city")
                .fails("--column must name 1 field");
        try (Varve db = Varve.open(store())) {
            var days = db.keyspace("w").superFamily("Days", Type.UTF8, Type.ASCII, Type.UTF8, Type.INT);
            assertThat(days.subcolumns("mon").get("Oslo", "high")).contains(4);
            assertThat(days.subcolumns("wed").row("Oslo").list()).isEmpty();
            assertThat(days.flat().options().properties()).isEmpty();
        }
    }

    static Stream<Arguments> badLines() {
        return Stream.of(
                arguments("wed,Oslo,1", "it has 3 fields, but the header has 4"),
                arguments("wed,Oslo,1,2,3", "field 5, \"3\", has no name in the header"),
                arguments("wed,,1,2", "the row key, \"city\", is empty"),
                arguments("wed,Oslo,\"1,2", "a quote is opened and never closed"),
                arguments("wed,Oslo,\"1\"x,2", "text follows a closing quote"),
                arguments("wed,Oslo,1,\"" + "x\n".repeat(600_000), "it is longer than 1,000,000 characters"),
                arguments("wed," + "x".repeat(70_000) + ",1,2", "the row key has 70000 bytes"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badLines")
    void aBadLineIsNamedAndNothingIsLoaded(String line, String cause) throws IOException {
        load("sep=,\r\n" + CLEAN + "\nsun,Lima,\"two\r\nlines\",1\n" + line + "\nthu,Oslo,0,0\n", "--max-line=1000000")
                .fails("days.csv, line 10: " + cause, "Nothing was loaded.");
        varve("get", store(), "w.Days", "Oslo").fails("has no family");
    }

    @Test
    void importTakesALineOfTheGreatestLength() throws IOException {
        String value = "x".repeat(1_000_000 - "mon,Oslo,1,".length());
        load(HEADER + "mon,Oslo,1," + value + "\n" + "mon,Lima,1,2\n".repeat(2000), "--max-line=1000000")
                .succeeds();
        assertThat(oslo()).endsWith(" " + value + "\n");
    }

    static Stream<Arguments> badStarts() {
        return Stream.of(
                arguments("", "is empty"),
                arguments("\ufeff\n\n", "is empty"),
                arguments(
                        "day;town;low\nmon;Oslo;1\n",
                        "line 1: the header has no field \"city\"; it has \"day\", \"town\""),
                arguments("a,b,c\nday,city,low\n", "line 1: the header has no field \"city\""),
                arguments("day,city,low,low\n", "the header has \"low\" twice"),
                arguments("day,city," + "x".repeat(65_536) + "\nmon,Oslo,1\n", "is over 65,535 bytes"),
                arguments("day,city\nmon,Oslo\n", "nothing to store"),
                arguments("," + HEADER + "x,mon,Oslo,1,2\n", "line 2: field 1, \"x\", has no name"),
                arguments("day,city,\"low\nmon,Oslo,1\n", "line 1: a quote is opened"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badStarts")
    void aMistakeAtTheStartCreatesNothing(String text, String cause) throws IOException {
        load(text).fails("days.csv", cause);
        assertThat(store()).doesNotExist();
    }

    @Test
    void aMistakeInTheArgumentsCreatesNothing() throws IOException {
        Path file = save(CLEAN.getBytes(UTF_8));
        varve("import", store(), "Days", file, "--row", "city").isBadUsage("needs a keyspace, a dot and a family");
        varve("import", store(), "w.", file, "--row", "city").isBadUsage("1 to 255 characters");
        varve("import", store(), "w.Days", file).fails("there is no Varve store", "--row");
        varve("import", store(), "w.Days", file, "--row", "city", "--encoding", "runes")
                .isBadUsage("runes");
        varve("import", store(), "w.Days", file, "--row", "city", "--column", "CITY")
                .fails("\"city\" twice");
        varve("import", store(), "w.Days", file, "--row", "city", "--delimiter", "\"")
                .isBadUsage("cannot be a quote");
        varve("import", store(), "w.Days", folder.resolve("none.csv"), "--row", "city")
                .fails("cannot read", "none.csv");
        varve("import", store(), "w.Days", folder, "--row", "city").fails("cannot read");
        assertThat(store()).doesNotExist();
    }

    @Test
    void bytesThatAreNotUtf8AreRefusedOnTheirOwnLine() throws IOException {
        byte[] latin = (CLEAN + "mon,Lund,\"cold\nin Malmö\",2\n").getBytes(ISO_8859_1);
        load(latin).fails("line 7: the text is not UTF-8", "--encoding", "Nothing was loaded");
        load(latin, "--encoding", "latin1").succeeds();
        assertThat(varve("get", store(), "w.Days", "Lund").succeeds()).contains("cold\\nin Malmö");
    }

    @Test
    void aByteOrderMarkNamesTheEncoding() throws IOException {
        for (String encoding : List.of("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE")) {
            byte[] marked = ("\ufeff" + CLEAN).getBytes(encoding);
            assertThat(load(marked).succeeds()).contains("4 lines");
            assertThat(load(marked, "--encoding", "UTF-16").succeeds()).contains("4 lines");
            assertThat(oslo()).isEqualTo(OSLO);
        }
        assertThat(load(gzip("\ufeff" + CLEAN)).succeeds()).contains("4 lines");
    }

    @Test
    void utf16WithoutAByteOrderMarkIsRefusedUntilItIsNamed() throws IOException {
        load(CLEAN.getBytes(UTF_16BE)).fails("line 1", "\\u0000");
        load("{\"city\": \"Oslo\"}".getBytes(UTF_16LE)).fails("days.csv");
        assertThat(store()).doesNotExist();
        load(CLEAN.getBytes(UTF_16LE), "--encoding", "UTF-16LE").succeeds();
        assertThat(oslo()).isEqualTo(OSLO);
    }

    @Test
    void noValidCharacterIsTakenForABadByte() throws IOException {
        load(HEADER + "mon,Oslo,\ufffd,🐀\n").succeeds();
        assertThat(oslo()).contains("\ufffd", "🐀");
    }

    @Test
    void importReadsEveryMemberOfAGzipAndRefusesItCutOrDamaged() throws IOException {
        byte[] first = gzip(CLEAN.substring(0, 40));
        var both = new ByteArrayOutputStream();
        both.writeBytes(first);
        both.writeBytes(gzip(CLEAN.substring(40)));
        // In the first member's header, data and trailer, then in the second's.
        for (int length : new int[] {5, 20, first.length - 1, first.length + 5, first.length + 20, both.size() - 1}) {
            load(Arrays.copyOf(both.toByteArray(), length)).fails("days.csv, line ", "the gzip data is cut short");
        }
        byte[] damaged = both.toByteArray();
        damaged[damaged.length - 5] ^= 1;
        load(damaged).fails("the gzip data is cut short or damaged");
        assertThat(store()).doesNotExist();
        load(both.toByteArray()).succeeds();
        assertThat(oslo()).isEqualTo(OSLO);
    }

    @Test
    void aLongGzipWhoseChecksumFailsLoadsNothing() throws IOException {
        load(CLEAN).succeeds();
        String tail = "x".repeat(500);
        byte[] damaged = gzip(IntStream.range(0, 20_000)
                .mapToObj(day -> day + ",Oslo,1," + tail + "\n")
                .collect(Collectors.joining("", HEADER, "")));
        damaged[damaged.length - 5] ^= 1;
        load(damaged).fails("the gzip data is cut short or damaged", "Nothing was loaded");
        assertThat(oslo()).isEqualTo(OSLO);
    }

    @Test
    void aFamilyTakesADumpByTheSameRulesAsATable() throws IOException {
        String dump = "mon\tOslo\ta\\\\b\t\\N\n";
        load(dump, "--header=day,city,low,high").fails("may have escapes", "postgres");
        load(dump, "--format=postgres").fails("name its fields with --header");
        load(dump, "--header=day,city,low,high", "--format=postgres").succeeds();
        assertThat(oslo()).isEqualTo("day  low  high\nmon  a\\b\n");
    }

    private Run load(String text, String... more) throws IOException {
        return load(text.getBytes(UTF_8), more);
    }

    private Run load(byte[] bytes, String... more) throws IOException {
        Stream<Object> args = Stream.of("import", store(), "w.Days", save(bytes), "--row", "city", "--column", "day");
        return varve(Stream.concat(args, Stream.of(more)).toArray());
    }

    private Path save(byte[] bytes) throws IOException {
        return Files.write(folder.resolve("days.csv"), bytes);
    }

    private String oslo() {
        return varve("get", store(), "w.Days", "Oslo").succeeds();
    }

    private Path store() {
        return folder.resolve("new/store");
    }

    private static byte[] gzip(String text) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
