package io.varve.janusgraph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.Random;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.janusgraph.diskstorage.configuration.WriteConfiguration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills a JVM that commits transactions of many chunks. */
@Tag("slow")
class KillTest {
    private static final long SEED = 1;
    private static final int SPOKES = 1_000;

    @Test
    void everyAcknowledgedTransactionSurvivesAndNoneIsTorn(@TempDir Path directory) throws Exception {
        var random = new Random(SEED);
        long spokes = 0;
        for (int kill = 0; kill < 3; kill++) {
            int acknowledged = 2 + random.nextInt(8);
            Process writer = Jvm.running(KillTest.class.getName(), directory.toString())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (BufferedReader lines = writer.inputReader(UTF_8)) {
                assertThat(lines.lines().limit(acknowledged)).hasSize(acknowledged);
                Thread.sleep(random.nextInt(50));
                writer.destroyForcibly().waitFor();
            } finally {
                writer.destroyForcibly();
            }

            try (JanusGraph graph = open(directory)) {
                long before = spokes;
                spokes = graph.traversal().V().has("spoke").count().next();
                assertThat(spokes).as("seed " + SEED).isGreaterThanOrEqualTo(before + (long) acknowledged * SPOKES);
                assertThat(spokes % SPOKES).as("seed " + SEED).isZero();
                assertThat(graph.traversal().V().outE().count().next()).isEqualTo(spokes);
                assertThat(graph.traversal().V().inE().count().next()).isEqualTo(spokes);
                JanusGraphManagement management = graph.openManagement();
                assertThat(management.getOpenInstances()).containsExactly("main(current)");
                management.rollback();
            }
        }
    }

    /** Prints a line after each commit. It ends by itself, should the test not kill it. */
    public static void main(String[] args) {
        try (JanusGraph graph = open(Path.of(args[0]))) {
            Object hub = graph.addVertex().id();
            graph.tx().commit();
            for (int commit = 0; commit < 1_000; commit++) {
                GraphTest.addSpokes(graph, hub, SPOKES);
                System.out.println(commit);
            }
        }
    }

    private static JanusGraph open(Path directory) {
        WriteConfiguration configuration = TwoLines.in(directory).getConfiguration();
        configuration.set("graph.unique-instance-id", "main");
        configuration.set("graph.replace-instance-if-exists", true);
        return JanusGraphFactory.open(configuration);
    }
}
