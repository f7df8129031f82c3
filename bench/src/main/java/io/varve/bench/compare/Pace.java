package io.varve.bench.compare;

import io.varve.bench.system.Threads;
import io.varve.bench.workload.Operation;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.Histogram;

/** The timed loops. Each runs a list of operations side by side, a thread for each. */
final class Pace {
    private static final int QUIET_ROUNDS = 3;
    private static final int MIN_WARM_UP_ROUNDS = 15;
    private static final int MAX_WARM_UP_ROUNDS = 45;
    private static final int ROUNDS_PER_MEASUREMENT = 6;
    private static final double QUIET_COMPILER_SHARE = 0.02;
    private static final int OPERATIONS_PER_CLOCK_READING = 64;

    record Timing(double perSecond, double p999Micros) {}

    private Pace() {}

    /** Times each step, until all are done or the time is up. */
    static Timing timeEach(List<Operation> operations, long steps, long nanos) {
        var next = new AtomicLong();
        long start = System.nanoTime();
        List<Histogram> latencies = Threads.join(
                Threads.start(operations.size(), thread -> record(operations.get(thread), next, steps, nanos)));
        long elapsed = System.nanoTime() - start;
        var all = new Histogram(3);
        latencies.forEach(all::add);
        return new Timing(perSecond(all.getTotalCount(), elapsed), (double) all.getValueAtPercentile(99.9) / 1e3);
    }

    /**
     * Goes on until the JIT compiler is quiet, and long enough for a native engine, which gives it no work, to fill its
     * cache. A round can run over, since a scan is never cut short.
     */
    static void warmUp(List<Operation> operations, long measureNanos) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        long roundNanos = measureNanos / ROUNDS_PER_MEASUREMENT;
        long start = System.nanoTime();
        long quietSince = start;
        for (long now = start; now - start < MAX_WARM_UP_ROUNDS * roundNanos; ) {
            long roundStart = now;
            long compiledBefore = compiler.getTotalCompilationTime();
            repeat(operations, roundNanos);
            now = System.nanoTime();
            double share =
                    (double) (compiler.getTotalCompilationTime() - compiledBefore) * 1e6 / (double) (now - roundStart);
            // A compilation is counted only when it ends, so one short round can look quiet in the middle of it.
            quietSince = share < QUIET_COMPILER_SHARE ? quietSince : now;
            if (now - quietSince >= QUIET_ROUNDS * roundNanos && now - start >= MIN_WARM_UP_ROUNDS * roundNanos) {
                return;
            }
        }
    }

    /**
     * Returns the operations a second of all threads together. It seldom reads the clock, which fast reads would feel.
     */
    static double repeat(List<Operation> operations, long nanos) {
        long start = System.nanoTime();
        List<Long> counts =
                Threads.join(Threads.start(operations.size(), thread -> until(operations.get(thread), start + nanos)));
        return perSecond(counts.stream().mapToLong(Long::longValue).sum(), System.nanoTime() - start);
    }

    static double millisSince(long startNanos) {
        return (double) (System.nanoTime() - startNanos) / 1e6;
    }

    private static Histogram record(Operation operation, AtomicLong next, long steps, long nanos) {
        var latencies = new Histogram(3);
        long start = System.nanoTime();
        long before = start;
        for (long step = next.getAndIncrement();
                step < steps && before - start < nanos;
                step = next.getAndIncrement()) {
            operation.run(step);
            long after = System.nanoTime();
            latencies.recordValue(after - before);
            before = after;
        }
        return latencies;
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
