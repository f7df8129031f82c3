package io.varve.engine.internal.store;

import io.varve.core.internal.system.Handle;
import io.varve.core.internal.system.Scheduler;
import io.varve.engine.internal.manifest.Manifest;
import io.varve.engine.internal.manifest.StoreDirectory;
import io.varve.error.ClosedException;
import io.varve.error.VarveException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Puts the parts of a store together, and takes them apart in the right order. No data passes through it. */
public final class Store implements AutoCloseable {
    public enum Access {
        READ_ONLY,
        EXISTING,
        CREATE
    }

    private final Core core;
    private final Context context;
    private final Handle lock;
    private final Compactions compactions;
    private final Flusher flusher;
    private final Syncer syncer;
    private final Committer committer;
    private final SchemaChanges schema;
    private final Pins pins;
    private final Leases leases;
    private final Worker leakCollector;
    private Handle ticking = () -> {};
    private long ticks;

    private Store(Context context, Manifest manifest, Handle lock) {
        this.context = context;
        this.lock = lock;
        core = Core.of(context, manifest);
        compactions = new Compactions(core);
        flusher = new Flusher(core, compactions);
        syncer = new Syncer(core);
        committer = new Committer(core, flusher, new Throttle(core, flusher, compactions, syncer), syncer);
        schema = new SchemaChanges(core, flusher);
        pins = new Pins(core);
        leases = new Leases(context.health());
        leakCollector = new Worker(context.scheduler(), Scheduler.Lane.FLUSH, leases::reclaimAbandoned);
    }

    /** Takes its own reference to the pool. */
    public static Store open(Path root, Access access, Pool pool, Clock clock, Consumer<VarveException> onFailure) {
        var directory = new StoreDirectory(pool.disk(), root);
        boolean writable = access != Access.READ_ONLY;
        if (access != Access.CREATE) {
            directory.requireStore();
        } else if (!directory.holdsStore()) {
            directory.createRoot();
        }
        Handle lock = pool.disk().lock(root, !writable);
        Store store;
        try {
            if (!directory.holdsStore()) {
                directory.write(new Manifest());
            }
            Manifest manifest = directory.read(directory.manifest());
            if (!pool.tryRetain()) {
                throw new ClosedException("the shared resources are closed");
            }
            var counters = new Counters();
            var health = new Health(root, pool.scheduler(), counters, onFailure, writable);
            // What a read-only store replays can never be flushed, so it must not make others wait for memory.
            MemtableBudget budget = writable ? pool.budget() : new MemtableBudget();
            store = new Store(
                    new Context(directory, pool, budget, new StoreClock(clock), health, counters), manifest, lock);
        } catch (RuntimeException | Error e) {
            lock.close();
            throw e;
        }
        store.start(writable);
        return store;
    }

    public Context context() {
        return context;
    }

    public Catalog catalog() {
        return core.catalog();
    }

    public Committer committer() {
        return committer;
    }

    public SchemaChanges schema() {
        return schema;
    }

    public Flusher flusher() {
        return flusher;
    }

    public Compactions compactions() {
        return compactions;
    }

    public Pins pins() {
        return pins;
    }

    public Leases leases() {
        return leases;
    }

    public long logBytes() {
        return core.journal().sizeBytes();
    }

    @Override
    public void close() {
        try {
            if (!context.health().isClosed() && !context.health().isReadOnly()) {
                compactions.awaitBacklog();
            }
        } catch (RejectedExecutionException
                | OutOfMemoryError e) { // Another call has closed it, or no thread can start.
            LoggerFactory.getLogger(Store.class)
                    .debug(
                            "The store at {} closes without merging",
                            context.directory().root(),
                            e);
        }
        if (!context.health().markClosed()) {
            return;
        }
        synchronized (core.commitLock()) { // Waits for the commit in progress. Every later one sees the mark.
            ticking.close();
        }
        compactions.stop();
        syncer.close();
        boolean allFlushed = !context.health().isReadOnly() && flusher.close();
        shutDown(allFlushed);
    }

    private void start(boolean writable) {
        try {
            new Recovery(core, flusher).run();
        } catch (RuntimeException | Error e) {
            context.health().markClosed();
            shutDown(false);
            throw e;
        }
        if (writable) {
            context.budget().join(flusher);
        } else {
            lock.close(); // All that it will ever read is now mapped or in memory.
        }
        ticking = context.scheduler().onTick(this::tick);
    }

    private void tick() {
        ticks++;
        try {

            if (!context.health().isReadOnly()) {
                syncer.tick(ticks);
                compactions.tick(ticks);
                flusher.tick(ticks);
            }
            if (leases.count() > 0) {
                leakCollector.wake();
            }
        } catch (RuntimeException e) { // The user's clock may throw, and that must not end the ticks.
            LoggerFactory.getLogger(Store.class)
                    .debug(
                            "A tick of the store at {} failed",
                            context.directory().root(),
                            e);
        }
    }

    private void shutDown(boolean allFlushed) {
        compactions.stop();
        flusher.stop();
        leakCollector.stop();
        leases.closeAll();
        core.catalog().closeAll();
        context.budget().leave(flusher);
        context.scheduler().signal();
        try {
            core.journal().close(allFlushed);
            if (allFlushed) {
                context.directory().deleteGarbage(core.ledger().current());
            }
        } catch (VarveException e) {
            LoggerFactory.getLogger(Store.class)
                    .warn(
                            "The store at {} leaves some tidying to its next open",
                            context.directory().root(),
                            e);
        } finally {
            lock.close();
            context.pool().release();
        }
    }
}
