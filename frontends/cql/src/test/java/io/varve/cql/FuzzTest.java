package io.varve.cql;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs Jazzer in a small heap, starting from the recorded statements. {@code varve.fuzzRuns} sets how many inputs it
 * tries.
 */
@Tag("slow")
class FuzzTest {
    @Test
    void anyTextRunsOrIsRefusedCleanly(@TempDir Path corpus) throws Exception {
        for (CaseFile file : CaseFile.all()) {
            for (CaseFile.Step step :
                    file.name().startsWith("history") ? file.steps().subList(0, 20) : file.steps()) {
                Files.writeString(corpus.resolve(file + "-" + step.line()), step.text());
            }
        }
        Path findings = Files.createDirectories(Path.of("target", "fuzz")).toAbsolutePath();
        Path log = findings.resolve("statements.txt");
        int runs = Integer.getInteger("varve.fuzzRuns", 40_000);
        Process jazzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + StatementFuzzer.class.getName(),
                        "--instrumentation_includes=io.varve.cql.**",
                        "-seed=" + Integer.getInteger("varve.seed", 1),
                        "-runs=" + runs,
                        "-timeout=30",
                        corpus.toString())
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
