package io.varve.sstable.internal;

import io.varve.core.internal.bytes.ByteReader;
import io.varve.core.internal.bytes.ByteWriter;
import io.varve.core.internal.bytes.MalformedException;
import java.util.Arrays;

/**
 * Where the parts of a table file lie. Numbers are little-endian throughout.
 *
 * <pre>
 * blocks       one {@link Frame} each, in {@link BlockFormat}
 * end marker   an empty frame, by which salvage knows that it has seen every block
 * padding      to a multiple of 64 bytes    \
 * filter       {@link RowFilter}             |  {@link Pages}
 * index        {@link IndexFormat}          /
 * checksums    of those pages
 * metadata     a frame of these four numbers as varints, the {@link SSTable#fingerprint}, {@link TableStats}
 *              and {@link DeletedRows}
 * footer       {@link Footer}
 * </pre>
 *
 * A file is written in one pass, in that order, and opened from its end: the footer leads to the metadata, whose four
 * numbers give the place of everything else. Nothing more is read until it is needed.
 *
 * <p>For example, take three blocks, with the rows {@code ant} to {@code bee}, {@code cat} to {@code cow}, and
 * {@code crab} to {@code dog}. The index has a separator for each, just long enough to part it from the block before:
 * the empty key, {@code c} and {@code cr}. To get a cell of {@code cow}:
 *
 * <ol>
 *   <li>The statistics say that the key lies between the file's first and last.
 *   <li>One line of the filter says that the row may be here.
 *   <li>The index gives the last separator at or below the key, {@code c}, and so the second block.
 *   <li>That block is copied out, checked and decompressed. Only the entry that holds the key is decoded.
 * </ol>
 */
record Layout(long blocksEnd, int blocks, int filterLines, int separatorBytes) {
    /** Reads a layout, which must account for every byte before the metadata. */
    static Layout read(ByteReader input, long metadataStart) {
        var layout = new Layout(input.getVarint(), input.getSize(), input.getSize(), input.getSize());
        if (layout.blocks < 1
                || layout.filterLines < 1
                || layout.blocksEnd < (long) layout.blocks * Frame.HEADER_BYTES
                || layout.blocksEnd > metadataStart
                || layout.metadataStart() != metadataStart) {
            throw new MalformedException("the parts of the file do not add up to its size");
        }
        return layout;
    }

    static int padding(long pagesStart) {
        return (int) -pagesStart & (RowFilter.LINE_BYTES - 1);
    }

    void writeTo(ByteWriter output) {
        output.putVarint(blocksEnd).putVarint(blocks).putVarint(filterLines).putVarint(separatorBytes);
    }

    long pagesStart() {
        return blocksEnd + Frame.HEADER_BYTES;
    }

    long filterStart() {
        return pagesStart() + padding(pagesStart());
    }

    long indexStart() {
        return filterStart() + (long) filterLines * RowFilter.LINE_BYTES;
    }

    long pagesEnd() {
        long nodes = Arrays.stream(IndexFormat.levelSizes(blocks)).sum();
        return indexStart() + nodes * IndexFormat.NODE_BYTES + separatorBytes;
    }

    long metadataStart() {
        return pagesEnd() + Pages.count(pagesEnd() - pagesStart()) * Integer.BYTES;
    }
}
