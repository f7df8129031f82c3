package io.varve.cli.internal.input;

import io.varve.cli.internal.text.Text;
import java.util.Arrays;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/** Finds the lines that have the key of an earlier one. It remembers hashes, and only as many as the heap allows. */
public final class SeenKeys {
    /** A set takes up to about 40 bytes for each while it grows. */
    private static final long MAX_KEYS = Math.min(1 << 28, Runtime.getRuntime().maxMemory() / 200);

    private static final long FNV_OFFSET = 0xcbf29ce484222325L;
    private static final long FNV_PRIME = 0x100000001b3L;

    private final LongHashSet unique = new LongHashSet();
    private long[] counted = new long[1024];
    private int size;

    /** Returns whether the key, given as its parts, is new. */
    public boolean addUnique(byte[] @Nullable [] parts) {
        return unique.size() < MAX_KEYS ? unique.add(hash(parts)) : !unique.contains(hash(parts));
    }

    /** For a key that may come again. One sort at the end is far cheaper than a look into a large set for each. */
    public void count(byte[] @Nullable [] parts) {
        if (size < MAX_KEYS) {
            counted = size < counted.length ? counted : Arrays.copyOf(counted, 2 * size);
            counted[size++] = hash(parts);
        }
    }

    /** A sentence for the summary, after a space, or nothing. */
    public String account() {
        Arrays.sort(counted, 0, size);
        long repeats = 0;
        for (int i = 1; i < size; i++) {
            repeats += counted[i] == counted[i - 1] ? 1 : 0;
        }
        return repeats == 0
                ? ""
                : (size < MAX_KEYS ? " " : " At least ") + Text.number(repeats)
                        + " replaced an earlier line with the same key.";
    }

    private static long hash(byte[] @Nullable [] parts) {
        long hash = FNV_OFFSET;
        for (byte[] part : parts) {
            for (int i = 0; part != null && i < part.length; i++) {
                hash = (hash ^ (part[i] & 0xff)) * FNV_PRIME;
            }
            hash = (hash ^ (part == null ? -1 : -2)) * FNV_PRIME;
        }
        return hash;
    }
}
