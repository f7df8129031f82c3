package io.varve.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class CompareCommandTest {
    /** No JVM starts with it, so it shows whether one was asked to. */
    private static final String FATAL_FLAG = "--jvm=-XX:+NoSuchFlag";

    @TempDir
    Path folder;

    @Test
    void aSavedTrialIsKeptUntilAnotherReplacesIt() throws IOException {
        assertThat(compare("--workloads=open", "--jvm=-Xlog:gc:file=" + folder.resolve("{trial}.log")))
                .isZero();
        assertThat(folder.resolve("varve.fillrandom.random.10000.1.log")).exists();
        assertThat(folder.resolve("varve.fillrandom.random.10000.1.open.log")).exists();
        String report = Files.readString(folder.resolve("report.md"));
        assertThat(report).contains("| `fillrandom` | varve |", "| `open` | varve |");

        assertThat(compare("--workloads=open", FATAL_FLAG)).as("resumed").isZero();
        assertThat(compare("--workloads=open", FATAL_FLAG, "--redo"))
                .as("redone")
                .isOne();
        assertThat(compare("--workloads=scan", FATAL_FLAG)).as("extended").isOne();
        assertThat(folder.resolve("report.md")).hasContent(report);
    }

    private int compare(String... more) {
        Stream<String> common = Stream.of(
                "--engines=varve", "--keys=random", "--cells=10000", "--results=" + folder, "--dir=" + folder);
        return new CommandLine(new CompareCommand())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(Stream.concat(common, Stream.of(more)).toArray(String[]::new));
    }
}
