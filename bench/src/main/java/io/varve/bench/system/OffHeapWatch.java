package io.varve.bench.system;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.DoubleAccumulator;

/**
 * How far anonymous resident memory rises above where it started. In a JVM with a fixed, pre-touched heap, that is all
 * outside the heap. It samples, since the peak that Linux keeps includes mapped files.
 */
public final class OffHeapWatch implements AutoCloseable {
    private static final long SAMPLE_MILLIS = 100;

    private final double baseline = Usage.anonymousMegabytes();
    private final DoubleAccumulator peak = new DoubleAccumulator(Math::max, baseline);
    private final ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();

    public OffHeapWatch() {
        var unused = sampler.scheduleWithFixedDelay(this::sample, SAMPLE_MILLIS, SAMPLE_MILLIS, TimeUnit.MILLISECONDS);
    }

    public double peakMegabytes() {
        sample();
        return peak.get() - baseline;
    }

    @Override
    public void close() {
        sampler.shutdown();
    }

    private void sample() {
        peak.accumulate(Usage.anonymousMegabytes());
    }
}
