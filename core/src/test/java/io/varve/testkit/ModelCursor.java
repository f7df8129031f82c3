package io.varve.testkit;

import io.varve.core.internal.entry.Deletion;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.KeyRange;
import io.varve.core.internal.entry.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The stream that a set of writes should give, worked out by brute force and without the engine's reconciliation. */
public final class ModelCursor implements EntryCursor {
    private static final Comparator<Write> RANK = Comparator.comparingLong(Write::timestamp)
            .thenComparing(write -> write.kind() == Kind.TOMBSTONE)
            .thenComparing(write -> write.ttl() > 0)
            .thenComparingLong(Write::deletionTime)
            .thenComparingLong(write -> -write.ttl())
            .thenComparing(write -> write.kind() == Kind.EXPIRED)
            .thenComparing(Write::value);

    private final List<Write> writes;
    private final Map<String, List<Write>> cellsByKey;
    private final List<Write> ranges;
    private final Map<String, Deletion> deletions = new HashMap<>();
    private final boolean keepCovered;
    private Iterator<Entry> stream = Collections.emptyIterator();
    private Entry entry;

    /** With {@code keepCovered}, cells under a newer range deletion stay in the stream, as they may in any source. */
    public ModelCursor(List<Write> writes, boolean keepCovered) {
        this.writes = List.copyOf(writes);
        cellsByKey = writes.stream().filter(write -> !write.isRange()).collect(Collectors.groupingBy(Write::key));
        ranges = writes.stream().filter(Write::isRange).toList();
        this.keepCovered = keepCovered;
    }

    /** A whole stream as text. */
    public static List<String> read(EntryCursor cursor, KeyRange range, boolean reversed) {
        cursor.seek(range, reversed);
        var lines = new ArrayList<String>();
        while (cursor.next()) {
            Entry entry = cursor.entry();
            lines.add(entry.toString());
            // It takes all, some or none of the cells that the cursor lets it take by itself.
            for (int left = Math.min(cursor.following(), lines.size() % 3 * lines.size()); left > 0; left--) {
                entry.advance();
                lines.add(entry.toString());
            }
        }
        return lines;
    }

    /** The winning cell or tombstone at a key. */
    public Optional<Write> winner(String key) {
        return cellsByKey.getOrDefault(key, List.of()).stream()
                .max(RANK)
                .filter(write ->
                        keepCovered || write.timestamp() > deletionAt(key).timestamp());
    }

    @Override
    public void seek(KeyRange range, boolean reversed) {
        String from = HexFormat.of().formatHex(range.from());
        String to = range.to() == null ? "g" : HexFormat.of().formatHex(range.to());
        var rowOfKey = new TreeMap<String, String>();
        for (Write write : writes) {
            rowOfKey.put(write.key(), write.row());
            for (String bound : write.isRange() ? List.of(write.end(), from, to) : List.<String>of()) {
                if (write.key().compareTo(bound) <= 0 && bound.compareTo(write.end()) <= 0) {
                    rowOfKey.put(bound, write.row());
                }
            }
        }
        var entries = new ArrayList<Entry>();
        var below = new Deletion();
        for (String key :
                from.compareTo(to) < 0 ? rowOfKey.subMap(from, true, to, true).keySet() : List.<String>of()) {
            Deletion above = key.equals(to) ? new Deletion() : deletionAt(key);
            if (!above.sameAs(below)) {
                entries.add(new Entry()
                        .setKey(
                                Write.bytes(key),
                                key.length() / 2,
                                rowOfKey.get(key).length() / 2)
                        .setBoundary(below, above));
                below = above;
            }
            winner(key).filter(write -> !key.equals(to)).ifPresent(write -> entries.add(write.entry()));
        }
        if (reversed) {
            Collections.reverse(entries);
        }
        stream = entries.iterator();
    }

    @Override
    public boolean next() {
        entry = stream.hasNext() ? stream.next() : null;
        return entry != null;
    }

    @Override
    public Entry entry() {
        return entry;
    }

    @Override
    public long maxTimestamp() {
        return writes.stream().mapToLong(Write::timestamp).max().orElse(Long.MIN_VALUE);
    }

    private Deletion deletionAt(String key) {
        return deletions.computeIfAbsent(key, this::findDeletion);
    }

    private Deletion findDeletion(String key) {
        var deletion = new Deletion();
        ranges.stream()
                .filter(write -> write.key().compareTo(key) <= 0 && key.compareTo(write.end()) < 0)
                .max(RANK)
                .ifPresent(write -> deletion.set(write.timestamp(), write.deletionTime()));
        return deletion;
    }
}
