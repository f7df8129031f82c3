package io.varve.janusgraph;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.janusgraph.diskstorage.BackendException;
import org.janusgraph.diskstorage.Entry;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.configuration.Configuration;
import org.janusgraph.diskstorage.configuration.ModifiableConfiguration;
import org.janusgraph.diskstorage.configuration.WriteConfiguration;
import org.janusgraph.diskstorage.keycolumnvalue.KCVMutation;
import org.janusgraph.diskstorage.keycolumnvalue.KeyColumnValueStore;
import org.janusgraph.diskstorage.keycolumnvalue.KeySliceQuery;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.diskstorage.keycolumnvalue.StoreTransaction;
import org.janusgraph.diskstorage.util.StandardBaseTransactionConfig;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.janusgraph.diskstorage.util.StaticArrayEntry;
import org.janusgraph.diskstorage.util.time.TimestampProviders;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A manager with one store. Bytes are written as strings of Latin-1, which sort alike. */
abstract class StoreFixture {
    static final String STORE = "edges";
    static final SliceQuery ALL = slice("", "\u00ff".repeat(8));

    @TempDir
    Path directory;

    VarveStoreManager manager;
    KeyColumnValueStore store;

    @BeforeEach
    void open() throws BackendException {
        manager = new VarveStoreManager(configuration(directory));
        store = manager.openDatabase(STORE);
    }

    @AfterEach
    void close() {
        manager.close();
    }

    /** Settings are names and values in turn. */
    void reopen(Object... settings) throws BackendException {
        manager.close();
        manager = new VarveStoreManager(configuration(directory, settings));
        store = manager.openDatabase(STORE);
    }

    StoreTransaction begin() {
        return manager.beginTransaction(StandardBaseTransactionConfig.of(TimestampProviders.MICRO));
    }

    void put(String key, String column, String value) throws BackendException {
        store.mutate(buffer(key), List.of(entry(column, value)), List.of(), begin());
    }

    /** As JanusGraph hands over a chunk of a commit. */
    void addChunk(StoreTransaction transaction, String key, List<Entry> entries) throws BackendException {
        manager.mutateMany(Map.of(STORE, Map.of(buffer(key), new KCVMutation(entries, List.of()))), transaction);
    }

    List<String> row(String key) throws BackendException {
        return read(key, ALL, begin());
    }

    List<String> read(String key, SliceQuery query, StoreTransaction transaction) throws BackendException {
        return cells(store.getSlice(new KeySliceQuery(buffer(key), query), transaction)
                .iterator());
    }

    static Configuration configuration(Path directory, Object... settings) {
        ModifiableConfiguration configuration = TwoLines.in(directory);
        WriteConfiguration raw = configuration.getConfiguration();
        for (int i = 0; i < settings.length; i += 2) {
            raw.set((String) settings[i], settings[i + 1]);
        }
        return configuration;
    }

    static StaticBuffer buffer(String text) {
        return StaticArrayBuffer.of(text.getBytes(ISO_8859_1));
    }

    static String text(StaticBuffer buffer) {
        return new String(buffer.as(StaticBuffer.ARRAY_FACTORY), ISO_8859_1);
    }

    static StaticArrayEntry entry(String column, String value) {
        return new StaticArrayEntry(buffer(column + value), column.length());
    }

    static SliceQuery slice(String start, String end) {
        return new SliceQuery(buffer(start), buffer(end));
    }

    static List<String> cells(Iterator<Entry> entries) {
        List<String> cells = new ArrayList<>();
        entries.forEachRemaining(entry -> cells.add(text(entry.getColumn()) + "=" + text(entry.getValue())));
        return cells;
    }

    static List<String> keys(Iterator<StaticBuffer> scan) {
        List<String> keys = new ArrayList<>();
        scan.forEachRemaining(key -> keys.add(text(key)));
        return keys;
    }
}
