package io.varve.server;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the scripts in src/test/drivers. A driver that is missing is skipped, unless -Ddrivers.required is given. */
@Tag("slow")
class OtherDriversTest {
    @TempDir
    Path folder;

    @Test
    void thePythonDriverPassesItsChecks() throws Exception {
        String python = System.getProperty("python", "/usr/bin/python3");
        check(List.of(python, "-c", "import cassandra, lz4"), python, "check.py");
    }

    @Test
    void theNodeDriverPassesItsChecks() throws Exception {
        check(List.of("node", "-e", "require('cassandra-driver')"), "node", "check.js");
    }

    @Test
    void gocqlPassesItsChecksWithTokenAwareness() throws Exception {
        check(List.of("go", "list", "github.com/gocql/gocql"), "go", "run", "check.go");
    }

    private void check(List<String> probe, String... script) throws Exception {
        assumeTrue(Boolean.getBoolean("drivers.required") || succeeds(probe), "the driver is missing");
        try (var rig = new Rig(folder.resolve("data"), ServerOptions.defaults().password("ann", "sesame"))) {
            List<String> command = new ArrayList<>(List.of(script));
            command.add(String.valueOf(rig.server.address().getPort()));
            boolean passed = succeeds(command);
            assertThat(Files.readString(folder.resolve("output"))).endsWith("all checks passed\n");
            assertThat(passed).isTrue();
            assertThat(rig.warnings).isNotEmpty().allMatch(warning -> warning.endsWith("password is wrong"));
        }
    }

    private boolean succeeds(List<String> command) throws IOException, InterruptedException {
        Path output = folder.resolve("output");
        var builder = new ProcessBuilder(command);
        // Where Debian's packages put Go's libraries.
        builder.environment().putAll(Map.of("GO111MODULE", "off", "GOPATH", "/usr/share/gocode"));
        builder.environment()
                .putIfAbsent("GOCACHE", Path.of("target/go").toAbsolutePath().toString());
        Process process;
        try {
            process = builder.directory(new File("src/test/drivers"))
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
        } catch (IOException missing) {
            Files.writeString(output, missing.toString());
            return false;
        }
        try {
            return process.waitFor(2, MINUTES) && process.exitValue() == 0;
        } finally {
            process.destroyForcibly();
        }
    }
}
