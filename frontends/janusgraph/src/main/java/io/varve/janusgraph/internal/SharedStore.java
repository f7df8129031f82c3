package io.varve.janusgraph.internal;

import io.varve.ColumnFamily;
import io.varve.FamilyStats;
import io.varve.Varve;
import io.varve.error.CorruptFileException;
import io.varve.error.StorageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.PermanentBackendException;

/**
 * One open store for all the managers of a directory. A directory opens only once, and JanusGraph creates managers by
 * reflection, several for one graph, so they can find each other only through a static map.
 */
public final class SharedStore {
    private static final int MAX_RUNS_OF_SMALL_FAMILY = 12;
    private static final long SMALL_FAMILY_BYTES = 4 << 20;

    /** Guards itself and every store's shares. */
    private static final Map<Path, SharedStore> OPEN = new HashMap<>();

    private final Path directory;
    private final Settings settings;
    private final Varve db;
    private final Set<Share> shares = new HashSet<>();

    /** One manager's use of the store. */
    public final class Share implements AutoCloseable {
        private Share() {
            shares.add(this);
        }

        public Varve db() {
            return db;
        }

        @Override
        public void close() {
            synchronized (OPEN) {
                if (shares.remove(this) && shares.isEmpty()) {
                    OPEN.remove(directory);
                    db.close();
                }
            }
        }
    }

    private SharedStore(Path directory, Settings settings) throws BackendException {
        this.directory = directory;
        this.settings = settings;
        db = Faults.call(() -> Varve.open(directory, settings.toOptions()));
    }

    /** The directory must exist. */
    public static Share open(Path directory, Settings settings) throws BackendException {
        Path real = realPath(directory);
        synchronized (OPEN) {
            SharedStore store = OPEN.get(real);
            if (store == null) {
                store = new SharedStore(real, settings);
                OPEN.put(real, store);
            } else if (!store.settings.equals(settings)) {
                throw new PermanentBackendException(
                        real + " is open in this JVM with " + store.settings + ", not " + settings);
            }
            return store.new Share();
        }
    }

    /**
     * JanusGraph writes at every start, so each close leaves more runs, and a store that is open only for a moment never
     * gets to merge them. This does, for a family so small that it takes no time.
     */
    public static void tidy(ColumnFamily<?, ?, ?> family) {
        List<FamilyStats.Run> runs = family.stats().runs();
        if (runs.size() > MAX_RUNS_OF_SMALL_FAMILY
                && runs.stream().mapToLong(FamilyStats.Run::sizeBytes).sum() < SMALL_FAMILY_BYTES) {
            try {
                family.compact();
            } catch (StorageException | CorruptFileException reported) {
                // The store has logged it, and the graph can open without the merge.
            }
        }
    }

    private static Path realPath(Path directory) throws BackendException {
        try {
            return directory.toRealPath();
        } catch (IOException e) {
            throw new PermanentBackendException("cannot reach the directory " + directory, e);
        }
    }
}
