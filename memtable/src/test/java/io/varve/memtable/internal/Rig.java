package io.varve.memtable.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.core.internal.batch.BatchReader;
import io.varve.core.internal.batch.BatchWriter;
import io.varve.core.internal.batch.Target;
import io.varve.core.internal.entry.Deletion;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Lookup;
import io.varve.core.internal.entry.MergeCursor;
import io.varve.testkit.ModelCursor;
import io.varve.testkit.Write;
import java.util.ArrayList;
import java.util.List;

/** A memtable beside the writes that it was given, to compare with the model. */
final class Rig implements AutoCloseable {
    final Memtable memtable = new Memtable(bytes -> {});

    private final List<Write> writes = new ArrayList<>();
    private final int batchSize;
    private final Lookup lookup = new Lookup();

    /** Each {@code batchSize} writes share a sequence. The first is 1. */
    Rig(int batchSize) {
        this.batchSize = batchSize;
    }

    static void apply(Memtable memtable, Write write, long sequence) {
        // Keys come in reused buffers, so what lies past their length must not matter.
        Entry entry = write.entry();
        entry.setKey(withLitter(write.key()), entry.keyLength(), entry.rowLength());
        if (write.isRange()) {
            memtable.deleteRange(entry, withLitter(write.end()), write.end().length() / 2, sequence);
        } else {
            memtable.put(entry, sequence);
        }
    }

    Rig write(List<Write> more) {
        for (Write write : more) {
            apply(memtable, write, 1 + writes.size() / batchSize);
            writes.add(write);
        }
        return this;
    }

    /** Applies cells of one row and timestamp through a batch, at the sequence of the last. The batch size is 1. */
    Rig writeGroup(List<Write> cells) {
        var batch = new BatchWriter();
        for (Write cell : cells) {
            Target target = new Target().start(0, false);
            target.key().put(Write.bytes(cell.key()));
            target.rowLength(cell.row().length() / 2);
            batch.put(
                    target,
                    cell.timestamp(),
                    cell.ttl(),
                    Write.bytes(cell.value()),
                    cell.value().length() / 2);
        }
        batch.orderOperations();
        batch.stamp(0, 0);
        writes.addAll(cells);
        for (var operations = new BatchReader().wrap(batch.array(), 0, batch.length()); operations.next(); ) {
            memtable.apply(operations, lastSequence());
        }
        return this;
    }

    long lastSequence() {
        return (writes.size() - 1L + batchSize) / batchSize;
    }

    List<String> modelStream(long sequence, KeyRange range, boolean reversed) {
        return ModelCursor.read(new ModelCursor(upTo(sequence), true), range, reversed);
    }

    List<String> mergedModelStream(long sequence, KeyRange range, boolean reversed) {
        return ModelCursor.read(new ModelCursor(upTo(sequence), false), range, reversed);
    }

    static List<String> withoutBoundaries(List<String> stream) {
        return stream.stream().filter(entry -> !entry.contains(" -> ")).toList();
    }

    void assertStreams(long sequence, List<KeyRange> ranges) {
        EntryCursor cursor = memtable.cursorWithCoveredCells(sequence);
        var model = new ModelCursor(upTo(sequence), true);
        var mergedModel = new ModelCursor(upTo(sequence), false);
        for (KeyRange range : ranges) {
            for (boolean reversed : new boolean[] {false, true}) {
                assertThat(ModelCursor.read(cursor, range, reversed))
                        .as("%s at %d, reversed: %b", range, sequence, reversed)
                        .isEqualTo(ModelCursor.read(model, range, reversed));
                assertThat(cursor.next()).isFalse();
                List<String> merged = ModelCursor.read(mergedModel, range, reversed);
                assertThat(ModelCursor.read(new MergeCursor(List.of(memtable.cursor(sequence))), range, reversed))
                        .as("leaping covered cells in %s at %d, reversed: %b", range, sequence, reversed)
                        .isEqualTo(merged);
                var cellsOnly = new MergeCursor(List.of(memtable.cursor(sequence))).withoutBoundaries();
                assertThat(ModelCursor.read(cellsOnly, range, reversed))
                        .as("leaping boundaries in %s at %d, reversed: %b", range, sequence, reversed)
                        .isEqualTo(withoutBoundaries(merged));
                cursor.seek(KeyRange.ALL, reversed);
                cursor.next(); // The next seek finds it in mid-stream.
            }
        }
    }

    void assertLookup(long sequence, String row, String key) {
        List<Write> visible = upTo(sequence);
        memtable.lookUp(lookup.start(withLitter(key), key.length() / 2, row.length() / 2), sequence);
        List<Write> atKey = visible.stream()
                .filter(write -> write.isRange() || write.key().equals(key))
                .toList();
        Write expected = new ModelCursor(atKey, false).winner(key).orElse(null);
        assertThat(String.valueOf(lookup.winner()))
                .as("%s at %d", key, sequence)
                .isEqualTo(String.valueOf(expected == null ? null : expected.entry()));

        // The deletion shows in what it would hide in other sources.
        long deletedAt = visible.stream()
                .filter(write -> write.isRange() && write.key().compareTo(key) <= 0 && key.compareTo(write.end()) < 0)
                .mapToLong(Write::timestamp)
                .max()
                .orElse(Deletion.NO_TIMESTAMP);
        if (expected == null) {
            assertThat(lookup.canSkipUpTo(deletedAt)).isTrue();
            assertThat(lookup.canSkipUpTo(deletedAt + 1)).isFalse();
        }
    }

    @Override
    public void close() {
        memtable.release();
    }

    private List<Write> upTo(long sequence) {
        return writes.subList(0, (int) Math.min(writes.size(), sequence * batchSize));
    }

    private static byte[] withLitter(String hex) {
        return Write.bytes(hex + "a5".repeat(hex.length() % 11));
    }
}
