package io.varve.core.internal.batch;

import io.varve.core.internal.bytes.ByteWriter;

/** A reusable address of a column: its family and its encoded key. */
public final class Target {
    private final ByteWriter key = new ByteWriter();
    private int family;
    private boolean versioned;
    private int rowLength;

    /** Empties the key, for the caller to write. */
    public Target start(int newFamily, boolean newVersioned) {
        family = newFamily;
        versioned = newVersioned;
        key.clear();
        return this;
    }

    public Target copy() {
        Target copy = new Target().start(family, versioned);
        copy.key.put(key.array(), 0, key.length());
        copy.rowLength = rowLength;
        return copy;
    }

    public int family() {
        return family;
    }

    public boolean versioned() {
        return versioned;
    }

    public ByteWriter key() {
        return key;
    }

    public int rowLength() {
        return rowLength;
    }

    public void rowLength(int length) {
        rowLength = length;
    }
}
