package io.varve.compaction.internal;

import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.entry.KeyRange;
import io.varve.error.StorageException;
import io.varve.sstable.internal.Piece;
import io.varve.sstable.internal.Run;
import io.varve.sstable.internal.Table;
import io.varve.sstable.internal.TableFolder;
import io.varve.sstable.internal.TableStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One step of a job, which is a small compaction in its own right. It carries the inputs' lowest keys over to the
 * output, and one edit both extends the output up to a key and restricts every input to the keys from there on.
 */
final class Step {
    /** What all steps of a family share. */
    record Tools(TableFolder folder, long minFileBytes, BooleanSupplier cancelled, CompactionCounts counts) {}

    /** How much of one input a step reads at most, in output files. It matters when little survives. */
    private static final int READ_FILES = 2;
    /** The free space that is left to the log and to flushes, in files of the least size. */
    private static final int RESERVED_FILES = 8;
    /** A file is worth moving if it has this fraction of the size that the job writes. */
    private static final int MOVABLE_FRACTION = 8;

    private final Tools tools;
    private final Job job;
    private final Situation situation;
    private final Deadlines deadlines;
    private final List<Run> inputs;
    /** The pieces of all inputs, by first key. */
    private final List<Piece> pieces;

    Step(Tools tools, Job job, Situation situation, Deadlines deadlines) {
        this.tools = tools;
        this.job = job;
        this.situation = situation;
        this.deadlines = deadlines;
        this.inputs = job.inputsIn(situation.runs());
        this.pieces = inputs.stream()
                .flatMap(run -> run.pieces().stream())
                .sorted(Comparator.comparing(Piece::firstKey, Arrays::compareUnsigned))
                .toList();
    }

    /** Does the step and commits it. True if that used up the inputs. */
    boolean run(Consumer<RunEdit> commit) {
        boolean[] movable = findMovable();
        int alike = 1;
        while (alike < movable.length && movable[alike] == movable[0]) {
            alike++;
        }
        byte[] end = alike < pieces.size() ? pieces.get(alike).firstKey() : null;
        RunEdit edit = movable[0] ? move(pieces.subList(0, alike), end, commit) : merge(end, commit);
        return job.inputsIn(edit.added()).isEmpty();
    }

    /** Marks the pieces that overlap no other, and that a rewrite would not improve. */
    private boolean[] findMovable() {
        boolean[] movable = new boolean[pieces.size()];
        byte[] reached = null;
        for (int i = 0; i < movable.length; i++) {
            Piece piece = pieces.get(i);
            byte[] lastKey = piece.table().stats().lastKey();
            movable[i] = (reached == null || isBelow(reached, piece.firstKey()))
                    && (i + 1 == movable.length
                            || isBelow(lastKey, pieces.get(i + 1).firstKey()))
                    && isLarge(piece.table())
                    && !mayHoldGarbage(piece);
            if (reached == null || isBelow(reached, lastKey)) {
                reached = lastKey;
            }
        }
        return movable;
    }

    private boolean isLarge(Table table) {
        return table.sizeBytes() >= Math.max(tools.minFileBytes() / 2, job.fileBytes() / MOVABLE_FRACTION);
    }

    /** Statistics show neither surplus versions nor cells under the file's own range deletions. */
    private boolean mayHoldGarbage(Piece piece) {
        TableStats stats = piece.table().stats();
        return situation.rules().versioned()
                || stats.rangeDeletions() > 0
                || isBelow(stats.firstKey(), piece.from())
                || deadlines.hasAgedAnyOf(stats);
    }

    private RunEdit move(List<Piece> moved, byte @Nullable [] end, Consumer<RunEdit> commit) {
        RunEdit edit = edit(moved, List.of(), end);
        commit.accept(edit);
        tools.counts().addMove(moved.size());
        return edit;
    }

    private RunEdit merge(byte @Nullable [] nextMovable, Consumer<RunEdit> commit) {
        // The job's own output is no part of the outside: it ends below the columns that are left.
        List<Run> others =
                situation.runs().stream().filter(run -> !job.owns(run)).toList();
        var cursor = new RetentionCursor(
                CancellableCursor.over(inputs, tools.cancelled()),
                situation.rules(),
                deadlines,
                new Outside(others, situation));
        KeyRange range = boundedRange(nextMovable);
        cursor.seek(range, false);

        TableFolder.Written written = write(cursor);
        Table table = written.table();
        byte[] end = written.resumeKey() != null ? written.resumeKey() : range.to();
        long bytes = table == null ? 0 : table.sizeBytes();
        RunEdit edit = table == null ? edit(List.of(), List.of(), end) : editWith(table, end);
        commit.accept(edit);
        tools.counts().addMerge(bytes, cursor.purged(), cursor.purgesRefused());
        return edit;
    }

    private KeyRange boundedRange(byte @Nullable [] nextMovable) {
        byte[] start = pieces.get(0).firstKey();
        KeyRange range = KeyRange.of(start, nextMovable);
        for (Run run : inputs) {
            byte[] cut = Blocks.cutAfter(
                    run, READ_FILES * job.fileBytes(), start, situation.rules().versioned());
            range = range.intersect(KeyRange.of(start, cut));
        }
        return range;
    }

    private TableFolder.Written write(RetentionCursor cursor) {
        // A small family reserves less, or it could never be compacted on a small disk.
        long reserved = Math.min(RESERVED_FILES * tools.minFileBytes(), Job.liveBytes(situation.runs()));
        long free = tools.folder().freeBytes();
        // Half, because a file overshoots its size a little and another family may be writing one too.
        long room = (free - reserved) / 2;
        long least = Math.min(tools.minFileBytes(), Job.liveBytes(inputs));
        if (room >= least) {
            return tools.folder().write(cursor, situation.rules().versioned(), Math.min(job.fileBytes(), room));
        }
        // Where nothing survives, a step frees space and needs none.
        if (!cursor.next()) {
            return new TableFolder.Written(null, null);
        }
        throw new StorageException(
                "Compaction of " + pieces.get(0).table().file().getParent() + " waits for space: " + free
                        + " bytes are free, and it needs " + (reserved + 2 * least)
                        + " to leave room for the commit log and flushes.",
                null);
    }

    private RunEdit editWith(Table created, byte @Nullable [] end) {
        try {
            return edit(List.of(new Piece(created, Bytes.EMPTY)), List.of(created), end);
        } catch (RuntimeException | Error e) {
            created.discard();
            throw e;
        }
    }

    /** Appends pieces to the output, and takes the keys below {@code end} from the inputs; null means all of them. */
    private RunEdit edit(List<Piece> appended, List<Table> created, byte @Nullable [] end) {
        var removed = new HashSet<Long>();
        var added = new ArrayList<Run>();
        for (Run input : inputs) {
            removed.add(input.id());
            Run rest = end == null ? null : input.restrictedTo(end);
            if (rest != null) {
                added.add(rest);
            }
        }
        var output = new ArrayList<Piece>();
        for (Run run : situation.runs()) {
            if (run.id() == job.outputId()) {
                removed.add(run.id());
                output.addAll(run.pieces());
            }
        }
        output.addAll(appended);
        if (!output.isEmpty()) {
            added.add(new Run(job.outputId(), output));
        }
        return new RunEdit(removed, added, created);
    }

    private static boolean isBelow(byte[] a, byte[] b) {
        return Arrays.compareUnsigned(a, b) < 0;
    }
}
