package io.varve.janusgraph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.janusgraph.core.JanusGraphFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ManualTest {
    @TempDir
    Path folder;

    @Test
    void theSamplesRunOnTheirConfigurationAndPrintWhatThePageSays() throws Exception {
        Files.writeString(
                folder.resolve("graph.properties"), blocks("properties").get(0));
        List<String> samples = blocks("java");
        assertThat(samples).hasSize(2);

        assertThat(run(samples.get(0)))
                .isEqualToNormalizingNewlines(blocks("text").get(0));
        assertThat(folder.resolve("graph/MANIFEST")).exists();

        run("""
                import io.varve.janusgraph.VarveStoreManager;
                import java.nio.file.Path;
                import org.janusgraph.core.JanusGraphFactory;
                import org.janusgraph.graphdb.database.StandardJanusGraph;

                class Backup {
                    public static void main(String[] args) throws Exception {
                        try (var graph = JanusGraphFactory.open("graph.properties")) {
                """ + samples.get(1) + "}}}");
        try (var restored = JanusGraphFactory.open(TwoLines.in(folder.resolve("backup")))) {
            assertThat(restored.traversal().V().values("code").toList()).containsExactlyInAnyOrder("OSL", "LHR", "SFO");
        }
    }

    private String run(String source) throws Exception {
        Files.writeString(folder.resolve("Sample.java"), source);
        Path errors = folder.resolve("errors");
        Process run = Jvm.running("Sample.java")
                .directory(folder.toFile())
                .redirectError(errors.toFile())
                .start();
        String printed = new String(run.getInputStream().readAllBytes(), UTF_8);
        assertThat(run.waitFor()).as(Files.readString(errors)).isZero();
        return printed;
    }

    private static List<String> blocks(String language) throws IOException {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../../docs/janusgraph.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
