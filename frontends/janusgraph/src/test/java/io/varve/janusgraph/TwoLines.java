package io.varve.janusgraph;

import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.STORAGE_BACKEND;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.STORAGE_DIRECTORY;
import static org.janusgraph.graphdb.configuration.GraphDatabaseConfiguration.buildGraphConfiguration;

import java.nio.file.Path;
import org.janusgraph.diskstorage.configuration.ModifiableConfiguration;

/** The configuration that the manual gives, and nothing else. */
public final class TwoLines {
    private TwoLines() {}

    public static ModifiableConfiguration in(Path directory) {
        return buildGraphConfiguration()
                .set(STORAGE_BACKEND, VarveStoreManager.class.getName())
                .set(STORAGE_DIRECTORY, directory.toString());
    }
}
