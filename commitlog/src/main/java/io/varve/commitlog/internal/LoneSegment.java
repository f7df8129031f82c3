package io.varve.commitlog.internal;

import io.varve.core.internal.system.Disk;
import io.varve.error.CorruptFileException;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Reads one segment apart from its log, for tools. It gives every intact record, also those that a replay would drop.
 */
public final class LoneSegment {
    private LoneSegment() {}

    public static void read(
            Disk disk, Path directory, long id, LogReplay.Handler handler, Consumer<CorruptFileException> damage) {
        try (var segment = new SegmentReader(disk, directory, LogExtent.NEW, id)) {
            String flaw = segment.flaw();
            if (flaw != null) {
                damage.accept(new CorruptFileException(segment.file(), flaw));
            }
            for (int expected = segment.end(); segment.next(); expected = segment.end()) {
                if (segment.offset() != expected) {
                    String gap = (segment.offset() - expected) + " bytes hold no intact record";
                    damage.accept(new CorruptFileException(segment.file(), expected, gap));
                }
                if (segment.isRecord()) {
                    segment.handTo(handler, damage);
                }
            }
        }
    }
}
