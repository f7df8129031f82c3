package io.varve;

import static io.varve.SimulatedStore.names;
import static io.varve.SimulatedStore.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.varve.engine.internal.env.Sizes;
import io.varve.error.ClosedException;
import io.varve.error.ConflictException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A rival's write is played by a plain one from within the function, on its first attempt. */
class TransactionTest {
    @AutoClose
    private final SimulatedStore store = new SimulatedStore(Seams.TINY);

    private final ColumnFamily<String, Integer, String> family = store.family("f");
    private final ColumnFamily<String, Integer, String> out = store.family("out");

    @Test
    void itReadsItsOwnWritesAndNoOneElseDoes() {
        family.putAll("r", Map.of(1, "old", 2, "old"));
        List<String> seen = store.db.transact(tx -> {
            tx.put(family, "r", 1, "new").delete(family, "r", 2).put(family, "r", 3, "added");
            assertThat(tx.get(family, "r", 1)).contains("new");
            assertThat(tx.get(family, "r", 2)).isEmpty();
            assertThat(values(family.row("r"))).containsExactly("old", "old");
            return values(tx.read(family.rows()));
        });
        assertThat(seen).containsExactly("new", "added").isEqualTo(values(family.rows()));
    }

    @Test
    void aChangeToWhatItReadMakesItRunAgain() {
        String large = "x".repeat(1000);
        family.putAll("r", Map.of(1, "a", 2, large, 5, "e"));
        assertThat(attempts(tx -> tx.get(family, "r", 1), () -> family.put("r", 1, "b")))
                .isEqualTo(2);
        assertThat(attempts(tx -> tx.get(family, "r", 2), () -> family.put("r", 2, large + "y")))
                .isEqualTo(2);
        assertThat(attempts(tx -> tx.get(family, "r", 3), () -> family.put("r", 3, "c")))
                .isEqualTo(2);
        assertThat(attempts(tx -> tx.read(family.row("r")).count(), () -> family.put("r", 4, "d")))
                .isEqualTo(2);
        assertThat(attempts(tx -> tx.read(family.rows(Slice.prefix("s"))).list(), () -> family.put("sa", 0, "x")))
                .isEqualTo(2);
        assertThat(attempts(tx -> tx.get(family, "sa", 0), () -> family.deleteRows(Slice.from("s"))))
                .isEqualTo(2);
        assertThat(attempts(tx -> tx.get(family, "r", 5), family::truncate)).isEqualTo(2);
        family.put("r", 1, "brief", Duration.ofSeconds(1));
        assertThat(attempts(tx -> tx.get(family, "r", 1), () -> store.clock.advance(Duration.ofSeconds(2))))
                .isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 500})
    void writesThatMustWinRunAgainIfARivalWouldHideOne(int cells) {
        List<String> events = new ArrayList<>();
        store.db.transact(tx -> {
            tx.requireWinningIn(family).onEnd(() -> events.add("ended"));
            tx.batch().timestampMicros(family.winningTimestampMicros("r", Slice.all()));
            IntStream.range(0, cells).forEach(name -> tx.put(family, "r", name, "x".repeat(100)));
            if (events.isEmpty()) {
                family.delete("r", 0);
            }
            return null;
        });
        assertThat(events).hasSize(2);
        assertThat(family.row("r").count()).isEqualTo(cells);
    }

    @Test
    void aBatchThatHasHadItsTurnIsNotHeldBackByALaterTransaction() {
        Batch early = store.db.batch().awaitTurn(List.of(family)).put(family, "early", 0, "x");
        var attempts = new AtomicInteger();
        var states = new ArrayList<Thread.State>();
        store.db.transact(tx -> {
            tx.get(family, "r", 0);
            if (attempts.incrementAndGet() < 6) {
                family.put("r", 0, "rival " + attempts);
            } else {
                var writer = new Thread(early::commit);
                writer.start();
                while (writer.isAlive()) {
                    states.add(writer.getState());
                    LockSupport.parkNanos(100_000);
                }
            }
            return tx.put(out, "r", 0, "done");
        });
        assertThat(states).doesNotContain(Thread.State.TIMED_WAITING);
        assertThat(family.get("early", 0)).contains("x");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 500})
    void aFamilyThatIsCreatedMeanwhileIsEmptyUntilItRunsAgain(int rivalCells) {
        List<Long> counts = new ArrayList<>();
        store.db.transact(tx -> {
            var created = store.family("created");
            if (counts.isEmpty()) {
                Batch rival = store.db.batch();
                IntStream.range(0, rivalCells).forEach(name -> rival.put(created, "r", name, "x".repeat(100)));
                rival.commit();
                created.flush();
            }
            counts.add(tx.read(created.rows()).count());
            return tx.put(created, "s", 0, "mine");
        });
        assertThat(counts).containsExactly(0L, (long) rivalCells);
    }

    @Test
    void aChangeBesideOrBeyondWhatItReadDoesNot() {
        family.putAll("r", Map.of(1, "a", 2, "b"));
        assertThat(attempts(tx -> tx.get(family, "r", 1), () -> family.put("r", 2, "c")))
                .isOne();
        assertThat(attempts(tx -> tx.read(family.row("r")).first(), () -> family.put("r", 3, "c")))
                .isOne();
        assertThat(attempts(
                        tx -> assertThat(tx.read(family.rows()).stream().findFirst())
                                .isPresent(),
                        () -> family.put("s", 3, "c")))
                .isOne();
        assertThat(attempts(tx -> tx.read(family.rows()).list(), family::compact))
                .isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatItsOwnDeletionUncoveredCountsAsRead(boolean large) {
        family.putAll("queue", Map.of(1, "first", 2, "second"));
        Consumer<Transaction> takeTwo = tx -> {
            tx.delete(family, "queue", 1);
            IntStream.range(0, large ? 200 : 0).forEach(i -> tx.put(out, "pad", i, "x".repeat(100)));
            assertThat(tx.read(family.row("queue")).first()).isPresent();
        };
        assertThat(attempts(takeTwo, () -> family.put("queue", 2, "changed"))).isEqualTo(2);
        assertThat(names(family.row("queue"))).containsExactly(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aLargeOneDependsOnAQueryOnlyUpToTheLastKeyThatItRead(int versions) {
        var grid = store.family("grid", FamilyOptions.defaults().versions(versions));
        Stream.of("a", "b", "c").forEach(row -> grid.putAll(row, Map.of(1, "x", 3, "x", 5, "x")));
        var order = List.of("a1", "a3", "a5", "b1", "b3", "b5", "c1", "c3", "c5");
        Map<Query<String, Integer, String>, List<String>> read = Map.of(
                grid.rows().limit(4), order.subList(0, 5),
                grid.rows().limitRows(2), order.subList(0, 6),
                grid.rows().reversed().limit(5), order.subList(4, 9),
                grid.rows().columnsReversed().limit(3), List.of("a1", "a3", "a5", "b5"),
                grid.rows().limit(20), order);
        read.forEach((query, cells) -> order.forEach(cell -> {
            int attempts = attempts(
                    tx -> {
                        IntStream.range(0, 100).forEach(name -> tx.put(out, "r", name, "x".repeat(100)));
                        tx.delete(grid, "a", 1);
                        tx.read(query).list();
                    },
                    () -> grid.put(cell.substring(0, 1), cell.charAt(1) - '0', "rival"));
            grid.put("a", 1, "x");
            assertThat(attempts).as("%s among %s", cell, cells).isEqualTo(cells.contains(cell) ? 2 : 1);
        }));
    }

    @Test
    void whatACursorReadAfterASeekCounts() {
        Stream.of("a", "m", "z").forEach(row -> family.put(row, 0, "x"));
        Consumer<Transaction> seek = tx -> {
            try (var cursor = tx.read(family.rows()).cursor()) {
                assertThat(cursor.seek("l")).isTrue();
            }
        };
        assertThat(attempts(seek, () -> family.put("z", 0, "y"))).isOne();
        assertThat(attempts(seek, () -> family.put("lz", 0, "y"))).isEqualTo(2);
    }

    @Test
    void aFunctionThatThrowsWritesNothingAndItsTransactionEnds() {
        List<Transaction> leaked = new ArrayList<>();
        assertThatThrownBy(() -> store.db.transact(tx -> {
                    leaked.add(tx.put(family, "r", 1, "x"));
                    assertThatThrownBy(tx.batch()::commit).hasMessageContaining("belongs to a transaction");
                    throw new IllegalStateException("overdrawn");
                }))
                .hasMessage("overdrawn");
        assertThat(family.rows().count()).isZero();
        assertThatThrownBy(() -> leaked.get(0).put(family, "r", 1, "y")).isInstanceOf(ClosedException.class);
        assertThat(store.db.metrics().pinnedMemtableBytes()).isZero();
    }

    @Test
    void oneThatAlwaysSpoilsItsOwnReadEndsInAConflictThatNamesTheCell() {
        var count = new AtomicInteger();
        assertThatThrownBy(() -> store.db.transact(tx -> {
                    tx.read(family.rows()).list();
                    family.put("bell\7", 4, "v" + count.incrementAndGet());
                    return tx.put(out, "r", 0, "x");
                }))
                .hasMessageContaining("in app.f, row bell?, column 4")
                .isInstanceOfSatisfying(ConflictException.class, conflict -> {
                    assertThat(conflict.family()).contains("app.f");
                    assertThat(conflict.row()).contains("bell\7");
                    assertThat(conflict.column()).contains(4);
                });
        assertThat(out.rows().count()).isZero();
    }

    @Test
    void oneThatReadsCellsWhichKeepExpiringGetsThrough() {
        IntStream.range(1, 100).forEach(i -> family.put("r", i, "x", Duration.ofSeconds(i)));
        long seen = store.db.transact(tx -> {
            store.clock.advance(Duration.ofSeconds(1));
            tx.put(out, "r", 0, "x");
            return tx.read(family.rows()).count();
        });
        assertThat(seen).isGreaterThan(90);
    }

    @Test
    void itsWritesPassACellThatIsStampedAhead() {
        store.db
                .batch()
                .timestampMicros((store.clock.millis() + 60_000) * 1000)
                .put(family, "r", 1, "ahead")
                .commit();
        Optional<String> seen =
                store.db.transact(tx -> tx.put(family, "r", 1, "mine").get(family, "r", 1));
        assertThat(seen).contains("mine").isEqualTo(family.get("r", 1));
    }

    @Test
    void readingThroughItsWritesAllocatesInProportionToTheirNumber() {
        try (var roomy = new SimulatedStore()) {
            var counters = roomy.family("counters");
            var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            IntFunction<Long> allocatedBy = pairs -> roomy.db.transact(tx -> {
                long before = threads.getCurrentThreadAllocatedBytes();
                long sorted = 0;
                for (int i = 0; i < pairs; i++) {
                    tx.put(
                            counters,
                            "r" + pairs,
                            i % 50,
                            tx.get(counters, "r" + pairs, i % 50).map(v -> "y").orElse("x"));
                    sorted +=
                            tx.read(counters.row("r" + pairs)).first().stream().count();
                }
                assertThat(sorted).isEqualTo(pairs);
                assertThat(roomy.db.metrics().pinnedMemtableBytes()).isLessThan(2 << 20);
                return threads.getCurrentThreadAllocatedBytes() - before;
            });
            assertThat(allocatedBy.apply(4000)).isLessThan(15 * allocatedBy.apply(400));
        }
    }

    @Test
    void oneThatWritesALittleToManyFamiliesBorrowsLittleMemory() {
        try (var roomy = new SimulatedStore(Sizes.forBudget(256 << 20))) {
            var families =
                    IntStream.range(0, 50).mapToObj(i -> roomy.family("f" + i)).toList();
            roomy.db.transact(tx -> {
                families.forEach(each -> tx.put(each, "r", 1, each.name()));
                families.forEach(each -> assertThat(tx.get(each, "r", 1)).contains(each.name()));
                return null;
            });
            long givenBack = roomy.db.store().context().shared().chunks().bytes();
            assertThat(givenBack).isBetween(1L, 1L << 20);
        }
    }

    private int attempts(Consumer<Transaction> read, Runnable rival) {
        var attempts = new AtomicInteger();
        store.db.transact(tx -> {
            read.accept(tx);
            if (attempts.incrementAndGet() == 1) {
                rival.run();
            }
            return tx.put(out, "attempts", 0, attempts.toString());
        });
        assertThat(out.get("attempts", 0)).contains(attempts.toString());
        return attempts.get();
    }
}
