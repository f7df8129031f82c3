package io.varve.crash;

import static io.varve.crash.Rig.ROW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Seams;
import io.varve.error.CorruptFileException;
import io.varve.error.InvalidInputException;
import io.varve.error.StorageException;
import io.varve.testkit.DiskOperation.Verb;
import io.varve.testkit.SimulatedDisk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Short histories after which other storage engines have lost a cell, or revived one. */
@ExtendWith(Quiet.class)
class RecoveryTest {
    private final Rig rig = new Rig();

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aCrashWhileAPurgeSwapsItsFilesRevivesNothingAndLeavesNoStrayFile() {
        rig.put("a", "dead", "1");
        rig.put("a", "live", "1");
        rig.family("a").flush();
        rig.family("a").delete(ROW, "dead");
        rig.family("a").flush();
        rig.clock.advance(Duration.ofSeconds(1));

        rig.afterAnyPowerCutDuring(rig.family("a")::compact, recovered -> {
            assertThat(recovered.cells("a")).containsExactly("live=1");
            assertThat(recovered.files(".sst"))
                    .hasSameSizeAs(recovered.family("a").stats().runs());
        });
        assertThat(rig.db.metrics().purges()).isEqualTo(1);
    }

    @Test
    void aMissingLiveFileIsAnErrorThatNamesIt() {
        rig.put("a", "k", "1");
        rig.close();
        Path table = rig.files(".sst").get(0);
        rig.disk.remove(table);

        assertThatThrownBy(rig::afterKill)
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining(table.toString());
    }

    @Test
    void aFlushedPositionOutlivesTheLastFileOfItsFamily() {
        rig.put("cold", "keeps", "the log");
        rig.put("a", "k", "1");
        rig.family("a").flush();
        rig.family("a").delete(ROW, "k");
        rig.clock.advance(Duration.ofSeconds(1));
        rig.family("a").compact();
        assertThat(rig.files(".sst")).isEmpty();

        rig.afterAnyPowerCut(recovered -> {
            assertThat(recovered.family("a").stats().memtableBytes()).isZero();
            assertThat(recovered.cells("a")).isEmpty();
            assertThat(recovered.cells("cold")).containsExactly("keeps=the log");
        });
    }

    @Test
    void whatFollowsAGapInTheLogIsGoneForGoodAndHidesNothingWrittenLater() {
        rig.putSynced("a", "1", "synced");
        rig.put("a", "2", "torn");
        rig.put("a", "3", "intact");
        SimulatedDisk image = rig.disk.afterKill();
        rig.damageInLog(image, "torn");

        try (var second = new Rig(image, rig.clock)) {
            assertThat(second.cells("a")).containsExactly("1=synced");
            second.putSynced("a", "4", "late");
            second.afterAnyPowerCut(third -> assertThat(third.cells("a")).containsExactly("1=synced", "4=late"));
        }
    }

    @Test
    void damageInSyncedRecordsStopsTheOpen() {
        List.of("first", "second", "third").forEach(value -> rig.putSynced("a", "k", value));
        SimulatedDisk image = rig.disk.afterKill();
        rig.damageInLog(image, "second");

        assertThatThrownBy(() -> new Rig(image, rig.clock))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining(".log");
        assertThat(image.openHandles()).isZero();
    }

    @Test
    void replayDoesNotUndoATruncation() {
        rig.put("a", "before", "1");
        rig.family("a").truncate();
        rig.putSynced("a", "after", "1");

        rig.afterAnyPowerCut(recovered -> assertThat(recovered.cells("a")).containsExactly("after=1"));
    }

    @Test
    void aNewFamilyInheritsNothingFromADroppedOneOfItsName() {
        rig.put("a", "flushed", "1");
        rig.family("a").flush();
        rig.put("a", "logged", "1");
        rig.family("a").drop();

        assertThat(rig.cells("a")).isEmpty();
        rig.afterAnyPowerCut(recovered -> assertThat(recovered.cells("a")).isEmpty());
    }

    @Test
    void aColdFamilyDoesNotHoldTheLogAboveItsCap() {
        rig.put("cold", "k", "1");
        for (int i = 0; i < 2000; i++) {
            rig.put("hot", "k", "x".repeat(100));
            rig.scheduler.runAll();
            assertThat(rig.files(".log").stream().mapToLong(rig.disk::size).sum())
                    .isLessThanOrEqualTo(2 * Seams.TINY.logBytes());
        }

        assertThat(rig.family("cold").stats().runs()).hasSize(1);
        rig.afterAnyPowerCut(recovered -> assertThat(recovered.cells("cold")).containsExactly("k=1"));
    }

    @Test
    void aClockSetBackOverARestartLosesNoLaterWrite() {
        rig.put("a", "k", "old");
        rig.close();
        rig.clock.advance(Duration.ofDays(-1));

        try (var second = new Rig(rig.disk, rig.clock)) {
            second.putSynced("a", "k", "new");
            second.afterAnyPowerCut(third -> assertThat(third.cells("a")).containsExactly("k=new"));
        }
    }

    @Test
    void noSegmentIsDeletedBeforeItsTablesAndTheirManifestAreDurable() {
        for (int i = 0; i < 30; i++) {
            rig.putSynced("a", "k" + i, "x".repeat(100));
        }
        List<String> all = rig.cells("a");
        Path oldest = rig.files(".log").get(0);

        rig.afterAnyPowerCutDuring(
                rig.family("a")::flush,
                recovered -> assertThat(recovered.cells("a")).isEqualTo(all));
        assertThat(rig.files(".log")).doesNotContain(oldest);
    }

    @Test
    void ofTwoCheckpointsIntoOneDirectoryTheSlowerIsRefusedAndHarmsNeitherStore() {
        Path backup = Path.of("/backup");
        rig.put("a", "x", "1");
        rig.family("a").flush();
        rig.once(Verb.LOCK, backup.toString(), () -> {
            rig.put("a", "y", "2");
            rig.db.checkpoint(backup);
        });

        assertThatThrownBy(() -> rig.db.checkpoint(backup))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("already holds a store");
        try (var restored = new Rig(backup, rig.disk, rig.clock);
                Rig restarted = rig.afterKill()) {
            assertThat(restored.cells("a")).containsExactly("x=1", "y=2");
            assertThat(restarted.cells("a")).containsExactly("x=1", "y=2");
        }
    }

    @Test
    void aCheckpointThatFailsAtItsLastStepCanBeTakenAgain() {
        Path target = Path.of("/copy");
        rig.put("a", "k", "1");
        rig.failOnce(Verb.RENAME, "MANIFEST");

        assertThatThrownBy(() -> rig.db.checkpoint(target))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining(target.toString());
        rig.db.checkpoint(target);

        try (var copy = new Rig(target, rig.disk.afterKill(), rig.clock)) {
            assertThat(copy.cells("a")).containsExactly("k=1");
        }
    }
}
