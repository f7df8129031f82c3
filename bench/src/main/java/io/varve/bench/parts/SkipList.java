package io.varve.bench.parts;

import io.varve.bench.data.Keys;
import io.varve.memtable.internal.Memtable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** The memtable, at about the size at which it is flushed. */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the setup.
public class SkipList extends Part {
    @Param({"RANDOM", "DECIMAL"})
    public Keys keys;

    private Cells cells;
    private Memtable full;

    @Setup
    public void fill() {
        cells = new Cells(keys);
        full = cells.memtable(0, 1);
    }

    @TearDown
    public void free() {
        full.release();
    }

    /** The mean from empty to full, with making the cell and allocating the memory. */
    @Benchmark
    @OperationsPerInvocation(Cells.COUNT)
    public void insert() {
        cells.memtable(0, 1).release();
    }

    @Benchmark
    public void get() {
        full.lookUp(cells.present(), Long.MAX_VALUE);
        cells.expect(true);
    }

    @Benchmark
    public void getAbsent() {
        full.lookUp(cells.absent(), Long.MAX_VALUE);
        cells.expect(false);
    }

    @Benchmark
    @OperationsPerInvocation(Cells.COUNT)
    public long next() {
        return Cells.drain(full.cursor(Long.MAX_VALUE), false);
    }
}
