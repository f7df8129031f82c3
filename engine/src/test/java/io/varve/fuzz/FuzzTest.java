package io.varve.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs Jazzer on each reader in a small heap. The property {@code varve.fuzzRuns} sets how many inputs each gets. */
@Tag("slow")
class FuzzTest {
    @ParameterizedTest(name = "{0}, valid checksums: {1}")
    @CsvSource({".log, false", ".log, true", ".sst, false", ".sst, true", "MANIFEST, false", "MANIFEST, true"})
    void noFileCrashesHangsOrExhaustsTheJvm(String file, boolean validChecksums, @TempDir Path corpus)
            throws Exception {
        Path findings = Files.createDirectories(Path.of("target", "fuzz")).toAbsolutePath();
        Path log = findings.resolve(file.replace(".", "") + "-" + validChecksums + ".txt");
        int runs = Integer.getInteger("varve.fuzzRuns", 2000);
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + FileFuzzer.class.getName(),
                "--target_args=" + file + " " + corpus + " " + validChecksums,
                "--instrumentation_includes=io.varve.**",
                "--instrumentation_excludes=io.varve.testkit.**",
                "-seed=" + Integer.getInteger("varve.seed", 1),
                "-runs=" + runs,
                "-timeout=30",
                corpus.toString()));
        if (validChecksums) {
            command.add("--custom_hooks=" + ForgedChecksums.class.getName());
        }
        Process jazzer = new ProcessBuilder(command)
                .directory(findings.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();

        assertThat(jazzer.waitFor())
                .as("the seed and the finding are in %s", log)
                .isZero();
        assertThat(log).content().contains("Done " + runs + " runs");
    }
}
