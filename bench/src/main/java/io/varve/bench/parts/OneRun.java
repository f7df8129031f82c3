package io.varve.bench.parts;

import io.varve.bench.data.Keys;
import io.varve.sstable.internal.ReadScratch;
import io.varve.sstable.internal.Run;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** A benchmark on one flushed run of all the cells. */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the setup.
public abstract class OneRun extends Part {
    @Param({"RANDOM", "DECIMAL"})
    public Keys keys;

    final ReadScratch scratch = new ReadScratch();
    Cells cells;
    Run run;
    private Runs runs;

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
}
