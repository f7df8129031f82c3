package io.varve.janusgraph.suites;

import io.varve.janusgraph.TwoLines;
import java.nio.file.Path;
import org.janusgraph.diskstorage.configuration.WriteConfiguration;
import org.janusgraph.graphdb.JanusGraphTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** JanusGraph's main suite. Each subclass runs the part that {@link Shards} gives it, so that forks can share it. */
@Tag("slow")
abstract class GraphSuite extends JanusGraphTest {
    /** One for each test, so that a graph that one leaves open cannot fail the next. */
    @TempDir
    Path directory;

    @Override
    public WriteConfiguration getConfiguration() {
        return TwoLines.in(directory).getConfiguration();
    }
}
