package io.varve.janusgraph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ManualTest {
    @Test
    void theSampleRunsOnItsConfigurationAndPrintsWhatThePageSays(@TempDir Path folder) throws Exception {
        String page = Files.readString(Path.of("../../docs/janusgraph.md"));
        Files.writeString(folder.resolve("graph.properties"), firstBlock(page, "properties"));
        Files.writeString(folder.resolve("Routes.java"), firstBlock(page, "java"));
        Path errors = folder.resolve("errors");

        Process run = Jvm.running("Routes.java")
                .directory(folder.toFile())
                .redirectError(errors.toFile())
                .start();
        String printed = new String(run.getInputStream().readAllBytes(), UTF_8);

        assertThat(run.waitFor()).as(Files.readString(errors)).isZero();
        assertThat(printed).isEqualToNormalizingNewlines(firstBlock(page, "text"));
        assertThat(folder.resolve("graph/MANIFEST")).exists();
    }

    private static String firstBlock(String page, String language) {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(page)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
