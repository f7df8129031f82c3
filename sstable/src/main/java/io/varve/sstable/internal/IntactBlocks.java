package io.varve.sstable.internal;

import io.varve.core.internal.collect.LongList;
import io.varve.core.internal.entry.KeyRange;

/** Consecutive intact blocks of a damaged file. With no index to trust, a block's separator is its first key. */
final class IntactBlocks implements BlockSource {
    private final MappedFile file;
    /** Where each block starts, and then where the last one ends. */
    private final LongList positions = new LongList();

    private KeyRange keys;

    IntactBlocks(MappedFile file, long position, byte[] firstKey) {
        this.file = file;
        positions.add(position);
        keys = KeyRange.of(firstKey, firstKey);
    }

    void addBlock(long end, byte[] keyAboveBlock) {
        positions.add(end);
        keys = KeyRange.of(keys.from(), keyAboveBlock);
    }

    KeyRange keys() {
        return keys;
    }

    @Override
    public int blockCount() {
        return positions.size() - 1;
    }

    @Override
    public int find(byte[] key, int length, ReadScratch scratch) {
        return lastBlockWhere(block -> peek(block).compareTo(key, length) <= 0);
    }

    @Override
    public int compareToSeparator(byte[] key, int block, ReadScratch scratch) {
        return -Integer.signum(peek(block).compareTo(key, key.length));
    }

    @Override
    public void load(int block, boolean atRandom, ReadScratch scratch) {
        long position = positions.get(block);
        scratch.frame.read(file, position, positions.get(block + 1) - position);
        scratch.wrapBlock(file, position);
    }
}
