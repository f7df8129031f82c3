package io.varve.engine.internal.type;

import io.varve.core.internal.bytes.ByteReader;
import io.varve.core.internal.bytes.ByteWriter;

/** Another type in reverse. Inverting every bit reverses the order of keys, because none is a prefix of another. */
public record Descending(Encoding ascending) implements Encoding {
    static final String SUFFIX = " desc";

    @Override
    public void validate(byte[] serialized, int offset, int length, Utf8Check utf8) {
        ascending.validate(serialized, offset, length, utf8);
    }

    @Override
    public int toKey(byte[] serialized, int offset, int length, ByteWriter key) {
        int start = key.length();
        int size = ascending.toKey(serialized, offset, length, key);
        byte[] bytes = key.array();
        for (int i = start; i < key.length(); i++) {
            bytes[i] = (byte) ~bytes[i];
        }
        return size;
    }

    @Override
    public void fromKey(ByteReader key, int mask, ByteWriter serialized) {
        ascending.fromKey(key, ~mask, serialized);
    }

    @Override
    public Encoding descending() {
        return ascending;
    }

    @Override
    public String toString() {
        return ascending + SUFFIX;
    }
}
