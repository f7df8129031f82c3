package io.varve.bench.workload;

/** One thread's part of a workload. */
public interface Operation {
    /** Does and verifies a step, and returns how many operations that counts for. A load takes each step once. */
    long run(long step);
}
