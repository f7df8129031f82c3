package io.varve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.engine.internal.version.Family;
import io.varve.error.ClosedException;
import io.varve.error.FeedGapException;
import io.varve.error.InvalidInputException;
import io.varve.error.SchemaException;
import io.varve.error.StorageException;
import io.varve.testkit.SimulatedDisk;
import io.varve.testkit.SimulatedScheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeFeedTest {
    private static final FamilyOptions KEPT = FamilyOptions.defaults().keepChanges(Duration.ofDays(1));

    @AutoClose
    private final SimulatedStore store = new SimulatedStore(Seams.TINY);

    private final ColumnFamily<String, Integer, String> family = store.family("f", KEPT);

    @Test
    void everyKindOfWriteComesInOrderWithTheBoundsOfItsBatch() {
        var other = store.family("other");
        store.db
                .batch()
                .timestampMicros(5)
                .put(family, "a", 1, "x", Duration.ofSeconds(9))
                .put(other, "a", 1, "not followed")
                .delete(family, "a", 2)
                .deleteSlice(family, "b", Slice.between(1, 4))
                .deleteRow(family, "c")
                .deleteRows(family, Slice.prefix("acme/😀"))
                .commit();
        family.truncate();

        List<Change<String, Integer, String>> changes = drain(family.changes());
        assertThat(changes)
                .map(Change::toString)
                .containsExactly(
                        "PUT a 1 x @5",
                        "DELETE a 2 @5",
                        "DELETE_SLICE b [1, 4] @5",
                        "DELETE_ROW c @5",
                        "DELETE_ROWS [acme/😀*, acme/😀*] @5",
                        "TRUNCATE @" + store.clock.millis() * 1000);
        assertThat(changes.get(0).expiresAt()).contains(store.clock.instant().plusSeconds(9));
        assertThat(changes).map(Change::batchNumber).containsExactly(1L, 1L, 1L, 1L, 1L, 2L);
        assertThat(changes).map(Change::startsBatch).containsExactly(true, false, false, false, false, true);
        assertThat(changes).map(Change::endsBatch).containsExactly(false, false, false, false, true, true);
        assertThatThrownBy(other::changes).isInstanceOf(SchemaException.class).hasMessageContaining("keepChanges");
        assertThat(store.db.keyspace("app").families()).map(ColumnFamily::name).containsExactly("f", "other");
    }

    @Test
    void aCommitAfterATruncationTakesTheNextNumber() {
        family.put("a", 1, "x");
        family.truncate();
        family.put("a", 1, "y");

        assertThat(drain(family.changes())).map(Change::batchNumber).containsExactly(1L, 2L, 3L);
    }

    @Test
    void aLargeBatchComesInProgramOrderAndResumesAnywhereAfterARestart() {
        Batch batch = store.db.batch().ttl(Duration.ofHours(1));
        IntStream.range(0, 300)
                .forEach(i -> batch.put(family, "r" + i % 3, i % 5, i + "x".repeat(i == 150 ? 600_000 : 50)));
        store.clock.advance(Duration.ofMinutes(5));
        batch.commit();
        family.put("after", 0, "y");

        List<byte[]> positions = new ArrayList<>();
        List<Change<String, Integer, String>> all = new ArrayList<>();
        try (var changes = family.changes()) {
            for (positions.add(changes.position());
                    changes.poll(Duration.ZERO).map(all::add).isPresent(); ) {
                positions.add(changes.position());
            }
        }
        assertThat(all).hasSize(301);
        IntStream.range(0, 300).forEach(i -> assertThat(all.get(i).value()).startsWith(i + "x"));
        assertThat(all).filteredOn(Change::endsBatch).containsExactly(all.get(299), all.get(300));
        Column<Integer, String> stored = family.slice("r2", Slice.of(4)).first().orElseThrow();
        assertThat(all.get(299).timestampMicros()).isEqualTo(stored.timestampMicros());
        assertThat(all.get(299).expiresAt()).isEqualTo(stored.expiresAt());

        store.reopen();
        for (int i = 0; i < all.size(); i++) {
            var next = store.family("f")
                    .changes(positions.get(i))
                    .poll(Duration.ZERO)
                    .orElseThrow();
            assertThat(next).hasToString(all.get(i).toString());
            assertThat(next.startsBatch()).isEqualTo(all.get(i).startsBatch());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatWasShownSurvivesAPowerCut(boolean toAReaderBesideTheWriter) {
        for (int seed = 0; seed < 20; seed++) {
            family.put("r", seed, "x");
            byte[] position;
            Options readOnly = Options.defaults().clock(store.clock).readOnly(true);
            try (Varve reader = Seams.open(
                            SimulatedStore.ROOT,
                            readOnly,
                            store.disk.seenByReader(() -> {}),
                            new SimulatedScheduler(1),
                            Seams.TINY);
                    var changes = (toAReaderBesideTheWriter ? reader : store.db)
                            .keyspace("app")
                            .family("f", Type.UTF8, Type.INT, Type.UTF8)
                            .changes()) {
                assertThat(drain(changes)).hasSize(seed + 1);
                position = changes.position();
            }
            SimulatedDisk left = store.disk.afterPowerCut(new Random(seed));
            Options options = Options.defaults().clock(store.clock);
            try (Varve db = Seams.open(SimulatedStore.ROOT, options, left, new SimulatedScheduler(1), Seams.TINY)) {
                var recovered = db.keyspace("app").family("f", Type.UTF8, Type.INT, Type.UTF8);
                assertThat(recovered.get("r", seed)).contains("x");
                assertThat(drain(recovered.changes(position))).isEmpty();
            }
        }
    }

    @Test
    void aPositionThatIsNoLongerKeptIsAnErrorButOneAtTheEndNeverIs() {
        byte[] start = family.changes().position();
        var reading = family.changes(start);
        family.put("r", 1, "x");
        byte[] end = family.changes().skipToEnd().position();
        store.clock.advance(Duration.ofDays(2));
        assertThatThrownBy(() -> family.changes(start)).isInstanceOf(FeedGapException.class);

        store.reopen();
        store.db.awaitCompactions();
        var reopened = store.family("f");
        assertThatThrownBy(() -> reopened.changes(start)).hasMessageContaining("no longer keeps");
        assertThatThrownBy(() -> reading.poll(Duration.ZERO)).isInstanceOf(ClosedException.class);
        reopened.put("r", 2, "y");
        assertThat(drain(reopened.changes(end))).map(Change::name).containsExactly(2);
        assertThat(drain(reopened.changes())).map(Change::batchNumber).containsExactly(2L);
    }

    @Test
    void expiredChangesLeaveTheDiskAndAReaderThatFellBehindIsTold() {
        var random = new Random(1);
        var slow = family.changes(family.changes().position());
        IntStream.range(0, 400)
                .forEach(
                        i -> family.put("r", 0, random.ints(10).boxed().toList().toString()));
        family.compact();
        assertThat(store.sstableBytes()).isGreaterThan(20_000);

        store.clock.advance(Duration.ofDays(2));
        store.idle(4000);
        store.db.awaitCompactions();
        assertThat(store.sstableBytes()).isLessThan(8_000);
        assertThatThrownBy(() -> slow.poll(Duration.ZERO)).isInstanceOf(FeedGapException.class);
    }

    @Test
    void aReaderThatFoundTheFeedEmptyIsToldOfWhatExpiredWhileItWasAway() {
        var changes = family.changes();
        assertThat(drain(changes)).isEmpty();
        family.put("r", 1, "missed");
        store.clock.advance(Duration.ofDays(2));
        family.put("r", 2, "kept");
        store.db.store().flusher().flush(feedOf("f"));
        store.db.store().compactions().compact(feedOf("f"));
        assertThatThrownBy(() -> changes.poll(Duration.ZERO)).isInstanceOf(FeedGapException.class);
    }

    @Test
    void aSalvageThatLosesTheLastChangesLeavesAGapThatReadersAreToldOf() {
        family.put("r", 1, "kept");
        byte[] position = family.changes().skipToEnd().position();
        store.reopen();
        List<Path> earlier = store.files(".sst");
        store.family("f").put("r", 2, "lost from the feed");
        Path feedFolder =
                store.db.store().context().directory().family(feedOf("f").id());
        store.db.close();
        store.files(".sst").stream()
                .filter(file -> file.startsWith(feedFolder) && !earlier.contains(file))
                .forEach(store.disk::delete);

        assertThat(store.salvage(Path.of("/saved"))).hasSize(1);
        store.open(Path.of("/saved"), Options.defaults());
        var saved = store.family("f");
        byte[] end = saved.changes().skipToEnd().position();
        saved.put("r", 3, "new");
        assertThat(saved.row("r").count()).isEqualTo(3);
        assertThatThrownBy(() -> saved.changes(position)).hasMessageContaining("salvage");
        assertThat(drain(saved.changes(end))).map(Change::name).containsExactly(3);
        assertThat(drain(saved.changes())).map(Change::name).containsExactly(3);
    }

    @Test
    void aFamilysMetricsShowTheSizeOfItsFeed() {
        family.put("r", 1, "x");
        assertThat(family.metrics().feedBytes()).isPositive();
        store.reopen();
        FamilyMetrics flushed = store.family("f").metrics();
        assertThat(flushed.sstableBytes() + flushed.feedBytes()).isEqualTo(store.sstableBytes());
        assertThat(store.family("plain").metrics().feedBytes()).isZero();
    }

    @Test
    void writersSlowWhenTheCompactionOfTheirFeedIsBehind() {
        feedOf("f").setExcessRuns(1000);
        family.put("r", 1, "x".repeat(100));
        assertThat(store.db.store().context().counters().compactionStalls.sum()).isPositive();
    }

    @Test
    void aPositionFromAnUndoneFutureOrAnotherFeedIsRefused() {
        family.put("r", 1, "both");
        store.db.checkpoint(Path.of("/copy"));
        byte[] shared = family.changes().skipToEnd().position();
        family.put("r", 2, "undone");
        byte[] undone = family.changes().skipToEnd().position();

        store.db.close();
        store.open(Path.of("/copy"), Options.defaults());
        var restored = store.family("f");
        for (int writes = 0; writes < 3; writes++) {
            assertThatThrownBy(() -> restored.changes(undone)).hasMessageContaining("restored");
            restored.put("r", 3, "new");
        }
        assertThat(drain(restored.changes(shared))).hasSize(3);
        assertThatThrownBy(() -> store.family("g", KEPT).changes(shared)).isInstanceOf(FeedGapException.class);
        shared[3]++;
        assertThatThrownBy(() -> restored.changes(shared)).isInstanceOf(InvalidInputException.class);
    }

    @Test
    void alteringStartsShortensAndEndsAFeed() {
        var late = store.family("late");
        late.put("r", 0, "unseen");
        Batch begun = store.db.batch();
        IntStream.range(0, 200).forEach(i -> begun.put(late, "r", i, "x".repeat(100)));
        late.alter(KEPT);
        assertThatThrownBy(begun::commit).hasMessageContaining("began to keep its changes");

        late.put("r", 1, "kept long");
        late.alter(KEPT.keepChanges(Duration.ofMinutes(1)));
        late.put("r", 2, "kept briefly");
        assertThat(drain(late.changes())).map(Change::name).containsExactly(1, 2);
        store.clock.advance(Duration.ofMinutes(2));
        late.put("r", 3, "after a hole");
        var changes = late.changes();
        assertThat(drain(changes)).map(Change::name).containsExactly(3);

        late.alter(FamilyOptions.defaults());
        assertThatThrownBy(() -> changes.poll(Duration.ZERO)).isInstanceOf(FeedGapException.class);
        late.alter(KEPT);
        assertThatThrownBy(() -> late.changes(changes.position())).isInstanceOf(FeedGapException.class);
        late.drop();
        family.drop();
        assertThat(store.files("SCHEMA")).isEmpty();
    }

    @Test
    void aBatchThatTheLogRefusesLeavesNoChangeAndCanBeCommittedLater() {
        store.disk.setCapacity(store.disk.usedBytes());
        Batch batch = store.db.batch().put(family, "r", 1, "x".repeat(3000));
        assertThatThrownBy(batch::commit).isInstanceOf(StorageException.class);
        store.disk.setCapacity(SimulatedDisk.UNLIMITED);
        batch.put(family, "r", 2, "y").commit();
        assertThat(drain(family.changes())).map(Change::name).containsExactly(1, 2);
    }

    private Family feedOf(String name) {
        return Objects.requireNonNull(store.family(name).family().feedFamily());
    }

    static <R, N, V> List<Change<R, N, V>> drain(Changes<R, N, V> changes) {
        return Stream.generate(() -> changes.poll(Duration.ZERO))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
    }
}
