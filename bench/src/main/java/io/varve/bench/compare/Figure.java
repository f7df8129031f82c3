package io.varve.bench.compare;

/** What is measured, each in the unit that its title gives. */
enum Figure {
    PER_SECOND("A second"),
    P999_MICROS("p99.9, us"),
    SETTLE_SECONDS("Settling, s"),
    CPU_SECONDS("CPU, s"),
    DISK_MEGABYTES("Disk, MB"),
    WRITTEN_MEGABYTES("Written, MB"),
    RUNS_LOADED("Runs at the end"),
    PENDING_MEGABYTES("Compaction due, MB"),
    RUNS_SETTLED("Runs settled"),
    OFF_HEAP_MEGABYTES("Peak off heap, MB"),
    LIVE_HEAP_MEGABYTES("Live heap, MB"),
    OPEN_MILLIS("Open and get, ms"),
    READ_MEGABYTES("Read from disk, MB"),
    LOG_MEGABYTES("Log, MB"),
    WRITE_MILLIS("Open and write, ms");

    final String title;

    Figure(String title) {
        this.title = title;
    }
}
