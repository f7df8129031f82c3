package io.varve.janusgraph.suites;

import io.varve.janusgraph.TwoLines;
import java.nio.file.Path;
import org.janusgraph.diskstorage.configuration.WriteConfiguration;
import org.janusgraph.graphdb.JanusGraphTest;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** JanusGraph's main suite. Each subclass runs the part that {@link Shards} gives it, so that forks can share it. */
@Tag("slow")
abstract class GraphSuite extends JanusGraphTest {
    private static final String RACE = "Fails on JanusGraph's in-memory and BerkeleyJE stores too: it awaits an index"
            + " while it holds a transaction open, which can keep the instance from acknowledging that index";

    /** One for each test, so that a graph that one leaves open cannot fail the next. */
    @TempDir
    Path directory;

    @Override
    public WriteConfiguration getConfiguration() {
        return TwoLines.in(directory).getConfiguration();
    }

    @Test
    @Disabled(RACE)
    @Override
    public void testIndexUpdateSyncWithMultipleInstances() throws InterruptedException {
        super.testIndexUpdateSyncWithMultipleInstances();
    }

    @Test
    @Disabled(RACE)
    @Override
    public void testIndexShouldRegisterWhenWeRemoveAnInstance() throws InterruptedException {
        super.testIndexShouldRegisterWhenWeRemoveAnInstance();
    }
}
