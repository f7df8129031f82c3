package io.varve.bench.server;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.protocol.internal.util.Bytes;
import io.varve.bench.data.Bits;
import io.varve.bench.data.Values;
import io.varve.bench.data.WrongAnswerException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** Prepared requests on one table, so many in flight at a time. Every byte that is read is checked. */
final class Traffic {
    enum Kind {
        /** Overwrites a random row. */
        WRITE,
        /** Reads a random row. */
        READ,
        /** Reads the rows of a random partition. */
        SLICE
    }

    static final int ROWS_IN_PARTITION = 20;

    private final CqlSession session;
    private final long rows;
    private final int inFlight;
    private final PreparedStatement insert;
    private final PreparedStatement selectRow;
    private final PreparedStatement selectPartition;
    /** Goes on from one run to the next, so that none repeats the keys of another. */
    private final AtomicLong draws = new AtomicLong();

    Traffic(CqlSession session, long partitions, int inFlight) {
        this.session = session;
        this.inFlight = inFlight;
        rows = partitions * ROWS_IN_PARTITION;
        session.execute(
                "CREATE KEYSPACE bench WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
        session.execute("CREATE TABLE bench.cells (k blob, c bigint, v blob, PRIMARY KEY (k, c))");
        insert = session.prepare("INSERT INTO bench.cells (k, c, v) VALUES (?, ?, ?)");
        selectRow = session.prepare("SELECT c, v FROM bench.cells WHERE k = ? AND c = ?");
        selectPartition = session.prepare("SELECT c, v FROM bench.cells WHERE k = ?");
    }

    void load() {
        run(inFlight, number -> number < rows, this::write);
    }

    /** Returns how many requests were answered. */
    long run(Kind kind, double seconds) {
        long end = System.nanoTime() + (long) (seconds * 1e9);
        return run(inFlight, number -> System.nanoTime() - end < 0, number -> {
            long row = Math.floorMod(Bits.mix(draws.incrementAndGet()), rows);
            return kind == Kind.WRITE ? write(row) : read(row, kind == Kind.SLICE);
        });
    }

    /** Makes numbered requests, so many at a time, and returns how many. */
    static long run(int inFlight, LongPredicate goesOn, LongFunction<CompletionStage<?>> request) {
        var numbers = new AtomicLong();
        CompletableFuture<?>[] chains = Stream.generate(() -> {
                    var done = new CompletableFuture<Boolean>();
                    chain(numbers, goesOn, request, done);
                    return done;
                })
                .limit(inFlight)
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture.allOf(chains).join();
        return numbers.get() - inFlight; // Each chain drew one number that it did not use.
    }

    /** Each answer sends the next request, on the driver's own thread. */
    private static void chain(
            AtomicLong numbers,
            LongPredicate goesOn,
            LongFunction<CompletionStage<?>> request,
            CompletableFuture<Boolean> done) {
        long number = numbers.getAndIncrement();
        if (!goesOn.test(number)) {
            done.complete(true);
            return;
        }
        var unused = request.apply(number)
                .thenRun(() -> chain(numbers, goesOn, request, done))
                .exceptionally(failure -> {
                    done.completeExceptionally(failure);
                    return null;
                });
    }

    private CompletionStage<?> write(long row) {
        byte[] key = keyOf(row);
        long column = row % ROWS_IN_PARTITION;
        byte[] value = Values.write(key, column, Values.LOADED, new byte[Values.BYTES]);
        return session.executeAsync(insert.bind(ByteBuffer.wrap(key), column, ByteBuffer.wrap(value)));
    }

    private CompletionStage<?> read(long row, boolean wholePartition) {
        byte[] key = keyOf(row);
        long first = wholePartition ? 0 : row % ROWS_IN_PARTITION;
        return session.executeAsync(
                        wholePartition
                                ? selectPartition.bind(ByteBuffer.wrap(key))
                                : selectRow.bind(ByteBuffer.wrap(key), first))
                .thenAccept(answer -> check(answer, key, first, wholePartition ? ROWS_IN_PARTITION : 1));
    }

    private static void check(AsyncResultSet answer, byte[] key, long first, int count) {
        WrongAnswerException.checkCount(answer.remaining(), count, "a query");
        var values = new Values();
        long column = first;
        for (Row row : answer.currentPage()) {
            ByteBuffer value = row.getBytesUnsafe(1);
            values.checkLoaded(key, column++, value == null ? null : Bytes.getArray(value));
        }
    }

    private static byte[] keyOf(long row) {
        return Bits.noise(row / ROWS_IN_PARTITION, new byte[16], 16);
    }
}
