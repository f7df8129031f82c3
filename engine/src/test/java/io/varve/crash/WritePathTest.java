package io.varve.crash;

import static io.varve.crash.Rig.ROW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import io.varve.Column;
import io.varve.ColumnFamily;
import io.varve.Durability;
import io.varve.FamilyOptions;
import io.varve.core.internal.system.Scheduler.Lane;
import io.varve.error.ReadOnlyException;
import io.varve.error.StorageException;
import io.varve.testkit.DiskOperation.Verb;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules that keep the log, the memtables, the manifest and the timestamps in one order. */
@ExtendWith(Quiet.class)
class WritePathTest {
    private final Rig rig = new Rig();
    private final ColumnFamily<String, String, String> a = rig.family("a");
    private final ColumnFamily<String, String, String> b = rig.family("b");

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aDurableBatchIsUnseenUntilItIsSynced() {
        CompletableFuture<Void> done = putInBothLater("1");
        assertThat(rig.cells("a")).isEmpty();
        assertThat(done).isNotDone();

        rig.scheduler.runAll();

        assertThat(done).isCompleted();
        assertThat(rig.cells("a")).containsExactly("k=1");
    }

    @Test
    void aFlushDoesNotShowHalfOfABatchThatIsNotYetPublished() {
        CompletableFuture<Void> done = putInBothLater("1");
        CompletableFuture<Void> fillsTheMemtable =
                rig.db.batch().put(a, "other", "k", "x".repeat(13_000)).commitAsync();

        rig.scheduler.runOne(Lane.FLUSH);

        assertThat(a.stats().runs()).hasSize(1);
        assertThat(List.of(done, fillsTheMemtable)).noneMatch(CompletableFuture::isDone);
        assertThat(rig.cells("b")).isEqualTo(rig.cells("a")).containsExactly("k=1");
    }

    @Test
    void aFlushThatFailsIsNotOvertakenByALaterOneOfItsFamily() {
        rig.putSynced("a", "1", "first");
        rig.failOnce(Verb.SYNC_FILE, ".sst");
        assertThatThrownBy(a::flush).isInstanceOf(StorageException.class);
        rig.putSynced("a", "2", "second");

        rig.afterAnyPowerCutDuring(
                a::flush, recovered -> assertThat(recovered.cells("a")).containsExactly("1=first", "2=second"));
        assertThat(a.stats().runs()).hasSize(2);
    }

    @Test
    void aFlushOfOneFamilyDoesNotTearAnUnsyncedBatch() {
        rig.db.batch().put(a, ROW, "k", "1").put(b, ROW, "k", "1").commit();

        rig.afterAnyPowerCutDuring(
                a::flush, recovered -> assertThat(recovered.cells("b")).isEqualTo(recovered.cells("a")));
    }

    static Stream<Named<Consumer<Rig>>> changesOfSchema() {
        return Stream.of(
                named("truncate", store -> store.family("b").truncate()),
                named("drop", store -> store.family("b").drop()),
                named("alter", store -> store.family("b").alter(FamilyOptions.defaults())),
                named("create a family", store -> store.family("c")),
                named("create a keyspace", store -> store.db.keyspace("other")));
    }

    @ParameterizedTest
    @MethodSource("changesOfSchema")
    void aChangeOfSchemaDoesNotOutliveTheCommitsBeforeIt(Consumer<Rig> change) {
        rig.put("a", "k", "1");

        change.accept(rig);

        rig.afterAnyPowerCut(recovered -> assertThat(recovered.cells("a")).containsExactly("k=1"));
    }

    @Test
    void afterOneFailedSyncTheStoreIsReadOnlyAndNoWaiterIsAcknowledged() {
        rig.putSynced("a", "k", "safe");
        List<CompletableFuture<Void>> waiters = List.of(putInBothLater("1"), putInBothLater("2"));

        rig.failOnce(Verb.SYNC_MAPPING, ".log");
        rig.scheduler.runAll();

        assertThat(waiters).allMatch(CompletableFuture::isCompletedExceptionally);
        assertThatThrownBy(() -> rig.put("a", "k", "3")).isInstanceOf(ReadOnlyException.class);
        assertThatThrownBy(rig.db::sync).isInstanceOf(ReadOnlyException.class);
        assertThat(rig.cells("a")).containsExactly("k=safe");
    }

    @Test
    void aBatchStartsAboveEveryRowThatItTouches() {
        for (int i = 0; i < 10; i++) {
            a.put("busy", "k", "old");
        }

        rig.db.batch().put(a, "idle", "k", "new").put(a, "busy", "k", "new").commit();

        assertThat(a.get("busy", "k")).contains("new");
    }

    @Test
    void operationsShareATimestampUnlessTheyTouchOneCell() {
        rig.db
                .batch()
                .put(a, ROW, "1", "once")
                .put(a, ROW, "2", "once")
                .put(a, ROW, "3", "z")
                .put(a, ROW, "3", "twice")
                .commit();

        long now = rig.clock.millis() * 1000;
        assertThat(a.row(ROW).list()).extracting(Column::timestampMicros).containsExactly(now, now, now + 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLastCallWinsWithinAMillisecondAndOverARestartWithTheClockSetBack(boolean closed) {
        rig.put("a", "k", "z");
        a.delete(ROW, "k");
        rig.put("a", "k", "y");
        assertThat(rig.cells("a")).containsExactly("k=y");
        if (closed) {
            rig.close(); // The highest timestamp is then in the manifest, and otherwise in the log alone.
        }
        rig.clock.advance(Duration.ofMinutes(-10));

        try (Rig second = rig.afterKill()) {
            second.put("a", "k", "x");
            assertThat(second.cells("a")).containsExactly("k=x");
        }
    }

    private CompletableFuture<Void> putInBothLater(String value) {
        return rig.db
                .batch()
                .durability(Durability.SYNC)
                .put(a, ROW, "k", value)
                .put(b, ROW, "k", value)
                .commitAsync();
    }
}
