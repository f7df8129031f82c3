package io.varve.bench.micro;

import io.varve.bench.data.Keys;
import io.varve.bench.store.Engine;
import io.varve.bench.store.Store;
import io.varve.bench.system.ScratchFolder;
import io.varve.bench.workload.Operation;
import io.varve.bench.workload.Table;
import io.varve.bench.workload.Workload;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Five of the comparison's workloads under JMH. Reads are of a million cells, and writes never repeat a row. */
@State(Scope.Thread)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
        value = 1,
        jvmArgsAppend = {"-Xms256m", "-Xmx256m", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"})
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the setup.
public class SideBySide {
    private static final int CELLS = 1_000_000;
    private static final long ENDLESS_CELLS = 1L << 40;

    @Param({"VARVE", "ROCKSDB_LEVELED", "ROCKSDB_UNIVERSAL"})
    public Engine engine;

    @Param("RANDOM")
    public Keys keys;

    private ScratchFolder folder;
    private Store store;
    private Store.Client client;
    private Operation operation;
    private long step;

    @Setup
    public void open(BenchmarkParams benchmark) {
        Workload workload = workloadOf(benchmark.getBenchmark());
        boolean writes = workload == workload.load();
        Table table = workload.table(keys, writes ? ENDLESS_CELLS : CELLS);
        folder = ScratchFolder.in(ScratchFolder.systemParent());
        store = engine.open(folder.path(), false, Keys.BYTES);
        client = store.client();
        if (!writes) {
            Operation load = workload.load().start(table, client, 0);
            for (long i = 0; i < table.writes(); i++) {
                load.run(i);
            }
            store.settle();
        }
        operation = workload.start(table, client, 0);
    }

    @TearDown
    public void close() {
        client.close();
        store.close();
        folder.close();
    }

    @Benchmark
    public long put() {
        return operation.run(step++);
    }

    /** Ten cells of one row. */
    @Benchmark
    public long batch() {
        return operation.run(step++);
    }

    @Benchmark
    public long get() {
        return operation.run(step++);
    }

    /** A hundred columns of ten thousand. */
    @Benchmark
    public long slice() {
        return operation.run(step++);
    }

    @Benchmark
    @OperationsPerInvocation(CELLS)
    public long scan() {
        return operation.run(step++);
    }

    private static Workload workloadOf(String benchmark) {
        return switch (benchmark.substring(benchmark.lastIndexOf('.') + 1)) {
            case "put" -> Workload.FILLRANDOM;
            case "batch" -> Workload.FILL_WIDE;
            case "get" -> Workload.READRANDOM;
            case "slice" -> Workload.SLICE;
            case "scan" -> Workload.SCAN;
            default -> throw new IllegalArgumentException("no workload is known for " + benchmark);
        };
    }
}
