package io.varve.engine.internal.version;

import io.varve.core.internal.bytes.MalformedException;
import io.varve.engine.internal.env.Context;
import io.varve.engine.internal.env.FamilyCounters;
import io.varve.engine.internal.key.KeySpec;
import io.varve.engine.internal.manifest.LossMarks;
import io.varve.engine.internal.manifest.Schema;
import io.varve.engine.internal.manifest.Settings;
import io.varve.engine.internal.manifest.StoredFamily;
import io.varve.error.CorruptFileException;
import io.varve.error.SchemaException;
import io.varve.sstable.internal.ReadCounts;
import io.varve.sstable.internal.Run;
import io.varve.sstable.internal.SSTable;
import io.varve.sstable.internal.TableFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An open family: its schema and its current version. Readers take no lock. */
public final class Family {
    private final int id;
    private final FamilyFolder folder;
    private final Context context;
    private final RowCache rowCache;
    private final FamilyCounters counters;
    private volatile Schema schema;
    private volatile LossMarks losses;
    // These three change under this object's lock.
    private volatile FamilyVersion current;
    private volatile WriteBuffer active;
    private volatile boolean dropped;

    /** Set while an edit gives several families new data, so that no reader sees one of them ahead of another. */
    private volatile boolean switching;

    private volatile @Nullable Family feedFamily;

    // What the write, read and background packages tell each other about the family.
    private volatile boolean fenced;
    private volatile boolean runsWereRead;
    private volatile int excessRuns;
    private volatile boolean hasMalformedKeys;

    Family(StoredFamily stored, FamilyFolder folder, List<Run> runs, Context context) {
        id = stored.id();
        schema = stored.schema();
        losses = stored.losses();
        this.folder = folder;
        this.context = context;
        counters = context.counters().addFamily();
        active = new WriteBuffer(context);
        rowCache = new RowCache(this, context.shared().cache());
        current = new FamilyVersion(List.of(active), runs, folder, rowCache.newGeneration());
        active.release(); // The version now holds it.
    }

    public int id() {
        return id;
    }

    public Schema schema() {
        return schema;
    }

    public LossMarks losses() {
        return losses;
    }

    public Context context() {
        return context;
    }

    public FamilyCounters counters() {
        return counters;
    }

    public RowCache rowCache() {
        return rowCache;
    }

    /** The hidden family that holds its changes, if it keeps them. */
    public @Nullable Family feedFamily() {
        return feedFamily;
    }

    public FamilyFolder folder() {
        return folder;
    }

    /** Its folder of tables, which writes with the codec that the family has now. */
    public TableFolder tables() {
        return folder.tables().writing(schema.settings().codec());
    }

    /** The current version, which the caller must release. */
    @SuppressWarnings("ThreadPriorityCheck") // It waits only for work in memory, by a thread that may need the core.
    public FamilyVersion pin() {
        while (true) {
            FamilyVersion version = current;
            checkUsable();
            if (switching) {
                Thread.yield();
            } else if (version.tryRetain()) { // It fails only if the version has just been replaced and freed.
                return version;
            }
        }
    }

    /** The current version, without a pin. Only what is on the heap may be used: lists, sizes and statistics. */
    public FamilyVersion unpinned() {
        return current;
    }

    /** The memtable that takes writes. It changes only under the commit lock, or while the family is fenced. */
    public WriteBuffer active() {
        return active;
    }

    public void checkUsable() {
        context.health().checkOpen();
        if (dropped) {
            throw new SchemaException("the family " + schema.qualifiedName() + " has been dropped");
        }
    }

    /** Refuses a change by anyone but the family's manager, if it has one. */
    public void checkManager(String caller) {
        Settings settings = schema.settings();
        if (settings.isManaged() && !settings.manager().equals(caller)) {
            throw new SchemaException(schema.qualifiedName() + " is managed by " + settings.manager()
                    + ", which keeps other data in step with it. Change it through " + settings.manager() + ".");
        }
    }

    public boolean isDropped() {
        return dropped;
    }

