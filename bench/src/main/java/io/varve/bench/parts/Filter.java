package io.varve.bench.parts;

import org.openjdk.jmh.annotations.Benchmark;

/** The row filter, as a point read meets it. */
public class Filter extends OneRun {
    /** Hashing the row, choosing the file and probing, with the blocks that false positives read. */
    @Benchmark
    public void absent() {
        run.lookUp(cells.absent(), scratch);
        cells.expect(false);
    }
}
