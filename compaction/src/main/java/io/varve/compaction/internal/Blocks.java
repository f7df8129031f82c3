package io.varve.compaction.internal;

import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Keys;
import io.varve.sstable.internal.Piece;
import io.varve.sstable.internal.Run;
import io.varve.sstable.internal.Table;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns a position in a run's live bytes into keys, at the cost of a block or two. */
final class Blocks {
    private Blocks() {}

    /** A key between columns, above {@code start} and about so far into the run. Null if the run ends first. */
    static byte @Nullable [] cutAfter(Run run, long bytes, byte[] start, boolean versioned) {
        long left = bytes;
        for (Piece piece : run.pieces()) {
            Table table = piece.table();
            if (left < piece.liveBytes()) {
                for (int block = blockAt(piece, Math.max(left, 0)); block < table.blockCount(); block++) {
                    byte[] cut = columnOf(table.firstEntryOf(block), versioned);
                    if (Arrays.compareUnsigned(cut, start) > 0) {
                        return cut;
                    }
                }
            }
            left -= piece.liveBytes();
        }
        return null;
    }

    /** The keys of the block that lies so far into the piece. */
    static KeyRange keysAt(Piece piece, long bytes) {
        Table table = piece.table();
        int block = blockAt(piece, bytes);
        byte[] lastKey = table.stats().lastKey();
        byte[] to = block + 1 < table.blockCount()
                ? keyOf(table.firstEntryOf(block + 1))
                : justAbove(lastKey, lastKey.length);
        return KeyRange.of(keyOf(table.firstEntryOf(block)), to);
    }

    /** A cell's key without its version, or the key of a boundary. */
    static byte[] columnOf(Entry entry, boolean versioned) {
        return Arrays.copyOf(entry.key(), Keys.columnLength(entry, versioned && !entry.isBoundary()));
    }

    /** The least key above the given one. */
    static byte[] justAbove(byte[] key, int length) {
        byte[] above = Arrays.copyOf(key, length + 1);
        above[length] = 0;
        return above;
    }

    private static byte[] keyOf(Entry entry) {
        return Arrays.copyOf(entry.key(), entry.keyLength());
    }

    private static int blockAt(Piece piece, long bytes) {
        Table table = piece.table();
        return table.blockAt(1 - (double) (piece.liveBytes() - bytes) / table.sizeBytes());
    }
}
