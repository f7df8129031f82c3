package io.varve;

import static io.varve.SimulatedStore.filled;
import static io.varve.SimulatedStore.names;
import static io.varve.SimulatedStore.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.error.InvalidInputException;
import io.varve.error.SchemaException;
import io.varve.error.StorageException;
import io.varve.testkit.DiskOperation.Verb;
import io.varve.testkit.SimulatedDisk;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The store's sizes are tiny, so that a batch spills after a few kilobytes. */
class LargeBatchTest {
    private static final String VALUE = "v".repeat(100);
    private static final int CELLS = 2000;

    @AutoClose
    private final SimulatedStore store = new SimulatedStore(Seams.TINY);

    private final ColumnFamily<String, Integer, String> family = store.family("f");

    @Test
    void nothingShowsBeforeTheCommitAndAllOfItAfterAKill() {
        var other = store.family("g");
        Batch batch = scattered(store.db.batch()).put(other, "r", 0, "last");
        assertThat(store.files("unfinished.sst")).isNotEmpty();
        assertThat(family.rows().count()).isZero();

        try (Snapshot before = store.db.snapshot()) {
            batch.commit();
            assertThat(family.rows().at(before).count()).isZero();
        }
        assertThat(store.files("unfinished.sst")).isEmpty();
        store.kill();
        assertThat(store.verify()).isEmpty();
        store.open(SimulatedStore.ROOT, Options.defaults());
        assertThat(names(store.family("f").row("r")))
                .isEqualTo(IntStream.range(0, CELLS).boxed().toList());
        assertThat(store.family("g").get("r", 0)).contains("last");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void itsTimestampAndTtlAreThoseOfItsCommitThroughMergesAndSalvage(int versions) {
        var timed = store.family("timed", FamilyOptions.defaults().versions(versions));
        Instant until = store.clock.instant().plusSeconds(7200);
        Batch batch = store.db.batch().ttl(Duration.ofSeconds(10)).putUntil(timed, "a", 0, "until", until);
        IntStream.range(0, CELLS).forEach(name -> batch.put(timed, "r", name, VALUE));
        batch.timestampMicros(5).put(timed, "z", 0, "own");
        store.clock.advance(Duration.ofMinutes(1));
        timed.put("r", 7, "before the commit");
        store.clock.advance(Duration.ofMinutes(1));
        long micros = store.clock.millis() * 1000;
        Instant expiry = store.clock.instant().plusSeconds(10);
        batch.commit();

        Consumer<ColumnFamily<String, Integer, String>> check = read -> {
            assertThat(read.row("r").list()).hasSize(CELLS).allSatisfy(cell -> {
                assertThat(cell.value()).isEqualTo(VALUE);
                assertThat(cell.timestampMicros()).isEqualTo(micros);
                assertThat(cell.expiresAt()).contains(expiry);
            });
            assertThat(read.row("a").first().orElseThrow().expiresAt()).contains(until);
            assertThat(read.row("z").first().orElseThrow().timestampMicros()).isEqualTo(5);
            assertThat(read.row("z").first().orElseThrow().expiresAt()).contains(expiry);
        };
        check.accept(timed);
        store.db.checkpoint(Path.of("/copy"));
        timed.compact();
        check.accept(timed);

        store.db.close();
        store.disk.remove(Path.of("/copy/MANIFEST"));
        Seams.salvage(Path.of("/copy"), Path.of("/saved"), store.disk);
        store.open(Path.of("/saved"), Options.defaults());
        check.accept(store.family("timed"));
    }

    @Test
    void itCountsAsOneCommitAndIsDurableOnlyWithThoseBeforeIt() {
        store.family("g").put("r", 0, "earlier");
        Batch batch = barelyLarge(store.db.batch());
        long before = store.db.metrics().committedBytes();
        batch.commit();

        assertThat(store.db.metrics().commits()).isEqualTo(2);
        assertThat(family.metrics().commits()).isOne();
        assertThat(store.db.metrics().committedBytes() - before).isGreaterThan(50 * 100);
        assertThat(store.db.store().log().hasUnsynced()).isFalse();
    }

    @Test
    void aFamilyThatWasDroppedOrGotAManagerMeanwhileRefusesIt() {
        Batch beforeManager = barelyLarge(store.db.batch());
        Batch beforeDrop = barelyLarge(store.db.batch()).put(store.family("g"), "r", 0, "");
        store.family("g").drop();
        assertThatThrownBy(beforeDrop::commit)
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("dropped");

        family.alter(family.options().managedBy("a layer"));
        assertThatThrownBy(beforeManager::commit)
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("a layer");
        assertThat(store.files(".sst")).isEmpty();
    }

    @Test
    void theFamiliesThatItTestsAreFencedWithThoseThatItWrites() {
        var tested = store.family("tested");
        var other = store.family("other");
        Batch batch = barelyLarge(store.db.batch()).ifAbsent(tested, "r", 0);
        List<List<Boolean>> fenced = new ArrayList<>();
        store.disk.setListener(operation -> {
            if (operation.verb() == Verb.RENAME && operation.path().toString().endsWith(".sst")) {
                fenced.add(Stream.of(family, tested, other)
                        .map(each -> each.family().isFenced())
                        .toList());
            }
        });
        batch.commit();
        assertThat(fenced).containsOnly(List.of(true, true, false));
    }

    @Test
    void laterOperationsWinAcrossSpillsAndALaterPutWinsOverAll() {
        Batch batch = scattered(store.db.batch()).deleteSlice(family, "r", Slice.from(10));
        IntStream.range(0, 200)
                .forEach(round -> batch.put(family, "r", 20, round + VALUE).delete(family, "r", 3));
        batch.commit();
        assertThat(names(family.row("r"))).containsExactly(0, 1, 2, 4, 5, 6, 7, 8, 9, 20);
        assertThat(family.get("r", 20)).contains(199 + VALUE);

        family.put("r", 20, "after");
        family.put("r", 3, "after");
        assertThat(values(family.row("r").columns(List.of(3, 20)))).containsExactly("after", "after");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLoadInKeyOrderIsOneRunThatIsWrittenOnce(boolean descending) {
        Batch batch = store.db.batch();
        IntStream.range(0, CELLS)
                .forEach(i -> batch.put(family, "r%05d".formatted(descending ? CELLS - i : i), 0, VALUE));
        batch.commit();
        assertThat(family.stats().runs()).hasSize(1);
        assertThat(store.db.metrics().flushedBytes()).isEqualTo(store.sstableBytes());
    }

    @Test
    void aConflictKeepsTheBatchAndNamesItsCell() {
        family.put("lock", 1, "held");
        Batch batch = scattered(store.db.batch().ifAbsent(family, "lock", 1));
        assertThatThrownBy(batch::commit).hasMessageContaining("in app.f, row lock, column 1");
        assertThat(family.row("r").count()).isZero();

        family.delete("lock", 1);
        batch.commit();
        assertThat(family.row("r").count()).isEqualTo(CELLS);
    }

    @Test
    void aConditionalOnePassesWhatIsStampedAheadOrConflicts() {
        long ahead = (store.clock.millis() + 60_000) * 1000;
        store.db.batch().timestampMicros(ahead).delete(family, "r", 7).commit();
        assertThat(scattered(store.db.batch().timestampMicros(9).ifAbsent(family, "r", 7))
                        .tryCommit())
                .isFalse();

        scattered(store.db.batch().ifAbsent(family, "r", 7)).commit();
        assertThat(family.row("r").count()).isEqualTo(CELLS);
    }

    @Test
    void aClearedAbandonedOrKilledOneLeavesNoFile() {
        Batch batch = scattered(store.db.batch());
        assertThat(batch.size()).isEqualTo(CELLS);
        assertThat(batch.sizeBytes()).isBetween(100L * CELLS, 140L * CELLS);
        batch.clear().put(family, "only", 0, "x").commit();
        assertThat(store.files(".sst")).isEmpty();
        assertThat(batch.size() + batch.sizeBytes()).isZero();

        scattered(store.db.batch());
        SimulatedDisk closed = store.disk;
        store.kill();
        assertThat(closed.files()).noneMatch(file -> file.toString().contains("unfinished"));
        store.open(SimulatedStore.ROOT, Options.defaults());
        assertThat(store.files("unfinished.sst")).isEmpty();
        assertThat(store.family("f").rows().count()).isOne();
    }

    @Test
    void aFullDiskFreesItsFilesAndNoPartOfItCanBeCommitted() {
        family.put("kept", 0, "x");
        store.disk.setCapacity(store.disk.usedBytes() + 20_000);
        Batch batch = store.db.batch();
        assertThatThrownBy(() -> scattered(scattered(batch)))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("full");
        assertThat(store.files("unfinished.sst")).isEmpty();
        assertThatThrownBy(batch::commit).hasMessageContaining("lost its writes");

        batch.clear().put(family, "next", 0, "y").commit();
        assertThat(values(family.rows())).containsExactly("x", "y");
    }

    @Test
    void aLargePutAllIsAllOrNothing() {
        Map<Integer, String> columns = new TreeMap<>();
        IntStream.range(0, CELLS).forEach(name -> columns.put(name, VALUE));
        columns.put(CELLS, null);
        Batch batch = store.db.batch().put(family, "a", 0, "x");
        assertThatThrownBy(() -> batch.putAll(family, "r", columns)).isInstanceOf(InvalidInputException.class);
        assertThat(family.rows().including(batch).count()).isOne();

        columns.remove(CELLS);
        batch.putAll(family, "r", columns).commit();
        assertThat(family.rows().count()).isEqualTo(CELLS + 1);
    }

    @Test
    void aDroppedFamilyRefusesIt() {
        Batch batch = scattered(store.db.batch());
        family.drop();
        assertThatThrownBy(batch::commit).isInstanceOf(SchemaException.class);
        assertThat(store.files(".sst")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void itIsReadThroughWhileItGrowsAndTimePasses(int versions) {
        var counters = store.family("counters", FamilyOptions.defaults().versions(versions));
        Batch batch = store.db.batch();
        for (int i = 0; i < 600; i++) {
            store.clock.advance(Duration.ofMillis(1));
            if (i % 50 == 0) {
                counters.put("r", i % 7, "-1"); // The batch commits later, so it must go on hiding this.
            }
            Query<String, Integer, String> column =
                    counters.slice("r", Slice.of(i % 7)).including(batch);
            if (i >= 7) {
                assertThat(values(i % 2 == 0 ? column : column.reversed())).containsExactly(i - 7 + VALUE);
            }
            batch.put(counters, "r", i % 7, i + VALUE);
        }
        try (var earlier = counters.row("r").including(batch).cursor()) {
            batch.deleteRow(counters, "r").commit();
            assertThat(earlier.next()).isTrue();
            assertThat(earlier.value()).isEqualTo(595 + VALUE);
        }
        assertThat(counters.rows().count()).isZero();
    }

    private Batch scattered(Batch batch) {
        IntStream.range(0, CELLS).forEach(i -> batch.put(family, "r", i * 733 % CELLS, VALUE));
        return batch;
    }

    private Batch barelyLarge(Batch batch) {
        return filled(batch, family, "r", 50);
    }
}
