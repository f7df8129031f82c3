package io.varve.cli.internal;

import static io.varve.cli.internal.Run.varve;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Type;
import io.varve.Varve;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of docs/cli.md, and expects the output that the page shows. */
class DocumentedExamplesTest {
    private static final Pattern WORD = Pattern.compile("\"[^\"]*\"|\\S+");

    @TempDir
    Path folder;

    @Test
    void theManualsImportAndGetPrintWhatItShows() throws IOException {
        String[] steps = block("import", "console").split("(?m)^\\$ .*\n", -1);
        Path file = Files.writeString(folder.resolve("days.csv"), steps[1]);
        assertThat(varve("import", store(), "weather.Days", file, "--row", "city", "--column", "day")
                        .succeeds())
                .isEqualTo(steps[2]);
        assertThat(varve("get", store(), "weather.Days", "Oslo").succeeds()).isEqualTo(steps[3]);
    }

    @Test
    void theManualsCqlExplainAndDumpPrintWhatItShows() throws IOException {
        String[] steps = block("cql", "console").split("(?m)^\\$ .*\n", -1);
        Path file = Files.writeString(folder.resolve("shop.cql"), steps[1]);

        assertThat(varve("cql", store(), "-f", file).succeeds()).isEqualTo(steps[2]);
        for (String step : (block("explain", "console") + block("dump", "console")).split("(?m)^(?=\\$ )", -1)) {
            String[] commandAndOutput = step.split("\n", 2);
            Object[] words = WORD.matcher(after(commandAndOutput[0], "$ bin/varve "))
                    .results()
                    .map(word -> word.group().replace("\"", ""))
                    .map(word -> word.startsWith("data") ? expand(word) : word)
                    .toArray();
            String printed = varve(words).succeeds().replace(folder + File.separator, "");
            assertThat(timeless(printed.replace(File.separatorChar, '/'))).isEqualTo(timeless(commandAndOutput[1]));
        }
    }

    @Test
    void theManualsFailedImportGivesItsMessage() throws IOException {
        String days = block("import", "console").split("(?m)^\\$ .*\n", -1)[1];
        Path file = Files.writeString(folder.resolve("days.csv"), days.replace("2,6", "2"));

        Run run = varve("import", store(), "weather.Days", file, "--row", "city", "--column", "day");

        assertThat(run.notes().replace(file.toString(), "days.csv")).isEqualToIgnoringNewLines(block("import", "text"));
    }

    @Test
    void theManualsInitPrintsWhatItShows() throws IOException {
        Path file = Files.writeString(folder.resolve("storage-conf.xml"), block("init", "xml"));
        assertThat(varve("init", store(), "--schema", file).succeeds()).isEqualTo(block("init", "text"));
    }

    @Test
    void theManualsExportPrintsWhatItShows() throws IOException {
        try (Varve db = Varve.open(store())) {
            var stats = db.keyspace("app").family("Stats", Type.UTF8, Type.UTF8, Type.LONG);
            db.batch().timestampMicros(1).put(stats, "ann", "visits", 243L).commit();
        }
        assertThat(varve("export", store(), "app").succeeds()).isEqualTo(block("export", "json"));
    }

    /** The first block in this language under the heading. */
    private static String block(String heading, String language) throws IOException {
        String page = Files.readString(Path.of("../../docs/cli.md")).replace("\r\n", "\n");
        return after(after(page, "\n## " + heading + "\n"), "```" + language + "\n")
                .split("```", 2)[0];
    }

    /** The one file that a shell would find for a path with a star in its name. */
    private Path expand(String path) {
        if (!path.contains("*")) {
            return folder.resolve(path);
        }
        int slash = path.lastIndexOf('/');
        try (var matches =
                Files.newDirectoryStream(folder.resolve(path.substring(0, slash)), path.substring(slash + 1))) {
            return matches.iterator().next();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String timeless(String text) {
        return text.replaceAll("-\\p{XDigit}{16}\\.sst", "-HASH.sst")
                .replaceAll("\\d{16}|\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z", "TIME");
    }

    private static String after(String text, String mark) {
        assertThat(text).contains(mark);
        return text.substring(text.indexOf(mark) + mark.length());
    }

    private Path store() {
        return folder.resolve("data");
    }
}
