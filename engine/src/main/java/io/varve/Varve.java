package io.varve;

import io.varve.core.internal.system.Handle;
import io.varve.engine.internal.backup.Checkpoint;
import io.varve.engine.internal.backup.Salvage;
import io.varve.engine.internal.backup.StoreScanner;
import io.varve.engine.internal.env.Counters;
import io.varve.engine.internal.env.LatencyRecorder;
import io.varve.engine.internal.env.SharedResources;
import io.varve.engine.internal.manifest.StoreDirectory;
import io.varve.engine.internal.read.Scratch;
import io.varve.engine.internal.store.Store;
import io.varve.engine.internal.version.Family;
import io.varve.error.CorruptFileException;
import io.varve.error.InvalidInputException;
import io.varve.error.NotAStoreException;
import io.varve.error.StoreInUseException;
import io.varve.error.UnsupportedFormatException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An open store: one directory of keyspaces, which share a commit log. Thread-safe.
 *
 * <pre>{@code
 * try (Varve db = Varve.open(Path.of("data"))) {
 *     ColumnFamily<String, String, String> users = db.keyspace("app").family("Users", Type.UTF8, Type.UTF8, Type.UTF8);
 *     users.put("mccv", "city", "Oslo");
 * }
 * }</pre>
 */
public final class Varve implements AutoCloseable {
    /** Threads start only when there is work for them. Two let one flush write while another waits for the disk. */
    private static final int OWN_PARALLELISM =
            Math.max(2, Math.min(8, Runtime.getRuntime().availableProcessors() / 4));

    private final Store store;
    private final Durability durability;
    private final Clock clock;
    private final int batchBytes;
    private final Scratch.Pool scratches = new Scratch.Pool();
    private final AtomicReference<Handle> jmx = new AtomicReference<>(() -> {});

    private Varve(Store store, Durability durability, Clock clock) {
        this.store = store;
        this.durability = durability;
        this.clock = clock;
        batchBytes = store.context().sizes().batchBytes();
    }

    /** Opens a store with {@link Options#defaults}. */
    public static Varve open(Path directory) {
        return open(directory, Options.defaults());
    }

    /**
     * Opens a store, and recovers it if it was not closed. A missing or empty directory becomes a new one.
     *
     * @throws StoreInUseException if it is to be written, and a writer has it open, here or in another process
     * @throws NotAStoreException if the directory holds something else
     * @throws CorruptFileException if a file that it needs now is damaged or missing
     * @throws UnsupportedFormatException if a newer Varve wrote it
     */
    public static Varve open(Path directory, Options options) {
        Check.directory(directory, "the directory");
        Store store = withResources(
                options,
                resources -> Store.open(directory, options.access(), resources, options.time, options.onFailure));
        var db = new Varve(store, options.durability, options.time.wall());
        try {
            if (options.jmx) {
                db.jmx.set(StoreBeans.register(directory, options.access() == Store.Access.READ_ONLY, db));
            }
        } catch (RuntimeException e) {
            db.close();
            throw e;
        }
        return db;
    }

    /**
     * Reads every checksum of a store, and changes nothing. A writer may have it open.
     *
     * @return what is damaged: empty if nothing is
     */
    public static List<Damage> verify(Path directory) {
        return verify(directory, Options.defaults());
    }

    /**
     * Copies every undamaged block and batch of a store into a new one. The damaged one is left as it is, and a writer
     * may have it open.
     *
     * @param target a new or empty directory outside the damaged one
     * @return what was lost. In those ranges cells may be missing, and deleted or overwritten ones may be back.
     */
    public static List<Damage> salvage(Path damaged, Path target) {
        return salvage(damaged, target, Options.defaults());
    }

    /** Opens a keyspace, and creates it if it is new and the store is writable. Its name may not have a dot. */
    public Keyspace keyspace(String name) {
        checkOpen();
        if (!store.catalog().keyspaces().contains(Check.keyspaceName(name))
                && !store.context().health().isReadOnly()) {
            store.schemaChanges().createKeyspace(name);
        }
        return new Keyspace(this, name);
    }

    /** Like {@link #keyspace}, but a new one is stored only with its first family, in the same atomic step. */
    public Keyspace keyspaceOnDemand(String name) {
        checkOpen();
        return new Keyspace(this, Check.keyspaceName(name));
    }

    /** The names of the keyspaces, sorted. */
    public List<String> keyspaces() {
        checkOpen();
        return List.copyOf(store.catalog().keyspaces());
    }

    /** A new, empty batch. It needs no closing. */
    public Batch batch() {
        checkOpen();
        return new Batch(this, null);
    }

    /**
     * Runs a serializable transaction, and returns what the function did. If what it read has changed by the time it
     * commits, the function runs again, so it should have no other effect. If it throws, nothing is written.
     *
     * <p>It does not starve: after a few attempts, the writers of the families that it reads wait for it.
     *
     * @throws io.varve.error.ConflictException if the function keeps changing what it reads by writes outside the transaction
     */
    public <T extends @Nullable Object> T transact(Function<? super Transaction, T> work) {
        return Transaction.run(this, Check.notNull(work, "the function"));
    }

    /** All families as they are now. It costs the same however many there are. The caller must close it. */
    public Snapshot snapshot() {
        return new Snapshot(this, store.versions().snapshots().ofAll());
    }

