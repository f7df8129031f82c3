package io.varve.bench.parts;

import io.varve.bench.data.Bits;
import io.varve.bench.system.ScratchFolder;
import io.varve.commitlog.internal.CommitLog;
import io.varve.commitlog.internal.LogExtent;
import io.varve.core.internal.system.LocalDisk;
import io.varve.core.internal.system.ThreadScheduler;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Unsynced appends to the commit log, with their share of making and freeing its segments. */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the setup.
public class LogAppend extends Part {
    private static final int SEGMENT_BYTES = 8 << 20;
    private static final int BYTES_PER_RELEASE = 32 << 20;

    /** About one cell, and about ten. */
    @Param({"150", "1400"})
    public int bytes;

    private ScratchFolder folder;
    private ThreadScheduler scheduler;
    private CommitLog log;
    private byte[] record;
    private long unreleasedBytes;

    @Setup
    public void open() {
        folder = ScratchFolder.in(ScratchFolder.systemParent());
        scheduler = new ThreadScheduler(1);
        log = new CommitLog(
                new LocalDisk(), folder.path(), scheduler, LogExtent.NEW, SEGMENT_BYTES, SEGMENT_BYTES, extent -> {});
        record = Bits.noise(1, new byte[bytes], bytes);
    }

    @TearDown
    public void close() {
        log.close();
        scheduler.close();
        folder.close();
    }

    @Benchmark
    public long append() {
        long sequence = log.append(record, bytes);
        unreleasedBytes += bytes;
        if (unreleasedBytes >= BYTES_PER_RELEASE) { // As a flush would.
            log.release(sequence);
            unreleasedBytes = 0;
        }
        return sequence;
    }
}
