package io.varve.cli.internal;

import static io.varve.cli.internal.Run.varve;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.FamilyOptions;
import io.varve.Type;
import io.varve.Varve;
import io.varve.cli.internal.text.Progress;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
    @TempDir
    Path folder;

    @Test
    void optionsThatCannotBeRightAreBadUsage() {
        varve("import", "none", "k.t", "none.csv", "--column", "c").isBadUsage("--column needs --row");
        varve("import", "none", "k.t", "none.csv", "--row", "r", "--ignore", "x")
                .isBadUsage("for a CQL table");
        varve("import", "none", "k.t", "none.csv", "--format", "table")
                .isBadUsage("not csv, tsv, spreadsheet, json, cqlsh");
        varve("import", "none", "k.t", "none.csv", "--first-year", 50).isBadUsage("four digits");
        varve("import", "none", "k.t", "none.csv", "--max-line", 0).isBadUsage("from 1 to");
        varve("import", "none", "k.t", "none.csv", "--delimiter", "\"").isBadUsage("cannot be a quote");
        varve("export", "none", "k.t", "--format", "jsonl").isBadUsage("json, which is JSON Lines");
        varve("export", "none", "k", "--format", "csv").isBadUsage("name KEYSPACE.TABLE");
    }

    @Test
    void everyCommandHasHelp() {
        for (String command : List.of(
                "demo", "import", "get", "stats", "init", "export", "cql", "explain", "dump", "verify", "salvage",
                "compact", "backup")) {
            assertThat(varve("help", command).succeeds()).startsWith("Usage: varve " + command);
            assertThat(varve("--help").succeeds()).contains("  " + command + " ");
            assertThat(varve(command, "--help").succeeds()).startsWith("Usage: varve " + command);
        }
    }

    @Test
    void badUsageExitsWithTwo() {
        varve().isBadUsage("Missing required subcommand");
        varve("stast").isBadUsage("stats");
        varve("export", folder, "app", "--format", "xml").isBadUsage("xml");
        varve("stats", "").isBadUsage("(DIR): the path is empty");
    }

    @Test
    void readingCreatesNoStore() {
        for (Path store : List.of(folder, folder.resolve("missing"))) {
            varve("get", store, "a.b", "row").fails("there is no Varve store at " + store);
            for (String command : List.of("stats", "verify", "compact")) {
                varve(command, store).fails("there is no Varve store");
            }
            varve("salvage", store, folder.resolveSibling("never")).fails("there is no Varve store");
            varve("backup", store, folder.resolve("copy")).fails("there is no Varve store");
            varve("explain", store, "a.b", "row").fails("there is no Varve store");
            varve("export", store, "a.b").fails("there is no Varve store");
            varve("cql", store, "--read-only", "-e", "USE a").fails("there is no Varve store");
            varve("export", store, "a").fails("there is no Varve store");
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aDirectoryThatIsInUseOrHoldsSomethingElseIsRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), "k,v\na,b\n");
        varve("import", folder, "a.b", file, "--row", "k").fails("is not a Varve store", "in.csv");
        try (Varve db = Varve.open(folder.resolve("store"))) {
            varve("import", db, "a.b", file, "--row", "k").fails(db.toString());
            varve("compact", db).fails(db.toString());
            assertThat(db.keyspaces()).isEmpty();
        }
    }

    @Test
    void statsAndDumpShowAChangeFeed() throws IOException {
        try (Varve db = Varve.open(folder)) {
            db.keyspace("app")
                    .family(
                            "F",
                            Type.INT,
                            Type.INT,
                            Type.INT,
                            FamilyOptions.defaults().keepChanges(Duration.ofDays(1)))
                    .put(1, 1, 1);
        }
        assertThat(varve("stats", folder).succeeds().lines().toList().get(3))
                .matches("  change feed +[1-9][0-9.]* (Ki)?B *");
        try (var tables = Files.newDirectoryStream(folder.resolve("family-2"), "*.sst")) {
            assertThat(varve("dump", tables.iterator().next()).succeeds()).startsWith("app.F (changes), ");
        }
    }

    @Test
    void statsCountsRunsCellsAndTombstones() {
        fill();
        assertThat(varve("stats", folder).succeeds().lines())
                .satisfiesExactly(
                        line -> assertThat(line).matches("family +runs +files +size +cells +tombstones"),
                        line -> assertThat(line).matches("app.F +2 +2 +[0-9.]+ KiB +2,000 +1"),
                        line -> assertThat(line).matches("  run 1 +1 +[0-9.]+ KiB +2,000 +0"),
                        line -> assertThat(line).matches("  run 2 +1 +[0-9.]+ (Ki)?B +0 +1"),
                        line -> assertThat(line).isEmpty(),
                        line -> assertThat(line).matches("tiers of app.F +runs +size +in family-1"),
                        line -> assertThat(line).matches("  █{40}  1 of 4 +[0-9.]+ KiB  [0-9]+-[0-9a-f]{16}.sst"),
                        line -> assertThat(line).matches("  █{1,8} +1 of 4 +[0-9.]+ (Ki)?B  [0-9]+-[0-9a-f]{16}.sst"));
    }

    @Test
    void aDamagedFileIsNamedAndFailsABackup(@TempDir Path elsewhere) throws IOException {
        fill();
        Path table;
        try (var files = Files.walk(folder)) {
            table = files.filter(file -> file.toString().endsWith(".sst"))
                    .sorted()
                    .findFirst()
                    .orElseThrow();
        }
        byte[] bytes = Files.readAllBytes(table);
        bytes[bytes.length / 2] ^= 1;
        Files.write(table, bytes);
        varve("get", folder, "app.F", "r").fails(table.toString());
        varve("export", folder, "app").fails(table.toString());
        varve("backup", folder, elsewhere.resolve("backup")).fails(table.toString());
        assertThat(elsewhere).isEmptyDirectory();
    }

    @Test
    void aClosedPipeEndsQuietlyButAFullDiskDoesNot() {
        fill();
        String store = folder.toString();
        for (String[] args :
                new String[][] {{"get", store, "app.F", "r"}, {"export", store, "app"}, {"stats", store}}) {
            assertThat(withFailingOutput("Broken pipe", args)).isEqualTo(new Run(0, "", ""));
            withFailingOutput("No space left on device", args).fails("No space left on device");
        }
    }

    @Test
    void theDemoTellsTheWholeStoryAndLeavesNothing() {
        String story = varve("demo").succeeds();
        assertThat(story)
                .containsSubsequence("Load.", "200,000 live", "Flush.", "200,000 cells and 0 tombstones in 1 run")
                .containsSubsequence("Overwrite.", "Delete.", "120,000 live", "Expire.", "60,000 live", "Restart.")
                .containsSubsequence(
                        "Compact.", "60,400 tombstones", "Purge.", "60,000 cells and 0 tombstones in 1 run")
                .containsPattern("Space returned: .* \\([789][0-9]%\\)");
        assertThat(Path.of(story.replaceFirst("(?s).*a store in (.*?), which.*", "$1")))
                .isAbsolute()
                .doesNotExist();
    }

    @Test
    void progressRedrawsOnATerminalAndIsSparseAndPlainElsewhere() {
        String bar = "[###############---------------] 50%  ";
        assertThat(progress(true, OptionalDouble.of(0.5)))
                .startsWith("\r\033[K" + bar + "256 lines\r\033[K" + bar + "512 lines")
                .endsWith("1,024 lines\r\033[K");
        assertThat(progress(false, OptionalDouble.of(0.5))).isEqualTo(bar + "768 lines\n");
        assertThat(progress(false, OptionalDouble.empty())).isEqualTo("768 lines\n");
    }

    /** 256 lines a second, for four seconds. */
    private static String progress(boolean terminal, OptionalDouble fraction) {
        var text = new StringWriter();
        var nanos = new AtomicLong();
        var progress = new Progress(new PrintWriter(text), terminal, () -> fraction, nanos::get);
        for (int line = 1; line <= 1024; line++) {
            nanos.addAndGet(1_000_000_000 / 256);
            progress.update(line);
        }
        progress.close();
        return text.toString();
    }

    private void fill() {
        try (Varve db = Varve.open(folder)) {
            var family = db.keyspace("app").family("F", Type.UTF8, Type.INT, Type.INT);
            for (int i = 0; i < 2000; i++) {
                family.put("r", i, i);
            }
            family.flush();
            family.delete("r", 0);
        }
    }

    private static Run withFailingOutput(String message, String[] args) {
        var err = new ByteArrayOutputStream();
        var out = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException(message);
            }
        };
        return new Run(
                Main.run(InputStream.nullInputStream(), out, err, stream -> false, args), "", err.toString(UTF_8));
    }
}
