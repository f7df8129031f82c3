package io.varve.engine.internal.inspect;

import io.varve.commitlog.internal.LogReplay;
import io.varve.commitlog.internal.LoneSegment;
import io.varve.core.internal.batch.BatchReader;
import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.system.LocalDisk;
import io.varve.error.CorruptFileException;
import io.varve.sstable.internal.SalvageCursor;
import io.varve.sstable.internal.TableSalvage;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Reads all that is intact in one file, whether or not its store opens. */
public final class FileContents {
    /** Takes the operations of a log segment. */
    public interface Operations {
        Reading readingOf(int familyId);

        void accept(long batch, int familyId, Write write);
    }

    private FileContents() {}

    /** A range deletion comes where it ends. */
    public static void ofTable(
            Path file, Reading reading, Consumer<Write> action, Consumer<CorruptFileException> damage) {
        try (SalvageCursor cursor = TableSalvage.open(new LocalDisk(), file, (lost, cause) -> damage.accept(cause))) {
            Reading.walk(
                    cursor,
                    KeyRange.ALL,
                    cell -> action.accept(reading.cell(cell)),
                    (from, to) -> action.accept(reading.range(
                            from, to, from.above().timestamp(), from.above().timeMillis())));
        }
    }

    public static void ofSegment(Path folder, long id, Operations action, Consumer<CorruptFileException> damage) {
        var operation = new BatchReader();
        LogReplay.Handler handler = (batch, bytes, offset, length) -> {
            for (operation.wrap(bytes, offset, length); operation.next(); ) {
                action.accept(batch, operation.family(), read(operation, action.readingOf(operation.family())));
            }
        };
        LoneSegment.read(new LocalDisk(), folder, id, handler, damage);
    }

    private static Write read(BatchReader operation, Reading reading) {
        Entry entry = operation.entry();
        if (!operation.isRangeDeletion()) {
            return reading.cell(entry);
        }
        ByteWriter end = operation.rangeEnd();
        return reading.range(
                entry,
                new Entry().setKey(end.array(), end.length(), entry.rowLength()),
                entry.timestamp(),
                entry.deletionTimeMillis());
    }
}
