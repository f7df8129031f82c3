package io.varve.bench.compare;

import io.varve.bench.data.Keys;
import io.varve.bench.store.Engine;
import io.varve.bench.store.Store;
import io.varve.bench.system.Threads;
import io.varve.bench.system.Usage;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Times one load and the workloads on its table, for one engine. Its main method is what a fresh JVM runs. */
final class Trial {
    private static final int MIN_WARM_UP_ROUNDS = 3;
    private static final int MAX_WARM_UP_ROUNDS = 20;
    private static final int ROUNDS_PER_MEASUREMENT = 6;
    private static final double QUIET_COMPILER_SHARE = 0.02;
    private static final int OPERATIONS_PER_CLOCK_READING = 64;

    private final Store store;
    private final Path folder;
    private final Table table;
    private final long measureNanos;

    Trial(Store store, Path folder, Table table, double seconds) {
        this.store = store;
        this.folder = folder;
        this.table = table;
        measureNanos = (long) (seconds * 1e9);
    }

    /** Takes a folder, an engine, the kind of keys, the cells, the seconds, a load, and what follows the load. */
    public static void main(String[] args) {
        Path folder = Path.of(args[0]);
        List<Workload> workloads =
                Arrays.stream(args).skip(5).map(Workload::valueOf).toList();
        Workload load = workloads.get(0);
        Table table = load.table(Keys.valueOf(args[2]), Long.parseLong(args[3]));
        try (Store store = Engine.valueOf(args[1]).open(folder, load.isSynced())) {
            var trial = new Trial(store, folder, table, Double.parseDouble(args[4]));
            workloads.forEach(workload -> System.out.println(trial.run(workload).toLine()));
        }
    }

    Result run(Workload workload) {
        List<Store.Client> clients =
                Stream.generate(store::client).limit(workload.threads()).toList();
        try {
            List<Operation> operations = IntStream.range(0, clients.size())
                    .mapToObj(thread -> workload.start(table, clients.get(thread), thread))
                    .toList();
            if (!workload.isLoad()) {
                warmUp(operations);
                return Result.ofReads(workload, repeat(operations, measureNanos));
            }
            Result result = load(workload, operations);
            if (workload.isSynced()) { // No later workload reads its table.
                Workload.SCAN.start(table, clients.get(0), 0).run(0);
            }
            return result;
        } finally {
            clients.forEach(Store.Client::close);
        }
    }

    private Result load(Workload workload, List<Operation> operations) {
        double writtenBefore = Usage.writtenMegabytes();
        double cpuBefore = Usage.cpuSeconds();
        var steps = new AtomicLong();
        long start = System.nanoTime();
        List<Histogram> latencies =
                Threads.join(Threads.start(operations.size(), thread -> write(operations.get(thread), steps)));
        long loaded = System.nanoTime();
        store.settle();
        long settled = System.nanoTime();
        var all = new Histogram(3);
        latencies.forEach(all::add);
        return new Result(
                workload,
                perSecond(table.writes(), loaded - start),
                (double) (settled - loaded) / 1e9,
                Usage.cpuSeconds() - cpuBefore,
                Usage.diskMegabytes(folder),
                Usage.writtenMegabytes() - writtenBefore,
                (double) all.getValueAtPercentile(99.9) / 1e3);
    }

    private Histogram write(Operation operation, AtomicLong steps) {
        var nanos = new Histogram(3);
        long writes = table.writes();
        long before = System.nanoTime();
        for (long step = steps.getAndIncrement(); step < writes; step = steps.getAndIncrement()) {
            operation.run(step);
            long after = System.nanoTime();
            nanos.recordValue(after - before);
            before = after;
        }
        return nanos;
    }

    /** Goes on until the JIT compiler is quiet. A round can run over, since a scan is never cut short. */
    private void warmUp(List<Operation> operations) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        long roundNanos = measureNanos / ROUNDS_PER_MEASUREMENT;
        long start = System.nanoTime();
        int quietRounds = 0;
        for (long now = start; now - start < MAX_WARM_UP_ROUNDS * roundNanos; ) {
            long roundStart = now;
            long compiledBefore = compiler.getTotalCompilationTime();
            repeat(operations, roundNanos);
            now = System.nanoTime();
            double share =
                    (double) (compiler.getTotalCompilationTime() - compiledBefore) * 1e6 / (double) (now - roundStart);
            // A compilation is counted only when it ends, so one short round can look quiet in the middle of it.
            quietRounds = share < QUIET_COMPILER_SHARE ? quietRounds + 1 : 0;
            if (now - start >= MIN_WARM_UP_ROUNDS * roundNanos && quietRounds >= 2) {
                return;
            }
        }
    }

    /** Returns the operations a second of all threads together. */
    private static double repeat(List<Operation> operations, long nanos) {
        long start = System.nanoTime();
        List<Long> counts =
                Threads.join(Threads.start(operations.size(), thread -> until(operations.get(thread), start + nanos)));
        return perSecond(counts.stream().mapToLong(Long::longValue).sum(), System.nanoTime() - start);
    }

    private static long until(Operation operation, long deadlineNanos) {
        long done = 0;
        do {
            for (long goal = done + OPERATIONS_PER_CLOCK_READING; done < goal; ) {
                done += operation.run(done);
            }
        } while (System.nanoTime() - deadlineNanos < 0);
        return done;
    }

    private static double perSecond(long operations, long nanos) {
        return (double) operations * 1e9 / (double) nanos;
    }
}
