package io.varve.cql.internal.storage;

import static java.util.Objects.requireNonNull;

import io.varve.cql.internal.type.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows on which several indexes agree, in their stored order.
 *
 * <p>The postings leapfrog: each in turn moves a candidate up to its own next name, until none moves it. With A = 1, 4, 9
 * and B = 2, 3, 9, the candidate goes 1, 2, 4, 9, and only row 9 is read from the table.
 *
 * <p>A range takes no part until it has been gathered, which may cost far more than the query is worth: {@code n > 0 LIMIT
 * 1} may match every row. So the query starts without it, with the other postings or else with a scan, and each row that is
 * read in vain pays for gathering a few more entries. Whichever way is the cheaper one, the query costs a small multiple
 * of that.
 */
final class IndexedRows implements RowStream {
    /** A scan first gathers this many, so that it reads no row in vain for a narrow range. */
    private static final int FREE_ENTRIES = 1024;

    private static final int ENTRIES_PER_MISS = 16;
    /** A row that matches takes back this many. Where over a fifth match, a scan is faster than a read of each. */
    private static final int ENTRIES_PER_HIT = 64;

    private static final int MIN_ENTRIES_PER_CURSOR = 256;

    /** What the open stream reads. */
    private enum Extent {
        ROW,
        PARTITION,
        TABLE
    }

    private final Storage table;
    private final List<Postings> postings;
    private final List<RangePostings> ranges = new ArrayList<>();
    private final Predicate<StoredRow> filter;
    /** Null if it reads one partition. */
    private final @Nullable TokenRange tokens;

    private final Slices slices;
    private final Moment at;
    /** The names from the first up to but not including the second can match. A null is the table's end. */
    private final byte[] start;

    private final byte @Nullable [] end;

    private RowStream rows = RowStream.of(List.of());
    private Extent extent = Extent.ROW;
    /** All up to this row has been read. Without a prefix, all of this partition has. */
    private byte @Nullable [] doneKey;

    private byte @Nullable [] donePrefix;
    private int credit;

    /** @param key the partition after which a scan of tokens starts, or else the only one to read */
    IndexedRows(IndexedSource source, @Nullable TokenRange tokens, byte @Nullable [] key, Slices slices, Moment at) {
        table = source.table();
        postings = source.postings();
        filter = source.filter();
        this.tokens = tokens;
        this.slices = slices;
        this.at = at;
        for (Postings each : postings) {
            if (each instanceof RangePostings range) {
                ranges.add(range);
            }
        }
        if (tokens == null) {
            List<Range> spans = slices.ranges();
            start = RowNames.of(
                    table,
                    requireNonNull(key),
                    spans.isEmpty() ? Bytes.EMPTY : spans.get(0).from());
            end = spans.isEmpty()
                    ? start
                    : RowNames.of(table, key, spans.get(spans.size() - 1).to());
        } else {
            doneKey = key;
            start = RowNames.ofToken(tokens.first());
            end = tokens.last() == Long.MAX_VALUE ? null : RowNames.ofToken(tokens.last() + 1);
            credit = ranges.size() == postings.size() ? FREE_ENTRIES : 0;
        }
    }

    @Override
    public @Nullable StoredRow next() {
        while (true) {
            if (credit >= MIN_ENTRIES_PER_CURSOR && gather() && extent != Extent.ROW) {
                read(Extent.ROW, RowStream.of(List.of())); // The postings can now do better.
            }
            StoredRow row = rows.next();
            if (row == null && !openNext()) {
                return null;
            } else if (row != null && take(row)) {
                return row;
            }
        }
    }

    @Override
    public void skipPartition() {
        rows.skipPartition();
        donePrefix = null;
    }

    @Override
    public void close() {
        rows.close();
        postings.forEach(Postings::pause);
    }

    /** Takes note of a row, and says whether it lies in the slices. */
    private boolean take(StoredRow row) {
        if (extent != Extent.ROW) {
            doneKey = row.partition().key();
            donePrefix = row.prefix();
        }
        boolean wanted = extent != Extent.TABLE || row.isStatic() || slices.contains(row);
        if (!ranges.isEmpty()) {
            credit = wanted && filter.test(row)
                    ? Math.max(credit - ENTRIES_PER_HIT, -FREE_ENTRIES)
                    : credit + ENTRIES_PER_MISS;
        }
        return wanted;
    }

    private boolean gather() {
        byte[] position = position();
        boolean ended = false;
        for (RangePostings range : ranges) {
            ended |= range.gather(credit, unitOf(range, position), at);
        }
        credit = 0;
        return ended;
    }

    /** False at the end. */
    private boolean openNext() {
        if (extent == Extent.TABLE) {
            return false;
        } else if (extent == Extent.PARTITION) {
            donePrefix = null;
        }
        byte[] candidate = position();
        Extent listed = Extent.TABLE;
        for (boolean moved = true; moved; ) {
            if (end != null && Arrays.compareUnsigned(candidate, end) >= 0) {
                return false;
            }
            moved = false;
            listed = Extent.TABLE;
            for (Postings each : postings) {
                if (!each.covers(unitOf(each, candidate))) {
                    continue;
                }
                byte[] next = each.atOrAfter(unitOf(each, candidate), at);
                if (next == null) {
                    return false;
                } else if (Arrays.compareUnsigned(next, candidate) > 0) {
                    candidate = next;
                    moved = true;
                }
                listed = each.index().listsRows() || listed == Extent.ROW ? Extent.ROW : Extent.PARTITION;
            }
        }
        open(listed, candidate);
        return true;
    }

    private void open(Extent listed, byte[] name) {
        if (listed == Extent.TABLE && tokens != null) {
            // The engine would pass rows outside the slices unseen, and so they would pay for nothing.
            read(
                    listed,
                    doneKey == null || donePrefix == null
                            ? table.scan(tokens, doneKey, Slices.ALL, at)
                            : table.scanAfter(tokens, doneKey, donePrefix, Slices.ALL, at));
            return;
        }
        byte[] key = RowNames.keyOf(name);
        Slices rest;
        if (listed == Extent.ROW) {
            donePrefix = Arrays.copyOfRange(name, RowNames.partitionOf(name).length, name.length);
            rest = slices.within(Range.under(donePrefix));
        } else {
            donePrefix = Arrays.equals(key, doneKey) && donePrefix != null ? donePrefix : CellFormat.STATICS;
            rest = Arrays.equals(donePrefix, CellFormat.STATICS) ? slices : slices.after(donePrefix);
        }
        doneKey = key;
        read(
                listed == Extent.ROW ? listed : Extent.PARTITION,
                rest.ranges().isEmpty() ? RowStream.of(List.of()) : table.partition(key, rest, at));
    }

    private void read(Extent newExtent, RowStream stream) {
        rows.close();
        rows = stream;
        extent = newExtent;
    }

    /** The least name that has not been read. */
    private byte[] position() {
        return doneKey == null
                ? start
                : Bytes.successor(RowNames.of(table, doneKey, donePrefix == null ? Bytes.EMPTY : donePrefix));
    }

    private static byte[] unitOf(Postings postings, byte[] name) {
        return postings.index().listsRows() ? name : RowNames.partitionOf(name);
    }
}
