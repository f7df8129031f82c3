package io.varve.bench.janusgraph;

import com.sleepycat.je.LockMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;

/** A storage backend, tuned for the same durability and memory as the others. */
enum Backend {
    VARVE,
    BERKELEYJE,
    /** Caches only the tree and leaves records to the page cache, which suits data larger than the cache. */
    BERKELEYJE_EVICT_LN;

    /** What JanusGraph itself and the flights get. */
    private static final int BASE_HEAP_MIB = 1024;

    /** BerkeleyJE's cache is on the heap, and Varve's budget outside it. */
    int heapMib(int memoryMib) {
        return BASE_HEAP_MIB + (this == VARVE ? 0 : memoryMib);
    }

    JanusGraph open(Path directory, int memoryMib, boolean sync) throws IOException {
        JanusGraphFactory.Builder graph = JanusGraphFactory.build()
                .set("storage.directory", directory.toString())
                .set("schema.default", "none")
                .set("ids.block-size", 1_000_000);
        if (this == VARVE) {
            return graph.set("storage.backend", "io.varve.janusgraph.VarveStoreManager")
                    .set("storage.varve.memory-mib", memoryMib)
                    .set("storage.varve.durability", sync ? "sync" : "periodic")
                    .open();
        }
        Files.writeString(Files.createDirectories(directory).resolve("je.properties"), tuning(memoryMib, sync));
        return graph.set("storage.backend", "berkeleyje")
                .set("storage.berkeleyje.shared-cache", false)
                .set("storage.berkeleyje.cache-mode", this == BERKELEYJE ? "DEFAULT" : "EVICT_LN")
                // Reads take no locks on Varve either.
                .set("storage.berkeleyje.isolation-level", "READ_UNCOMMITTED")
                .set("storage.berkeleyje.lock-mode", LockMode.READ_UNCOMMITTED.toString())
                .open();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static String tuning(int memoryMib, boolean sync) {
        return String.join(
                "\n",
                "je.maxMemory=" + ((long) memoryMib << 20),
                "je.txn.durability=" + (sync ? "SYNC" : "WRITE_NO_SYNC"),
                "je.log.flushSyncInterval=1 s",
                "je.log.fileMax=" + (256 << 20),
                "je.checkpointer.bytesInterval=" + (256 << 20),
                "je.env.runVerifier=false",
                "je.stats.collect=false");
    }
}
