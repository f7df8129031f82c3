package io.varve.bench.parts;

import io.varve.bench.data.Keys;
import io.varve.core.internal.entry.EntryCursor;
import io.varve.core.internal.entry.MergeCursor;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** The same cells, spread evenly over several runs. What it costs above one run is the merging. */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the setup.
public class Merge extends Part {
    @Param({"RANDOM", "DECIMAL"})
    public Keys keys;

    @Param({"1", "4", "16"})
    public int sources;

    private Runs runs;
    private EntryCursor merged;

    @Setup
    public void write() {
        runs = new Runs();
        var cells = new Cells(keys);
        List<EntryCursor> cursors = new ArrayList<>();
        for (int i = 0; i < sources; i++) {
            cursors.add(runs.flush(cells.memtable(i, sources)).cursor());
        }
        merged = new MergeCursor(cursors);
    }

    @TearDown
    public void delete() {
        runs.close();
    }

    @Benchmark
    @OperationsPerInvocation(Cells.COUNT)
    public long next() {
        return Cells.drain(merged, false);
    }
}
