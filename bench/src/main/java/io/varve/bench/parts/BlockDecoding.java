package io.varve.bench.parts;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Copying, checking, decompressing and decoding the blocks of a run that is in the page cache. */
public class BlockDecoding extends OneRun {
    /** The filter, the index, one block, and the search within it. */
    @Benchmark
    public void get() {
        run.lookUp(cells.present(), scratch);
        cells.expect(true);
    }

    @Benchmark
    @OperationsPerInvocation(Cells.COUNT)
    public long next() {
        return Cells.drain(run.cursor(), false);
    }

    @Benchmark
    @OperationsPerInvocation(Cells.COUNT)
    public long previous() {
        return Cells.drain(run.cursor(), true);
    }
}
