package io.varve.engine.internal.store;

import io.varve.commitlog.internal.LogReplay;
import io.varve.core.internal.batch.BatchReader;
import io.varve.engine.internal.manifest.Manifest;
import io.varve.engine.internal.manifest.StoreDirectory;
import io.varve.engine.internal.manifest.StoredFamily;
import io.varve.error.CorruptFileException;
import org.slf4j.LoggerFactory;

/** Brings a store's memory back to where its manifest and log left off, before any other thread knows the store. */
public final class Recovery {
    private final StoreState state;
    private final Context context;
    private final Flusher flusher;
    private final Manifest manifest;
    private final boolean writable;
    private final BatchReader operations = new BatchReader();

    Recovery(StoreState state, Flusher flusher) {
        this.state = state;
        this.flusher = flusher;
        context = state.context();
        manifest = state.ledger().current();
        writable = !context.health().isReadOnly();
    }

    /** A flush commits only after the log is synced past it, so a log that ends sooner has lost durable records. */
    public static void checkLogReaches(StoreDirectory directory, Manifest manifest, long lastSequence) {
        for (StoredFamily family : manifest.families().values()) {
            if (family.flushedSequence() > lastSequence) {
                throw new CorruptFileException(
                        directory.log(),
                        "the log ends at batch " + lastSequence + ", but was synced to batch "
                                + family.flushedSequence());
            }
        }
    }

    /** Writes nothing that needs space, so a store on a full disk opens and can be read. */
    void run() {
        StoreDirectory directory = context.directory();
        manifest.families().values().forEach(state.catalog()::open);
        var replay = new LogReplay(directory.disk(), directory.log(), manifest.log());
        if (writable) {
            directory.createLog();
            directory.deleteGarbage(manifest);
            manifest.families().values().stream()
                    .filter(family -> !directory.disk().exists(directory.schema(family.id())))
                    .forEach(directory::createFamily);
            replay.sync();
        }
        long lastSequence = replay.replay(this::apply);
        checkLogReaches(directory, manifest, lastSequence);
        state.timestamps().startAboveHighest();
        state.catalog().families().forEach(Family::freeze);
        state.journal().endReplay(lastSequence);
        if (writable && manifest.log().isEmpty()) {
            state.journal().start();
        } else if (writable) {
            LoggerFactory.getLogger(Recovery.class)
                    .info("The store at {} was not closed, and has replayed its log", directory.root());
            flusher.wake();
        }
    }

    private void apply(long sequence, byte[] batch, int offset, int length) {
        boolean full = false;
        state.timestamps().observe(operations.wrap(batch, offset, length).baseTimestamp());
        while (operations.next()) {
            if (operations.hasAssignedTimestamp()) {
                state.timestamps().observe(operations.entry().timestamp());
            }
            Family family = state.catalog().find(operations.family());
            if (family != null && sequence > manifest.family(family.id()).flushedSequence()) {
                family.schema().checkFits(operations);
                family.active().apply(operations, sequence);
                full |= family.active().bytes() >= context.sizes().memtableBytes();
            }
        }
        if (full) {
            state.catalog().families().stream()
                    .filter(family -> family.active().bytes() >= context.sizes().memtableBytes())
                    .forEach(Family::freeze);
        }
        if (writable && flusher.failure() == null && isOverBudget()) {
            state.catalog().families().forEach(Family::freeze);
            flusher.flushAll();
        }
    }

    /** Only when the log was written under a larger budget, or other stores have taken most of this one. */
    private boolean isOverBudget() {
        if (context.budget().unflushedBytes() < context.sizes().memtablesBytes()) {
            return false;
        }
        long ownBytes = state.catalog().families().stream()
                .mapToLong(family -> family.unpinnedView().memtableBytes())
                .sum();
        return ownBytes >= context.sizes().memtableBytes();
    }
}
