package io.varve.engine.internal.batch;

import io.varve.core.internal.batch.BatchWriter;
import io.varve.core.internal.batch.Chunk;
import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Keys;
import io.varve.core.internal.entry.Kind;
import io.varve.core.internal.entry.Stamp;
import io.varve.core.internal.system.Scheduler;
import io.varve.engine.internal.env.Context;
import io.varve.engine.internal.feed.Feed;
import io.varve.engine.internal.feed.Feeds;
import io.varve.engine.internal.feed.SpilledChanges;
import io.varve.engine.internal.read.Conditions;
import io.varve.engine.internal.version.Family;
import io.varve.engine.internal.version.VersionEdit;
import io.varve.engine.internal.version.VersionSet;
import io.varve.error.StorageException;
import io.varve.sstable.internal.Run;
import io.varve.sstable.internal.ScratchPool;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The chunks that a large batch has written to files.
 *
 * <p>Program order spans chunks as it does operations: a chunk that may touch a cell of an earlier one starts above the
 * highest step so far. For example, with the origin 1000:
 *
 * <pre>
 * chunk 1   put a, put a     steps 0 1    stored with 1000 1001
 * chunk 2   put x            step  0      stored with 1000        its keys lie above all of chunk 1's
 * chunk 3   delete a         step  2      stored with 1002
 * </pre>
 *
 * If the commit then takes the timestamp 5000, the files get the stamp 4000.
 */
public final class SpilledBatch {
    /** Is told of a cell or a deletion, and returns whether to go on. */
    public interface Visitor {
        boolean visit(KeyRange keys, long timestamp, boolean isPut);
    }

    /** One chunk is compressed while the other waits for the disk. */
    private static final int MAX_WRITES = 2;

    private final VersionSet versions;
    private final Feeds feeds;
    private final long originMicros;
    private final long originMillis;
    private final Map<Layer, SpilledRuns> layers = new LinkedHashMap<>();
    private final Map<Family, @Nullable SpilledChanges> families = new LinkedHashMap<>();
    private final ChunkSurvey written = new ChunkSurvey();

    /** Those that are not in the runs yet, oldest first. */
    private final ArrayDeque<ChunkWrite> writes = new ArrayDeque<>();

    private int highestStep;
    private long bytes;

    SpilledBatch(VersionSet versions, Feeds feeds, long originMicros, long originMillis) {
        this.versions = versions;
        this.feeds = feeds;
        this.originMicros = originMicros;
        this.originMillis = originMillis;
    }

    /** Those that it writes to. */
    public Set<Family> families() {
        return families.keySet();
    }

    public int highestStep() {
        return highestStep;
    }

    /** The length of the operations, as they were encoded on the heap. */
    public long bytes() {
        return bytes;
    }

    public boolean hasAssignedTimestamps() {
        return layers.keySet().stream().anyMatch(Layer::assigned);
    }

    /** What it has written to the family's feed, or null if the family had none. */
    public @Nullable SpilledChanges changesOf(Family family) {
        return families.get(family);
    }

    /** Walks the writes in a range that take an assigned timestamp, or else those that have their own. */
    public void visit(Family family, boolean assigned, KeyRange range, Visitor visitor) {
        List<Run> runs = new ArrayList<>();
        layers.forEach((layer, spilled) -> {
            if (layer.family() == family.id() && layer.assigned() == assigned) {
                runs.addAll(spilled.runs());
            }
        });
        boolean versioned = family.schema().isVersioned();
        EntryCursor cursor = SpilledRuns.merge(runs, new ScratchPool());
        byte[] opened = Bytes.EMPTY;
        boolean goesOn = true;
        for (cursor.seek(range, false); goesOn && cursor.next(); ) {
            Entry entry = cursor.entry();
            if (entry.isBoundary()) {
                goesOn = entry.below().isNone()
                        || visitor.visit(
                                KeyRange.of(opened, entry.copyOfKey()),
                                entry.below().timestamp(),
                                false);
                opened = entry.copyOfKey();
            } else if (!versioned || entry.kind() == Kind.CELL) { // Deleting one version claims nothing of the column.
                KeyRange column = Conditions.columnRange(
                        entry.key(), Keys.columnLength(entry, versioned), entry.rowLength(), versioned);
                goesOn = visitor.visit(column, entry.timestamp(), entry.kind() == Kind.CELL);
            }
        }
    }