    /** These families as they are now. It keeps nothing of any other alive. The caller must close it. */
    public Snapshot snapshot(Collection<? extends Rows<?, ?, ?>> families) {
        List<Family> own = Check.notNull(families, "the collection of families").stream()
                .map(this::own)
                .toList();
        return new Snapshot(this, store.versions().snapshots().of(own));
    }

    /**
     * The time by which cells expire. With the system's clock it runs on through a step back, and returns only with a
     * clock that had jumped ahead. With {@link Options#clock} it is the highest shown since the store was opened.
     */
    public Instant now() {
        checkOpen();
        return Instant.ofEpochMilli(store.context().clock().nowMillis());
    }

    /**
     * A timestamp for {@link Batch#timestampMicros}: the present, or just above any that this store has assigned or
     * returned. Later ones are higher still, after a restart too if a batch was committed since. So once anything was
     * stamped ahead, these stay ahead; {@link Rows#nextTimestampMicros} does that only for the cells concerned.
     */
    public long nextTimestampMicros() {
        checkOpen();
        return store.committer().reserveTimestamp();
    }

    /** The one that {@link Options#clock} gave, or else the system's. */
    public Clock clock() {
        return clock;
    }

    /** {@link ColumnFamily#truncate} for several families: no snapshot and no crash sees only some of them empty. */
    public void truncate(Collection<? extends ColumnFamily<?, ?, ?>> families) {
        Map<Family, String> callers = new LinkedHashMap<>();
        Check.notNull(families, "the collection of families")
                .forEach(family -> callers.put(own(family), family.manager));
        store.schemaChanges().truncate(callers);
    }

    /** Returns once every commit so far would survive a power cut. */
    public void sync() {
        store.committer().sync();
    }

    /** Returns when no flush or compaction is due, or throws why one cannot be done. */
    public void awaitCompactions() {
        store.flusher().awaitIdle();
        store.compactions().awaitIdle();
        store.schemaChanges().restoreSchemaFiles();
    }

    /**
     * Makes a new or empty directory outside this store into one that holds exactly the commits so far, while writes go
     * on. To restore it, open it. Files are hard-linked where they can be, so it undoes a mistake, but unlike
     * {@link Backups} it shares the fate of the store's disk.
     */
    public void checkpoint(Path directory) {
        Checkpoint.link(
                store, Check.outside(directory, store.context().directory().root()));
    }

    /** The store's figures as they are now. */
    public Metrics metrics() {
        return MetricsSnapshot.of(store);
    }

    /** How long operations of one kind have taken. */
    public Latency latency(Operation operation) {
        checkOpen();
        Counters counters = store.context().counters();
        return new LatencySnapshot(
                switch (Check.notNull(operation, "the operation")) {
                    case GET -> counters.getLatency;
                    case QUERY -> counters.queryLatency;
                    case COMMIT -> counters.commitLatency;
                    case SYNC -> counters.syncLatency;
                    case FLUSH -> counters.flushLatency;
                    case COMPACTION -> counters.compactionLatency;
                });
    }

    /** Whether the store takes writes, and what is wrong with it. It reads no file and waits for no work. */
    public StoreHealth health() {
        return HealthSnapshot.of(store);
    }

    /**
     * Flushes, and frees every thread, mapping and lock. Calls in progress finish or throw. Cursors and snapshots that
     * are still open are closed, and logged as leaks. If runs have piled up in a family, it first waits for a merge. It
     * never throws, and a second call does nothing.
     */
    @Override
    public void close() {
        jmx.getAndSet(() -> {}).close();
        store.close();
    }

    /** The directory. */
    @Override
    public String toString() {
        return store.context().directory().root().toString();
    }

    static List<Damage> verify(Path directory, Options options) {
        Check.directory(directory, "the directory");
        return DamageReport.of(withResources(
                options, resources -> StoreScanner.verify(new StoreDirectory(resources.disk(), directory))));
    }

    static List<Damage> salvage(Path damaged, Path target, Options options) {
        Check.outside(target, Check.directory(damaged, "the damaged directory"));
        return DamageReport.of(withResources(options, resources -> Salvage.run(resources, damaged, target)));
    }

    Store store() {
        return store;
    }

    void checkOpen() {
        store.context().health().checkOpen();
    }

    Family own(Rows<?, ?, ?> family) {
        if (Check.notNull(family, "the family").db != this) {
            throw new InvalidInputException("the family " + family + " belongs to another store");
        }
        return family.family();
    }

    Durability durability() {
        return durability;
    }

    int batchBytes() {
        return batchBytes;
    }

    Scratch.Pool scratches() {
        return scratches;
    }

    /** Commits the scratch's batch, which writes to one family, and takes the scratch back. */
    void commit(Rows<?, ?, ?> family, Scratch scratch) {
        LatencyRecorder latency = store.context().counters().commitLatency;
        long started = latency.start();
        store.log()
                .publish(store.committer()
                        .apply(scratch.batch, durability == Durability.SYNC, family.isManager(), /* hasTurn= */ false));
        latency.stop(started);
        scratches.putBack(scratch);
    }

    private static <T> T withResources(Options options, Function<SharedResources, T> work) {
        Resources given = Check.notNull(options, "the options").resources;
        if (given != null) {
            return work.apply(given.shared());
        }
        try (Resources own = Resources.create(options.memoryBytes, OWN_PARALLELISM)) {
            return work.apply(own.shared());
        }
    }
}
