package io.varve.bench.scale;

import io.varve.Column;
import io.varve.ColumnFamily;
import io.varve.Slice;
import io.varve.bench.data.WrongAnswerException;
import java.time.Duration;
import java.util.SplittableRandom;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Overwrites, TTLs, deletions and gets in a bounded key space, with a model that checks each get. One thread. */
final class Churn {
    static final int VALUE_BYTES = 100;
    static final int COLUMNS = 10;

    private static final int DELETED = -1;
    private static final int NEVER = Integer.MAX_VALUE;

    final Histogram readNanos = new Histogram(3);
    final Histogram writeNanos = new Histogram(3);

    private final ColumnFamily<Long, Long, byte[]> family;
    private final Duration ttl;
    private final SplittableRandom random = new SplittableRandom(1);
    private final Noise noise = new Noise(VALUE_BYTES);
    private final long startMillis = System.currentTimeMillis();
    private final int[] versions;
    /** A put happens between two readings of the clock, so a cell is live before the one and dead from the other. */
    private final int[] liveBeforeMillis;

    private final int[] deadFromMillis;

    Churn(ColumnFamily<Long, Long, byte[]> family, int rows, Duration ttl) {
        this.family = family;
        this.ttl = ttl;
        versions = new int[rows * COLUMNS];
        liveBeforeMillis = new int[versions.length];
        deadFromMillis = new int[versions.length];
    }

    void fill() {
        for (int cell = 0; cell < versions.length; cell++) {
            put(cell, Duration.ZERO);
        }
    }

    void step() {
        int cell = random.nextInt(versions.length);
        int permille = random.nextInt(1000);
        if (permille < 400) {
            get(cell);
        } else if (permille < 850) {
            put(cell, Duration.ZERO);
        } else if (permille < 950) {
            put(cell, ttl);
        } else if (permille < 990) {
            delete(cell, 1, () -> family.delete(row(cell), column(cell)));
        } else if (permille < 997) {
            int count = Math.min(3, COLUMNS - cell % COLUMNS);
            Slice<Long> slice = Slice.from(column(cell)).andBefore(column(cell) + count);
            delete(cell, count, () -> family.deleteSlice(row(cell), slice));
        } else {
            delete(cell - cell % COLUMNS, COLUMNS, () -> family.deleteRow(row(cell)));
        }
    }

    /** Reads every row, and returns how many cells are live. */
    long verifyAll() {
        long live = 0;
        for (int first = 0; first < versions.length; first += COLUMNS) {
            int before = nowMillis();
            byte[][] found = new byte[COLUMNS][];
            for (Column<Long, byte[]> column : family.row(row(first)).list()) {
                found[column.name().intValue()] = column.value();
                live++;
            }
            for (int i = 0; i < COLUMNS; i++) {
                check(first + i, found[i], before);
            }
        }
        return live;
    }

    private void get(int cell) {
        int before = nowMillis();
        long start = System.nanoTime();
        byte[] found = family.get(row(cell), column(cell)).orElse(null);
        readNanos.recordValue(System.nanoTime() - start);
        check(cell, found, before);
    }

    private void put(int cell, Duration life) {
        versions[cell]++;
        byte[] value = noise.of(valueNumber(cell));
        liveBeforeMillis[cell] = expiryMillis(life);
        write(() -> family.put(row(cell), column(cell), value, life));
        deadFromMillis[cell] = expiryMillis(life);
    }

    private void delete(int first, int count, Runnable deletion) {
        write(deletion);
        for (int cell = first; cell < first + count; cell++) {
            liveBeforeMillis[cell] = DELETED;
            deadFromMillis[cell] = DELETED;
        }
    }

    private void write(Runnable write) {
        long start = System.nanoTime();
        write.run();
        writeNanos.recordValue(System.nanoTime() - start);
    }

    private void check(int cell, byte @Nullable [] found, int readFromMillis) {
        if (found == null ? nowMillis() < liveBeforeMillis[cell] : readFromMillis >= deadFromMillis[cell]) {
            throw new WrongAnswerException("column " + column(cell) + " of row " + row(cell)
                    + (found == null ? " is missing" : " was read after its deletion or expiry"));
        }
        if (found != null) {
            noise.check(valueNumber(cell), found);
        }
    }

    private long valueNumber(int cell) {
        return (long) versions[cell] << 32 | cell;
    }

    private int expiryMillis(Duration life) {
        return life.isZero() ? NEVER : Math.toIntExact(nowMillis() + life.toMillis());
    }

    private int nowMillis() {
        return Math.toIntExact(System.currentTimeMillis() - startMillis);
    }

    private static long row(int cell) {
        return cell / COLUMNS;
    }

    private static long column(int cell) {
        return cell % COLUMNS;
    }
}
