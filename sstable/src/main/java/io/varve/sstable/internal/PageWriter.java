package io.varve.sstable.internal;

import io.varve.core.internal.bytes.ByteWriter;

/** Writes what {@link Pages} reads. */
final class PageWriter {
    private final TableOutput output;
    private final byte[] page = new byte[Pages.PAGE_BYTES];
    private final ByteWriter checksums = new ByteWriter();
    private int filled;

    PageWriter(TableOutput output) {
        this.output = output;
    }

    void write(byte[] source, int offset, int length) {
        for (int done = 0, count; done < length; done += count) {
            if (filled == page.length) {
                endPage();
            }
            count = Math.min(length - done, page.length - filled);
            System.arraycopy(source, offset + done, page, filled, count);
            filled += count;
        }
    }

    void write(byte[] source) {
        write(source, 0, source.length);
    }

    void finish() {
        endPage();
        output.write(checksums.array(), checksums.length());
    }

    private void endPage() {
        checksums.putInt(Mixing.checksumAt(output.position(), page, filled));
        output.write(page, filled);
        filled = 0;
    }
}
