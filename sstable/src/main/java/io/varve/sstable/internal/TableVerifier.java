package io.varve.sstable.internal;

import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.entry.Entry;
import io.varve.core.internal.entry.Keys;

/** Reads the whole of a table, and checks its parts against each other. */
final class TableVerifier {
    private TableVerifier() {}

    static void verify(MappedFile file, TableReader reader) {
        verifyAllButBlocks(file, reader);
        var scratch = new ReadScratch();
        var stats = new StatsCollector();
        long position = 0;
        for (int number = 0; number < reader.blockCount(); number++) {
            if (reader.index().start(number, scratch.index()) != position) {
                throw file.damage(position, "the index skips or repeats a block");
            }
            verifyBlock(reader, number, scratch, stats);
            position = reader.index().end(number, scratch.index());
        }
        if (position != reader.metadata().layout().blocksEnd()
                || !scratch.block().after().isNone()) {
            throw file.damage(position, "the last block is not the end of the data");
        }
        byte[] expected = stats.finish();
        if (Bytes.hash(expected, 0, expected.length) != reader.metadata().statsHash()) {
            throw file.damage(reader.metadata().layout().metadataStart(), "the statistics do not match the entries");
        }
    }

    /** Checks the checksums of all that follows the blocks, as it is now. */
    static void verifyAllButBlocks(MappedFile file, TableReader reader) {
        Layout layout = Metadata.read(file).layout();
        new FrameReader().read(file, layout.blocksEnd(), Frame.HEADER_BYTES);
        reader.pages().verifyAll();
    }

    private static void verifyBlock(TableReader reader, int number, ReadScratch scratch, StatsCollector stats) {
        Block block = scratch.block();
        Entry entry = block.entry();
        reader.load(number, false, scratch);
        if (number > 0) {
            block.followPrevious();
        }
        for (boolean first = true; block.next(); first = false) {
            if (first) {
                verifyIndexed(reader, number, scratch);
            }
            if (stats.add(entry, stats.sharedLength(entry))) {
                if (!block.before().isNone()) {
                    throw block.damage("a deletion leaves its row");
                }
                if (!reader.filter().mayContain(Keys.rowHash(entry.key(), entry.rowLength()), scratch.filterLine())) {
                    throw block.damage("the filter lacks a row");
                }
            }
        }
        verifyIndexed(reader, number, scratch);
    }

    private static void verifyIndexed(TableReader reader, int number, ReadScratch scratch) {
        Entry entry = scratch.block().entry();
        if (reader.find(entry.key(), entry.keyLength(), scratch) != number) {
            throw scratch.block().damage("the index does not lead to this block");
        }
    }
}
