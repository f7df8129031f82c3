package io.varve.compatibility.stores;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.compatibility.Folders;
import java.io.IOException;
import java.nio.file.Path;
import org.janusgraph.core.JanusGraphFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens a copy of format 1's graph, to which release 0.2 added Di, whom Bob knows. */
@Tag("slow")
class Format2GraphTest {
    private static final Path RECORDED = Path.of("stores", "format-2", "graph");

    @Test
    void aFormat2GraphOpensWholeAndCanGrow(@TempDir Path temp) throws IOException {
        assertThat(Format1Files.checksum(RECORDED)).isEqualTo(2026062939L);
        try (var graph = JanusGraphFactory.build()
                .set("storage.backend", "io.varve.janusgraph.VarveStoreManager")
                .set("storage.directory", Folders.copy(RECORDED, temp).toString())
                .set("query.force-index", true)
                .open()) {
            graph.traversal().V().has("name", "di").next().addEdge("knows", graph.addVertex("name", "cy"));
            graph.tx().commit();
            var friends = graph.traversal().V().has("name", "ann").out("knows").out("knows");
            assertThat(friends.out("knows").values("name").toList()).containsExactly("cy");
        }
    }
}
