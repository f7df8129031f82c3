package io.varve.compaction.internal;

import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.entry.Keys;
import io.varve.sstable.internal.Piece;
import io.varve.sstable.internal.Run;
import io.varve.sstable.internal.TableStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The files that can be dropped unread: all that they hold is past its grace period, and nothing that stays may be
 * hidden by it. Files that only hide each other go together.
 */
final class ExpiredFiles {
    private final Situation situation;
    private final Set<Long> tableIds = new HashSet<>();

    ExpiredFiles(Situation situation, Deadlines deadlines) {
        this.situation = situation;
        for (Run run : situation.runs()) {
            for (Piece piece : run.pieces()) {
                TableStats stats = piece.table().stats();
                if (deadlines.isPastGrace(stats.maxDeletionTimeMillis())
                        && stats.maxTimestamp() < situation.memtableMinTimestamp()) {
                    tableIds.add(piece.table().id());
                }
            }
        }
        // A file that has to stay may in turn hold back another.
        int before;
        do {
            before = count();
            situation.runs().forEach(this::spareNeededFilesOf);
        } while (count() < before);
    }

    int count() {
        return tableIds.size();
    }

    RunEdit drop() {
        var removed = new HashSet<Long>();
        var added = new ArrayList<Run>();
        for (Run run : situation.runs()) {
            List<Piece> left = run.pieces().stream().filter(this::stays).toList();
            if (left.size() < run.pieces().size()) {
                removed.add(run.id());
                if (!left.isEmpty()) {
                    added.add(new Run(run.id(), left));
                }
            }
        }
        return new RunEdit(removed, added, List.of());
    }

    private boolean stays(Piece piece) {
        return !tableIds.contains(piece.table().id());
    }

    private void spareNeededFilesOf(Run run) {
        for (Piece piece : run.pieces()) {
            // The files of one run share no column.
            if (!stays(piece)
                    && situation.runs().stream().anyMatch(other -> other.id() != run.id() && mayHide(piece, other))) {
                tableIds.remove(piece.table().id());
            }
        }
    }

    private boolean mayHide(Piece dead, Run run) {
        TableStats stats = dead.table().stats();
        for (Piece piece : run.pieces()) {
            if (!reaches(stats.lastKey(), piece.firstKey())) {
                return false;
            }
            TableStats other = piece.table().stats();
            if (other.minTimestamp() <= stats.maxTimestamp()
                    && Arrays.compareUnsigned(dead.firstKey(), other.lastKey()) <= 0
                    && stays(piece)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a file that ends at {@code lastKey} bears on {@code key}, which may be an older version above it. */
    private boolean reaches(byte[] lastKey, byte[] key) {
        if (Arrays.compareUnsigned(key, lastKey) <= 0) {
            return true;
        }
        int columnLength = lastKey.length - Keys.VERSION_BYTES;
        return situation.rules().versioned()
                && columnLength > 0
                && key.length == lastKey.length
                && Bytes.equal(key, columnLength, lastKey, columnLength);
    }
}
