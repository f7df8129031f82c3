package io.varve.bench.workload;

import io.varve.bench.data.Keys;

/** The shape of what a load writes, and how many cells it writes at a time. */
public record Table(Keys keys, long rows, int columns, int cellsPerWrite) {
    public long cells() {
        return rows * columns;
    }

    public long writes() {
        return cells() / cellsPerWrite;
    }

    byte[] key(long row, byte[] key) {
        return keys.write(2 * row, key);
    }

    /** Lies among the table's keys, so that no engine can rule it out by a file's bounds. */
    byte[] absentKey(long row, byte[] key) {
        return keys.write(2 * row + 1, key);
    }
}
