package io.varve.sstable.internal;

import io.varve.core.internal.bytes.Bytes;
import java.util.Arrays;

/**
 * The block index: a static B-tree of 256-byte nodes, each fetched by one copy. The leaves come first, then each level
 * above them up to the root, then the long separators.
 *
 * <pre>
 * leaf   = 15 x prefix:8, position:8, 15 x blockEnd:4, 16 x separatorOffset:4, padding, seal
 * branch = 31 x prefix:8, padding, seal          the first prefix under each child
 * </pre>
 *
 * A block's separator is the shortest key above the previous block and not above its own first key, without the bytes
 * that all keys of the file start with. The first block's is empty. A prefix is a number that sorts as the separator
 * does: its first 7 bytes, then its length capped at 8. Only a separator of 8 bytes or more can tie with a different
 * key, and only such a one is stored in full, with a seal, between two consecutive separator offsets. Block ends count
 * from the position, which is that of the leaf's first block.
 */
final class IndexFormat {
    static final int NODE_BYTES = 256;
    static final int LEAF_BLOCKS = 15;
    static final int BRANCH_CHILDREN = 31;
    static final int POSITION_OFFSET = LEAF_BLOCKS * Long.BYTES;
    static final int BLOCK_ENDS_OFFSET = POSITION_OFFSET + Long.BYTES;
    static final int SEPARATORS_OFFSET = BLOCK_ENDS_OFFSET + LEAF_BLOCKS * Integer.BYTES;
    static final int LONG_SEPARATOR_BYTES = 8;

    private IndexFormat() {}

    /** The prefix of the bytes from {@code from} up to {@code to}. Prefixes compare as signed numbers. */
    static long prefix(byte[] key, int from, int to) {
        int length = to - from;
        if (length >= LONG_SEPARATOR_BYTES) {
            return ((Long.reverseBytes(Bytes.getLong(key, from)) & ~0xffL) | LONG_SEPARATOR_BYTES) ^ Long.MIN_VALUE;
        }
        long prefix = length;
        for (int i = 0; i < length; i++) {
            prefix |= (key[from + i] & 0xffL) << (56 - Byte.SIZE * i);
        }
        return prefix ^ Long.MIN_VALUE;
    }

    /** Whether keys with this prefix may differ. */
    static boolean isPartial(long prefix) {
        return (byte) prefix == LONG_SEPARATOR_BYTES;
    }

    /** The number of nodes in each level, from the leaves to the root. */
    static int[] levelSizes(int blocks) {
        int[] sizes = {(blocks - 1) / LEAF_BLOCKS + 1};
        for (int top = 0; sizes[top] > 1; top++) {
            sizes = Arrays.copyOf(sizes, top + 2);
            sizes[top + 1] = (sizes[top] - 1) / BRANCH_CHILDREN + 1;
        }
        return sizes;
    }
}
