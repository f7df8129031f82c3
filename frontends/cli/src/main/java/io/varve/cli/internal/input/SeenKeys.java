package io.varve.cli.internal.input;

import io.varve.cli.internal.text.Text;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/** Counts the lines that have the key of an earlier one. It remembers hashes, and only as many as the heap allows. */
public final class SeenKeys {
    /** The set takes up to about 40 bytes for each while it grows. */
    private static final long MAX_KEYS = Math.min(1 << 28, Runtime.getRuntime().maxMemory() / 200);

    private static final long FNV_OFFSET = 0xcbf29ce484222325L;
    private static final long FNV_PRIME = 0x100000001b3L;

    private final LongHashSet hashes = new LongHashSet();
    private long repeats;

    /** Returns whether the key, given as its parts, is new. */
    public boolean add(byte[] @Nullable [] parts) {
        long hash = FNV_OFFSET;
        for (byte[] part : parts) {
            for (int i = 0; part != null && i < part.length; i++) {
                hash = (hash ^ (part[i] & 0xff)) * FNV_PRIME;
            }
            hash = (hash ^ (part == null ? -1 : -2)) * FNV_PRIME;
        }
        boolean isNew = hashes.size() < MAX_KEYS ? hashes.add(hash) : !hashes.contains(hash);
        repeats += isNew ? 0 : 1;
        return isNew;
    }

    /** A sentence for the summary, after a space, or nothing. */
    public String account() {
        return repeats == 0
                ? ""
                : (hashes.size() < MAX_KEYS ? " " : " At least ") + Text.number(repeats)
                        + " replaced an earlier line with the same key.";
    }
}
