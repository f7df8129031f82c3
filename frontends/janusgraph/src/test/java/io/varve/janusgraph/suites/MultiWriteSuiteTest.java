package io.varve.janusgraph.suites;

import io.varve.janusgraph.TwoLines;
import io.varve.janusgraph.VarveStoreManager;
import java.nio.file.Path;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.MultiWriteKeyColumnValueStoreTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class MultiWriteSuiteTest extends MultiWriteKeyColumnValueStoreTest {
    @TempDir
    Path directory;

    @Override
    public VarveStoreManager openStorageManager() throws BackendException {
        return new VarveStoreManager(TwoLines.in(directory));
    }
}
