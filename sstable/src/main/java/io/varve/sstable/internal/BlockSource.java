package io.varve.sstable.internal;

/**
 * Consecutive blocks, at least one. Each has a separator: a key above every key of the block before, and at or below
 * its own first.
 */
interface BlockSource {
    int blockCount();

    /** The last block whose separator is at or below the key, or the first block. */
    int find(byte[] key, int length, ReadScratch scratch);

    /** Compares a key with a block's separator. */
    int compareToSeparator(byte[] key, int block, ReadScratch scratch);

    /** Leaves a block in {@link ReadScratch#block}, before its first entry. */
    void load(int block, boolean useCache, ReadScratch scratch);

    /** A block on its first entry, in buffers of its own. */
    default Block peek(int block) {
        var scratch = new ReadScratch();
        load(block, false, scratch);
        scratch.block.next();
        return scratch.block;
    }
}