    /** Keys that pass their checksums but do not fit the schema. The manifest or a table may be at fault. */
    public CorruptFileException damage(MalformedException cause) {
        hasMalformedKeys = true;
        return new CorruptFileException(
                context.directory().family(id),
                "its keys do not fit the schema in the manifest: " + cause.getMessage());
    }

    /** The tables in which damage has been met, and the folder if its keys have not fitted the schema. */
    public Stream<Path> damagedFiles() {
        return Stream.concat(
                current.tables().filter(SSTable::isDamaged).map(SSTable::file),
                hasMalformedKeys ? Stream.of(context.directory().family(id)) : Stream.empty());
    }

    public KeySpec keySpec() {
        Schema now = schema();
        return new KeySpec(
                id,
                now.qualifiedName(),
                now.shape() == Schema.Shape.SUPER,
                now.settings().tokenOrder(),
                now.isVersioned(),
                this::damage);
    }

    /** Whether commits to the family must wait, because it is being truncated, altered or dropped. */
    public boolean isFenced() {
        return fenced;
    }

    public void setFenced(boolean value) {
        fenced = value;
    }

    /** Counts a finished read, and clears its counts. */
    public void countRead(ReadCounts counts, long tombstones) {
        if (!runsWereRead && counts.runsRead + counts.filterChecks > 0) {
            runsWereRead = true;
        }
        counters.countRead(counts, tombstones);
    }

    /** Whether any read has looked at a run since {@link #forgetReads}. If none has, many runs harm no one. */
    public boolean runsWereRead() {
        return runsWereRead;
    }

    public void forgetReads() {
        runsWereRead = false;
    }

    /** By how many runs compaction is behind. The family's writers slow in proportion. */
    public int excessRuns() {
        return excessRuns;
    }

    public void setExcessRuns(int runs) {
        excessRuns = runs;
    }

    /** Starts a new memtable, unless the active one is empty. Called under the commit lock. */
    public synchronized boolean freeze() {
        if (active.isEmpty() || dropped) {
            return false;
        }
        WriteBuffer full = active;
        var fresh = new WriteBuffer(context);
        FamilyVersion previous = current;
        List<WriteBuffer> buffers = new ArrayList<>(previous.buffers());
        buffers.add(fresh);
        FamilyVersion next = previous.next(buffers, previous.runs(), previous.generation());
        full.freeze();
        current = next;
        active = fresh;
        fresh.release();
        previous.release();
        return true;
    }

    void setFeedFamily(@Nullable Family hidden) {
        feedFamily = hidden;
    }

    void setSwitching(boolean value) {
        switching = value;
    }

    void alter(Schema newSchema) {
        schema = newSchema;
    }

    /**
     * Replaces the runs, and lets go of frozen memtables. The caller must release the version that it returns.
     *
     * @param isCommit whether the edit changes what reads return. The active memtable, which must be empty, is then
     *     replaced too, or a reader that had just pinned an earlier version would see later batches without this edit.
     */
    synchronized FamilyVersion install(
            List<Run> runs, List<WriteBuffer> retired, LossMarks newLosses, boolean losesCells, boolean isCommit) {
        FamilyVersion previous = current;
        assert previous.frozen().containsAll(retired) && (!isCommit || active.isEmpty());
        List<WriteBuffer> buffers = new ArrayList<>(previous.buffers());
        buffers.removeAll(retired);
        WriteBuffer fresh = isCommit ? new WriteBuffer(context) : null;
        if (fresh != null) {
            buffers.set(buffers.size() - 1, fresh);
        }
        losses = newLosses;
        current =
                previous.next(buffers, runs, losesCells || isCommit ? rowCache.newGeneration() : previous.generation());
        if (fresh != null) {
            active = fresh;
            fresh.release();
        }
        retired.forEach(WriteBuffer::retire);
        return previous;
    }

    /** Ends the family, when it is dropped or the store closed. The caller must release the version returned. */
    synchronized FamilyVersion close() {
        dropped = true;
        context.counters().removeFamily(counters);
        current.buffers().forEach(WriteBuffer::retire);
        return current;
    }

    /** {@link #pin} for the owner of versions, which knows that the family is open. */
    synchronized FamilyVersion retainCurrent() {
        current.retain();
        return current;
    }
}
