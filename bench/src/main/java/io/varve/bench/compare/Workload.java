package io.varve.bench.compare;

import io.varve.bench.data.Keys;
import io.varve.bench.store.Store;
import java.util.Locale;

/** The workloads, in the order in which they run. Each works on the table of the last load before it. */
public enum Workload {
    FILLRANDOM,
    READRANDOM,
    READMISSING,
    SCAN,
    MIXED,
    FILL_WIDE,
    READ_ROW,
    READ_AFTER_ROW_DELETES,
    FILL_SLICES,
    SLICE,
    FILLSYNC_1,
    FILLSYNC_16;

    /** One row of {@link #FILL_SLICES}. */
    static final int MIN_CELLS = 10_000;

    /** The load that writes this workload's table. */
    public Workload load() {
        return switch (this) {
            case FILLRANDOM, READRANDOM, READMISSING, SCAN, MIXED -> FILLRANDOM;
            case FILL_WIDE, READ_ROW, READ_AFTER_ROW_DELETES -> FILL_WIDE;
            case FILL_SLICES, SLICE -> FILL_SLICES;
            case FILLSYNC_1, FILLSYNC_16 -> this;
        };
    }

    /** Synced loads write only a part of the cells, to end in seconds. */
    public Table table(Keys keys, long cells) {
        return switch (load()) {
            case FILL_WIDE -> new Table(keys, cells / 10, 10, 10);
            case FILL_SLICES -> new Table(keys, cells / MIN_CELLS, MIN_CELLS, 100);
            case FILLSYNC_1 -> new Table(keys, cells / 250, 1, 1);
            case FILLSYNC_16 -> new Table(keys, cells / 50, 1, 1);
            default -> new Table(keys, cells, 1, 1);
        };
    }

    /** Does any untimed preparation, and returns what one thread then repeats. */
    public Operation start(Table table, Store.Client client, int thread) {
        var reads = new Reads(table, client, this);
        return switch (this) {
            case FILLRANDOM, FILL_WIDE, FILL_SLICES, FILLSYNC_1, FILLSYNC_16 -> new Fill(table, client);
            case READRANDOM -> step -> reads.cell();
            case READMISSING -> step -> reads.absentCell();
            case SCAN -> step -> reads.scan();
            case MIXED -> new Mixed(table, client, thread, threads());
            case READ_ROW -> step -> reads.row();
            case READ_AFTER_ROW_DELETES -> {
                reads.deleteEverySecondRow();
                yield step -> reads.row();
            }
            case SLICE -> step -> reads.slice();
        };
    }

    boolean isLoad() {
        return load() == this;
    }

    boolean isSynced() {
        return this == FILLSYNC_1 || this == FILLSYNC_16;
    }

    int threads() {
        return switch (this) {
            case MIXED -> 2;
            case FILLSYNC_16 -> 16;
            default -> 1;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
