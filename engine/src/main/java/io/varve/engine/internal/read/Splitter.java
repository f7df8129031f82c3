package io.varve.engine.internal.read;

import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import io.varve.engine.internal.store.Moment;
import io.varve.engine.internal.store.WriteBuffer;
import io.varve.sstable.internal.Piece;
import io.varve.sstable.internal.Run;
import io.varve.sstable.internal.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Cuts ranges of rows into parts of about equal size, between rows, going by evenly spaced samples of the data. */
public final class Splitter {
    private static final int SAMPLES = 4096;

    /** A row, and which of the ranges it lies in. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Sample(int range, byte[] row) implements Comparable<Sample> {
        @Override
        public int compareTo(Sample other) {
            return range != other.range ? Integer.compare(range, other.range) : Arrays.compareUnsigned(row, other.row);
        }
    }

    private final List<KeyRange> ranges;
    private final List<Sample> samples = new ArrayList<>();
    private final long spacingBytes;
    private long bytesSinceSample;

    private Splitter(Moment moment, List<KeyRange> ranges) {
        this.ranges = ranges;
        long bytes = moment.view().runs().stream().mapToLong(Run::sizeBytes).sum()
                + moment.view().buffers().stream().mapToLong(WriteBuffer::bytes).sum();
        spacingBytes = Math.max(1, bytes / SAMPLES);
    }

    /** At most {@code parts} lists of ranges, which together are the given ones, in their order. */
    public static List<List<KeyRange>> split(Moment moment, List<KeyRange> ranges, int parts) {
        var splitter = new Splitter(moment, ranges);
        for (Run run : moment.view().runs()) {
            run.pieces().stream().map(Piece::table).forEach(splitter::sample);
        }
        for (WriteBuffer buffer : moment.view().buffers()) {
            splitter.sample(buffer.memtable().cursor(moment.sequence()));
        }
        splitter.samples.sort(null);
        return splitter.cut(parts);
    }

    private void sample(Table table) {
        for (int block = 0; block < table.blockCount(); block++) {
            int due = pass(table.sizeBytes() / table.blockCount());
            if (due > 0) {
                add(table.firstEntryOf(block), due);
            }
        }
    }

    private void sample(EntryCursor memtable) {
        for (memtable.seek(KeyRange.ALL, false); memtable.next(); ) {
            Entry entry = memtable.entry();
            int due = pass(entry.keyLength() + (long) entry.valueLength());
            if (due > 0) {
                add(entry, due);
            }
        }
    }

    /** How many samples fall in the next stretch of data. */
    private int pass(long bytes) {
        bytesSinceSample += bytes;
        int due = (int) (bytesSinceSample / spacingBytes);
        bytesSinceSample %= spacingBytes;
        return due;
    }

    private void add(Entry entry, int times) {
        for (int i = 0; i < ranges.size(); i++) {
            KeyRange range = ranges.get(i);
            if (!range.startsAfter(entry.key(), entry.keyLength())
                    && !range.endsAtOrBefore(entry.key(), entry.keyLength())) {
                samples.addAll(
                        Collections.nCopies(times, new Sample(i, Arrays.copyOf(entry.key(), entry.rowLength()))));
                return;
            }
        }
    }

    private List<List<KeyRange>> cut(int parts) {
        List<List<KeyRange>> result = new ArrayList<>();
        var from = new Sample(0, new byte[0]);
        int count = Math.min(parts, samples.size());
        for (int part = 1; part < count; part++) {
            Sample to = samples.get((int) ((long) part * samples.size() / count));
            if (to.compareTo(from) > 0 && to.compareTo(samples.get(0)) > 0) {
                result.add(between(from, to));
                from = to;
            }
        }
        result.add(between(from, new Sample(ranges.size(), new byte[0])));
        return result;
    }

    private List<KeyRange> between(Sample from, Sample to) {
        List<KeyRange> part = new ArrayList<>();
        for (int i = from.range(); i <= to.range() && i < ranges.size(); i++) {
            byte[] low = i == from.range() ? from.row() : new byte[0];
            part.add(ranges.get(i).intersect(KeyRange.of(low, i == to.range() ? to.row() : null)));
        }
        return part;
    }
}
