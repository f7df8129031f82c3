package io.varve.cli.internal;

import static io.varve.cli.internal.Run.varve;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Types at the shell in a pseudo-terminal, which util-linux's {@code script} provides. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
@Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
class ShellTest {
    private static final String CTRL_C = "\003";

    @TempDir
    Path folder;

    private Process shell;

    @BeforeEach
    void start() throws IOException {
        String rows = IntStream.range(100, 130)
                .mapToObj(i -> "INSERT INTO things (id, number) VALUES (1, " + i + ");")
                .collect(joining());
        String table = "CREATE TABLE things (id int, number int, remark text, PRIMARY KEY (id, number));";
        varve("cql", folder.resolve("store"), "-e", CqlTest.KEYSPACE + table + rows)
                .succeeds();
        String command = "stty rows 13 cols 200; exec \"$JAVA\" " + Main.class.getName() + " cql store -k k";
        // A build that was started in the background ignores SIGINT, and so would the shell.
        var builder = new ProcessBuilder("env", "--default-signal=INT", "script", "-qec", command, "/dev/null")
                .directory(folder.toFile());
        builder.environment()
                .putAll(Map.of(
                        "JAVA", System.getProperty("java.home") + "/bin/java",
                        "CLASSPATH", System.getProperty("java.class.path"),
                        "SHELL", "/bin/sh",
                        "TERM", "xterm",
                        "LC_ALL", "C.UTF-8",
                        "VARVE_HISTORY", "history"));
        shell = builder.redirectErrorStream(true).start();
        await("k> ");
    }

    @AfterEach
    void stop() {
        shell.destroy();
    }

    @Test
    void theShellEditsCompletesPagesAndKeepsAHistory() throws Exception {
        type("upd\tthi\tSET rem\t= '北京! \\n;\r", "... ");
        type("' WHERE id = 1 AND number = 100;\r", "k> ");
        assertThat(type("SELECT * FROM things;\r", "q to stop"))
                .contains("北京! \\n;\\n", "109")
                .doesNotContain("110");
        assertThat(type(" ", "q to stop")).contains("119").doesNotContain("120");
        assertThat(type(CTRL_C, "k> ")).contains("(stopped after 20 rows)");

        type("TRUNCATE things", "things");
        type(CTRL_C, "k> ");
        assertThat(type("selec; TRUNCATE things;\r", "after it")).contains("line 1, column 1: expected");
        await("k> ");
        assertThat(type("help select\r", "ALLOW FILTERING;")).contains("SELECT day, item FROM");
        await("k> ");
        type("show tables\r", "and a name");
        await("k> ");
        type("clear\r", "\033[2J");
        await("k> ");
        type("paging off\r", "k> ");
        type("\022FROM things\r", "(30 rows)");
        await("k> ");
        type("exit\r", "exit");
        assertThat(shell.waitFor()).isZero();
        assertThat(folder.resolve("history")).content(UTF_8).contains("SELECT * FROM things;");
    }

    private String type(String keys, String expected) throws IOException {
        shell.getOutputStream().write(keys.getBytes(UTF_8));
        shell.getOutputStream().flush();
        return await(expected);
    }

    /** Returns all that the terminal shows up to this text. */
    private String await(String expected) throws IOException {
        var shown = new ByteArrayOutputStream();
        while (!shown.toString(UTF_8).endsWith(expected)) {
            int next = shell.getInputStream().read();
            assertThat(next)
                    .as(() -> "waiting for " + expected + " after " + shown.toString(UTF_8))
                    .isNotNegative();
            shown.write(next);
        }
        return shown.toString(UTF_8);
    }
}
