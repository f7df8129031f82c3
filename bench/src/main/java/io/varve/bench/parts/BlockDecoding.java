package io.varve.bench.parts;

import io.varve.bench.data.Keys;
import io.varve.sstable.internal.ReadScratch;
import io.varve.sstable.internal.Run;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Copying, checking, decompressing and decoding the blocks of a run that is in the page cache. */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the setup.
public class BlockDecoding extends Part {
    @Param({"RANDOM", "DECIMAL"})
    public Keys keys;

    private final ReadScratch scratch = new ReadScratch();
    private Runs runs;
    private Cells cells;
    private Run run;

    @Setup
    public void write() {
        runs = new Runs();
        cells = new Cells(keys);
        run = runs.flush(cells.memtable(0, 1));
    }

    @TearDown
    public void delete() {
        runs.close();
    }

    /** The filter, the index, one block, and the search within it. */
    @Benchmark
    public void get() {
        run.lookUp(cells.present(), scratch);
        cells.expect(true);
    }

    @Benchmark
    @OperationsPerInvocation(Cells.COUNT)
    public long next() {
        return Cells.drain(run.cursor(scratch.counts()), false);
    }

    @Benchmark
    @OperationsPerInvocation(Cells.COUNT)
    public long previous() {
        return Cells.drain(run.cursor(scratch.counts()), true);
    }
}