    /**
     * Stamps the files, and adds them to the edit, which owns them from then on.
     *
     * @param timeMillis from when the batch's TTLs and grace periods run
     * @param nowMillis from when its changes are kept
     */
    public void finish(long baseTimestamp, long timeMillis, long nowMillis, VersionEdit edit) {
        layers.forEach((layer, spilled) -> {
            Family family = spilled.family();
            if (family.isDropped()) {
                return; // A feed that has been ended.
            }
            long millis = family.schema().isFeed() ? nowMillis : timeMillis;
            List<Run> runs = new ArrayList<>();
            try {
                spilled.finish(layer.share(stampFor(baseTimestamp, millis)), runs);
            } finally {
                edit.add(family, runs);
            }
        });
    }

    /** Takes the operations of a batch, which have been given their steps, and starts to write them. */
    void add(BatchWriter batch, int steps) {
        int length = batch.length();
        requireSpace(length);
        var survey = new ChunkSurvey(batch.read(0, 0));
        int firstStep = survey.mayOverlap(written) ? nextStep() : 0;
        for (int i = 0; i < batch.families().size(); i++) {
            int id = batch.families().getInt(i);
            spillChanges(versions.catalog().get(id), batch, firstStep);
        }
        int usualBytes = versions.context().sizes().batchBytes();
        boolean isLast = length < usualBytes / 2;
        startWriting(
                batch.takeOperations(isLast ? 0 : Integer.highestOneBit(usualBytes) * 2),
                survey,
                originMicros + firstStep);
        finishWritesBeyond(length > 2 * usualBytes ? 0 : MAX_WRITES); // Several huge chunks could exhaust the heap.
        written.addSpansOf(survey);
        highestStep = Math.max(highestStep, firstStep + steps);
        bytes += length;
    }

    /** Returns when all chunks are in its runs. */
    void finishWrites() {
        finishWritesBeyond(0);
    }

    /** A step above all that it has used. */
    int nextStep() {
        return families.isEmpty() ? 0 : highestStep + 1;
    }

    Stamp stampFor(long baseTimestamp, long timeMillis) {
        return new Stamp(baseTimestamp - originMicros, timeMillis - originMillis);
    }

    void forEachLayer(Family family, BiConsumer<Layer, List<Run>> action) {
        layers.forEach((layer, spilled) -> {
            if (layer.family() == family.id()) {
                action.accept(layer, spilled.runs());
            }
        });
    }

    void close() {
        writes.forEach(ChunkWrite::discard);
        layers.values().forEach(SpilledRuns::close);
    }

    private void startWriting(Chunk chunk, ChunkSurvey survey, long baseTimestamp) {
        Map<Layer, SpilledRuns> targets = new LinkedHashMap<>();
        for (Layer layer : survey.layers()) {
            Family family = versions.catalog().get(layer.family());
            targets.put(layer, layers.computeIfAbsent(layer, unused -> new SpilledRuns(family, versions::newFileId)));
        }
        var write = new ChunkWrite(
                versions.context(),
                () -> chunk.read(baseTimestamp, originMillis),
                targets,
                chunk.ascending() && survey.isOnePlainLayer());
        writes.add(write);
        try {
            versions.context().scheduler().execute(Scheduler.Lane.FLUSH, write);
        } catch (RejectedExecutionException | OutOfMemoryError e) { // No thread can start.
            write.run();
        }
    }

    private void finishWritesBeyond(int allowed) {
        while (writes.size() > allowed) {
            writes.element().finish();
            writes.remove();
        }
    }

    private void spillChanges(Family family, BatchWriter chunk, int firstStep) {
        if (!families.containsKey(family)) {
            Feed feed = feeds.of(family);
            families.put(family, feed == null ? null : new SpilledChanges(feed, versions.newFileId()));
        }
        SpilledChanges changes = families.get(family);
        if (changes != null && !changes.feed().family().isDropped()) {
            BatchWriter cells = changes.encode(chunk, firstStep);
            Chunk encoded = cells.takeOperations(0);
            startWriting(encoded, new ChunkSurvey(encoded.read(0, 0)), 0);
        }
    }

    /** Other writers must not be the ones to find the disk full. */
    private void requireSpace(long chunkBytes) {
        Context context = versions.context();
        long free = context.shared().disk().freeBytes(context.directory().root());
        long needed = chunkBytes + context.sizes().maxSegmentBytes();
        if (free < needed) {
            throw new StorageException(
                    "a large batch lacks space, since the disk of "
                            + context.directory().root() + " is nearly full: " + free + " bytes are free, and it needs "
                            + needed + " to go on and leave room for the commit log",
                    null);
        }
    }
}
