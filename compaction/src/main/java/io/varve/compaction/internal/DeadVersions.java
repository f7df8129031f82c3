package io.varve.compaction.internal;

import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.Keys;
import io.varve.core.internal.entry.Kind;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Dead versions of one column that could be purged, held back until it is known whether an older version survives.
 * There may be as many as the family keeps, so they share one key.
 */
final class DeadVersions {
    private record Version(Kind kind, long timestamp, long ttlMillis, long deletionTimeMillis) {}

    private final Queue<Version> versions = new ArrayDeque<>();
    private final ByteWriter key = new ByteWriter();
    private final Entry entry = new Entry();
    private int columnLength;
    private int rowLength;

    boolean isEmpty() {
        return versions.isEmpty();
    }

    void add(Entry dead) {
        if (versions.isEmpty()) {
            columnLength = Keys.columnLength(dead, true);
            rowLength = dead.rowLength();
            key.clear().put(dead.key(), 0, columnLength);
        }
        versions.add(new Version(dead.kind(), dead.timestamp(), dead.ttlMillis(), dead.deletionTimeMillis()));
    }

    /** Removes the newest. The entry is borrowed until the next call. */
    Entry take() {
        Version version = versions.remove();
        Keys.appendVersion(key.truncate(columnLength), version.timestamp());
        return entry.setKey(key.array(), key.length(), rowLength)
                .set(version.kind(), version.timestamp(), version.ttlMillis(), version.deletionTimeMillis());
    }

    /** Forgets them all, and says how many there were. */
    int clear() {
        int count = versions.size();
        versions.clear();
        return count;
    }
}
