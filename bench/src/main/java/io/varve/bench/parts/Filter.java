package io.varve.bench.parts;

import io.varve.bench.data.Keys;
import io.varve.sstable.internal.ReadScratch;
import io.varve.sstable.internal.Run;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** The row filter, as a point read meets it. */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the setup.
public class Filter extends Part {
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

    /** Hashing the row, choosing the file and probing, with the blocks that false positives read. */
    @Benchmark
    public void absent() {
        run.lookUp(cells.absent(), scratch);
        cells.expect(false);
    }
}
