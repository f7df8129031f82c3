package io.varve.bench.workload;

import io.varve.bench.data.Keys;
import io.varve.bench.data.Shuffle;
import io.varve.bench.data.Values;
import io.varve.bench.data.Zipfian;
import io.varve.bench.store.Store;
import java.util.SplittableRandom;

/**
 * Gets and overwrites, half each, of rows whose popularity is zipfian and unrelated to their keys and ages. A version
 * names the thread that wrote it, so each thread can tell if one of its own writes to a popular row was lost.
 */
final class Mixed implements Operation {
    /** Few enough to stay in the processor's cache. */
    private static final int TRACKED_RANKS = 4096;

    private final Table table;
    private final Store.Client client;
    private final int thread;
    private final int threads;
    private final Zipfian popularity;
    private final Shuffle rowOfRank;
    private final SplittableRandom random;
    private final Values values = new Values();
    private final byte[] key = new byte[Keys.BYTES];
    private final byte[] value = new byte[Values.BYTES];
    private final long[] lastWritten = new long[TRACKED_RANKS];
    private long writes;

    Mixed(Table table, Store.Client client, int thread, int threads) {
        this.table = table;
        this.client = client;
        this.thread = thread;
        this.threads = threads;
        popularity = new Zipfian(table.rows());
        rowOfRank = new Shuffle(table.rows(), 3);
        random = new SplittableRandom(thread);
    }

    @Override
    public long run(long step) {
        long rank = popularity.rank(random.nextDouble());
        table.key(rowOfRank.at(rank), key);
        if (random.nextBoolean()) {
            overwrite(rank);
        } else {
            get(rank);
        }
        return 1;
    }

    private void overwrite(long rank) {
        long version = ++writes * threads + thread;
        client.put(key, 0, Values.write(key, 0, version, value));
        if (rank < TRACKED_RANKS) {
            lastWritten[(int) rank] = version;
        }
    }

    private void get(long rank) {
        long version = values.versionOf(key, 0, client.get(key, 0));
        boolean byAnotherThread = version != Values.LOADED && version % threads != thread;
        if (rank < TRACKED_RANKS && !byAnotherThread && version != lastWritten[(int) rank]) {
            throw Values.wrong(key, 0, "has a stale value");
        }
    }
}
