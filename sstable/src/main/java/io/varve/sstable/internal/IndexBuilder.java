package io.varve.sstable.internal;

import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.bytes.NotInlined;
import io.varve.core.internal.collect.LongList;

/** Collects the blocks of a file, and writes their index once the prefix that all keys share is known. */
final class IndexBuilder {
    private final ByteWriter separators = new ByteWriter();
    private final LongList separatorEnds = new LongList();
    private final LongList positions = new LongList();

    /** Adds a block, whose separator is the first {@code length} bytes of {@code key}. */
    void add(long position, byte[] key, int length) {
        positions.add(position);
        separatorEnds.add(separators.put(key, 0, length).length());
    }

    int blocks() {
        return positions.size();
    }

    /** An estimate, of the heap now and of the file later. */
    long bytes() {
        return separators.length() + 2L * Long.BYTES * blocks();
    }

    /** Returns the number of bytes that the long separators take. */
    int writeTo(PageWriter output, int commonLength, long blocksEnd) {
        long[] prefixes = new long[blocks()];
        for (int block = 0; block < prefixes.length; block++) {
            prefixes[block] = prefix(block, commonLength);
        }
        int[] levelSizes = IndexFormat.levelSizes(blocks());
        int longBytes = 0;
        for (int first = 0; first < blocks(); first += IndexFormat.LEAF_BLOCKS) {
            longBytes = writeLeaf(output, prefixes, first, commonLength, blocksEnd, longBytes);
        }
        long blocksPerChild = IndexFormat.LEAF_BLOCKS;
        for (int level = 1; level < levelSizes.length; level++, blocksPerChild *= IndexFormat.BRANCH_CHILDREN) {
            for (int child = 0; child < levelSizes[level - 1]; child += IndexFormat.BRANCH_CHILDREN) {
                int children = Math.min(IndexFormat.BRANCH_CHILDREN, levelSizes[level - 1] - child);
                output.write(branch(prefixes, child, children, blocksPerChild));
            }
        }
        if (longBytes > 0) {
            writeLongSeparators(output, prefixes, commonLength);
        }
        return longBytes;
    }

    private static byte[] branch(long[] prefixes, int firstChild, int children, long blocksPerChild) {
        byte[] node = newNode();
        for (int slot = 0; slot < children; slot++) {
            Bytes.putLong(node, slot * Long.BYTES, prefixes[(int) ((firstChild + slot) * blocksPerChild)]);
        }
        return node;
    }

    private void writeLongSeparators(PageWriter output, long[] prefixes, int commonLength) {
        byte[] seal = {Pages.SEAL};
        for (int block = 0; block < prefixes.length; block++) {
            if (IndexFormat.isPartial(prefixes[block])) {
                output.write(separators.array(), start(block, commonLength), length(block, commonLength));
                output.write(seal);
            }
        }
    }

    @NotInlined
    private int writeLeaf(
            PageWriter output, long[] prefixes, int first, int commonLength, long blocksEnd, int longBytesBefore) {
        byte[] node = newNode();
        long position = positions.get(first);
        int longBytes = longBytesBefore;
        Bytes.putLong(node, IndexFormat.POSITION_OFFSET, position);
        Bytes.putInt(node, IndexFormat.SEPARATORS_OFFSET, longBytes);
        for (int slot = 0; slot < Math.min(IndexFormat.LEAF_BLOCKS, blocks() - first); slot++) {
            int block = first + slot;
            long prefix = prefixes[block];
            long end = block + 1 < blocks() ? positions.get(block + 1) : blocksEnd;
            longBytes += IndexFormat.isPartial(prefix) ? length(block, commonLength) + 1 : 0;
            Bytes.putLong(node, slot * Long.BYTES, prefix);
            Bytes.putInt(node, IndexFormat.BLOCK_ENDS_OFFSET + slot * Integer.BYTES, (int) (end - position));
            Bytes.putInt(node, IndexFormat.SEPARATORS_OFFSET + (slot + 1) * Integer.BYTES, longBytes);
        }
        output.write(node);
        return longBytes;
    }

    private long prefix(int block, int commonLength) {
        return IndexFormat.prefix(separators.array(), start(block, commonLength), separatorEnds.getInt(block));
    }

    private int start(int block, int commonLength) {
        return block == 0 ? separatorEnds.getInt(0) : separatorEnds.getInt(block - 1) + commonLength;
    }

    private int length(int block, int commonLength) {
        return separatorEnds.getInt(block) - start(block, commonLength);
    }

    private static byte[] newNode() {
        byte[] node = new byte[IndexFormat.NODE_BYTES];
        node[node.length - 1] = Pages.SEAL;
        return node;
    }
}
