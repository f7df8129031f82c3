package io.varve.sstable.internal;

/** One thread's reusable buffers for reading blocks. */
public final class ReadScratch {
    private final ReadCounts counts;
    private final byte[] filterLine = new byte[RowFilter.LINE_BYTES];
    private final BlockIndex.Buffers index = new BlockIndex.Buffers();
    private FrameReader frame = new FrameReader();
    private Block block = new Block();

    public ReadScratch() {
        this(new ReadCounts());
    }

    ReadScratch(ReadCounts counts) {
        this.counts = counts;
    }

    public ReadCounts counts() {
        return counts;
    }

    byte[] filterLine() {
        return filterLine;
    }

    BlockIndex.Buffers index() {
        return index;
    }

    FrameReader frame() {
        return frame;
    }

    Block block() {
        return block;
    }

    /** Lets go of buffers that a large value has grown, which an idle thread would otherwise keep. */
    void trim() {
        if (frame.isOversized()) {
            frame = new FrameReader();
            block = new Block();
        }
    }
}
