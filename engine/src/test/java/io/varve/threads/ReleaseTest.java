package io.varve.threads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.varve.Batch;
import io.varve.ColumnFamily;
import io.varve.Cursor;
import io.varve.FamilyStats;
import io.varve.Metrics;
import io.varve.Snapshot;
import io.varve.Type;
import io.varve.Varve;
import io.varve.error.ClosedException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Files and memory last as long as their last reader, and no longer. */
class ReleaseTest extends Stores {
    private static final int ROWS = 100;

    private final Random random = new Random(1);

    @Test
    void aReadOutlivesTheFilesAndMemtablesThatItChose() throws IOException {
        try (Varve db = open()) {
            ColumnFamily<Integer, Integer, byte[]> family = family(db, "Data");
            fill(db, family, 0);
            family.flush();
            family.put(0, 1, new byte[1]);
            try (Cursor<Integer, Integer, byte[]> cursor = family.rows().cursor()) {
                fill(db, family, 2);
                family.compact();
                db.awaitCompactions();
                assertThat(tableFiles()).isGreaterThan(liveFiles(family));
                assertThat(db.metrics().pinnedMemtableBytes()).isPositive();
                family.drop();

                int cells = 0;
                for (; cursor.next(); cells++) {
                    assertThat(cursor.name()).isLessThan(2);
                }
                assertThat(cells).isEqualTo(ROWS + 1);
            }
            db.awaitCompactions();
            assertThat(tableFiles()).isZero();
            assertThat(db.metrics().pinnedMemtableBytes()).isZero();
        }
    }

    @Test
    void closeReportsLeakedReadersAndFreesWhatTheyHeld() {
        Varve db = open();
        ColumnFamily<Integer, Integer, byte[]> family = family(db, "Data");
        fill(db, family, 0);
        family.flush();
        Cursor<Integer, Integer, byte[]> cursor = family.rows().cursor();
        Snapshot snapshot = db.snapshot();
        assertThat(cursor.next()).isTrue();
        assertThat(storeThreads()).isNotEmpty();
        assertThat(!mappings().isEmpty() && !descriptors().isEmpty()).isEqualTo(processIsVisible());

        try {
            assertThat(logOf(db::close)).contains("Leak: a cursor on app.Data", "Leak: a snapshot of");
            assertNothingIsLeft();
            assertThatExceptionOfType(ClosedException.class).isThrownBy(cursor::value);
        } finally {
            Reference.reachabilityFence(snapshot);
        }
    }

    @Test
    void aTransactionThatTheCloseInterruptsIsNoLeak() {
        Varve db = open();
        String log = logOf(() -> assertThatExceptionOfType(ClosedException.class)
                .isThrownBy(() -> db.transact(transaction -> {
                    var family = family(db, "Data");
                    db.close();
                    return transaction.get(family, 0, 0);
                })));
        assertThat(log).doesNotContain("Leak");
    }

    @Test
    void abandonedReadersAreReportedAndReclaimedOnceCollected() throws IOException {
        try (Varve db = open()) {
            ColumnFamily<Integer, Integer, byte[]> family = family(db, "Data");
            String log = logOf(() -> {
                try (Cursor<Integer, Integer, byte[]> kept = family.rows().cursor()) {
                    abandonReaders(db, family);
                    while (db.metrics().openReaders() > 1) {
                        System.gc();
                        LockSupport.parkNanos(100_000_000);
                    }
                    assertThat(kept.next()).isFalse();
                }
                family.put(0, 0, new byte[1]);
                family.compact(); // It queues behind the reclaiming.
                db.awaitCompactions();
            });
            assertThat(log).contains("Leak: a cursor on app.Data", "Leak: a snapshot of");
            assertThat(db.metrics().pinnedMemtableBytes()).isZero();
            assertThat(tableFiles()).isEqualTo(liveFiles(family));
        }
    }

    @Test
    void manyFamiliesStayWithinOneBudgetAcrossReopening() {
        for (int round = 0; round < 2; round++) {
            try (Varve db = open()) {
                List<ColumnFamily<Integer, Integer, byte[]>> families = IntStream.range(0, 30)
                        .mapToObj(i -> family(db, "F" + i))
                        .toList();
                for (int i = 0; i < 1200; i++) {
                    ColumnFamily<Integer, Integer, byte[]> family = families.get(random.nextInt(families.size()));
                    family.put(random.nextInt(ROWS), 0, value(600));
                    family.get(random.nextInt(ROWS), 0);
                    Metrics metrics = db.metrics();
                    // The write that fills the budget may itself take one more piece of memory.
                    assertThat(metrics.memtableBytes() + metrics.cacheBytes())
                            .isLessThan(metrics.memoryBudgetBytes() + SMALL.memtableBytes());
                }
                assertThat(db.metrics().committedBytes())
                        .isGreaterThan(db.metrics().memoryBudgetBytes());
            }
            assertNothingIsLeft();
        }
    }

    @Test
    void mappingsAndDescriptorsStayBoundedAsFilesComeAndGo() {
        churn(300);
    }

    @Test
    @Tag("slow")
    void mappingsAndDescriptorsStayBoundedThroughThousandsOfFiles() {
        churn(3000);
    }

    private void churn(int fileCount) {
        assumeTrue(processIsVisible());
        try (Varve db = open()) {
            ColumnFamily<Integer, Integer, byte[]> family = family(db, "Data");
            for (long round = 0, files = 0; files < fileCount; round++, files += liveFiles(family)) {
                fill(db, family, (int) round % 8);
                family.compact();
                db.awaitCompactions();
                assertThat(family.rows().count()).isEqualTo(ROWS * Math.min(round + 1, 8));
                List<String> mappings = mappings();
                assertThat(mappings).filteredOn(line -> line.contains(".sst")).hasSize(liveFiles(family));
                assertThat(mappings).hasSizeLessThan(liveFiles(family) + 10);
                assertThat(descriptors()).hasSizeLessThan(6);
            }
        }
    }

    private void abandonReaders(Varve db, ColumnFamily<Integer, Integer, byte[]> family) {
        for (int name = 0; name < 3; name++) {
            fill(db, family, name);
            assertThat(family.rows().cursor().next()).isTrue();
            assertThat(family.rows().at(db.snapshot()).count()).isPositive();
            family.compact();
        }
    }

    private void fill(Varve db, ColumnFamily<Integer, Integer, byte[]> family, int name) {
        Batch batch = db.batch();
        IntStream.range(0, ROWS).forEach(row -> batch.put(family, row, name, value(200)));
        batch.commit();
    }

    private byte[] value(int bytes) {
        byte[] value = new byte[bytes];
        random.nextBytes(value);
        return value;
    }

    private static int liveFiles(ColumnFamily<?, ?, ?> family) {
        return family.stats().runs().stream().mapToInt(FamilyStats.Run::files).sum();
    }

    private static ColumnFamily<Integer, Integer, byte[]> family(Varve db, String name) {
        return db.keyspace("app").family(name, Type.INT, Type.INT, Type.BYTES);
    }

    private static String logOf(Runnable work) {
        PrintStream original = System.err;
        var log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            work.run();
        } finally {
            System.setErr(original);
        }
        return log.toString(UTF_8);
    }
}
