package io.varve.sstable.internal;

import java.util.ArrayList;
import java.util.List;

/**
 * A Bloom filter of rows, in lines of 64 bytes: 504 bits and a seal. The high half of a row's hash picks one line and
 * six bits in it, so a probe costs one cache miss. At 10 bits a row, about one absent row in a hundred passes.
 */
final class RowFilter {
    static final int LINE_BYTES = 64;
    private static final int LINE_BITS = (LINE_BYTES - 1) * Byte.SIZE;
    private static final int BITS_PER_ROW = 10;
    private static final int PROBES = 6;

    private final Pages pages;
    private final long start;
    private final int lines;

    RowFilter(Pages pages, Layout layout) {
        this.pages = pages;
        start = layout.filterStart();
        lines = layout.filterLines();
    }

    boolean mayContain(long rowHash, byte[] line) {
        pages.read(start + (long) Mixing.scale(rowHash, lines) * LINE_BYTES, line, LINE_BYTES);
        long probe = Mixing.mix(rowHash >>> 32);
        int all = 1;
        for (int i = 0; i < PROBES; i++, probe *= Mixing.MULTIPLIER) {
            int bit = Mixing.scale(probe, LINE_BITS);
            all &= line[bit >>> 3] >> (bit & 7);
        }
        return all != 0;
    }

    /** Keeps 4 bytes a row until their number, and so the filter's size, is known. */
    static final class Builder {
        private static final int CHUNK_ROWS = 4096;

        private final List<int[]> chunks = new ArrayList<>();
        private int rows;

        void add(long rowHash) {
            if (rows % CHUNK_ROWS == 0) {
                chunks.add(new int[CHUNK_ROWS]);
            }
            chunks.get(rows / CHUNK_ROWS)[rows % CHUNK_ROWS] = (int) (rowHash >>> 32);
            rows++;
        }

        int lines() {
            return (int) ((long) rows * BITS_PER_ROW / LINE_BITS) + 1;
        }

        long fileBytes() {
            return (long) lines() * LINE_BYTES;
        }

        long heapBytes() {
            return (long) rows * Integer.BYTES + fileBytes();
        }

        void writeTo(PageWriter output) {
            int lines = lines();
            byte[] filter = new byte[lines * LINE_BYTES];
            for (int row = 0; row < rows; row++) {
                long half = Integer.toUnsignedLong(chunks.get(row / CHUNK_ROWS)[row % CHUNK_ROWS]);
                int line = Mixing.scale(half << 32, lines) * LINE_BYTES;
                long probe = Mixing.mix(half);
                for (int i = 0; i < PROBES; i++, probe *= Mixing.MULTIPLIER) {
                    int bit = Mixing.scale(probe, LINE_BITS);
                    filter[line + (bit >>> 3)] |= (byte) (1 << (bit & 7));
                }
            }
            for (int seal = LINE_BYTES - 1; seal < filter.length; seal += LINE_BYTES) {
                filter[seal] = Pages.SEAL;
            }
            output.write(filter);
        }
    }
}
