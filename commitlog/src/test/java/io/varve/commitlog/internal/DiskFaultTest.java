package io.varve.commitlog.internal;

import static io.varve.commitlog.internal.Rig.SEGMENT_BYTES;
import static io.varve.commitlog.internal.Rig.file;
import static io.varve.commitlog.internal.Rig.half;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.error.ReadOnlyException;
import io.varve.error.StorageException;
import io.varve.testkit.DiskOperation;
import io.varve.testkit.DiskOperation.Verb;
import io.varve.testkit.SimulatedDisk;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiskFaultTest {
    private final Rig rig = new Rig();

    @Test
    void afterOneFailedSyncNothingMoreIsAcknowledged() {
        rig.commit("a").append("b");
        rig.failWhen(DiskOperation::isSync);
        assertThatThrownBy(() -> rig.log.sync(2))
                .isInstanceOf(ReadOnlyException.class)
                .hasMessage("a sync of the commit log failed: injected fault");
        rig.heal();

        assertThatThrownBy(() -> rig.log.sync(2)).isInstanceOf(ReadOnlyException.class);
        assertThatThrownBy(() -> rig.append("c")).isInstanceOf(ReadOnlyException.class);
        rig.log.sync(1);
        assertThat(rig.log.syncedSequence()).isOne();
    }

    @Test
    void recoveryMakesDurableWhatAFailedSyncLeftOnlyInMemory() {
        rig.commitHalves(3);
        List.of(4, 5, 6, 7).forEach(number -> rig.append(half(number)));
        rig.failWhen(DiskOperation::isSync);
        assertThatThrownBy(() -> rig.log.sync(7)).isInstanceOf(ReadOnlyException.class);

        Rig.Image image = rig.kill();
        List<DiskOperation> rewritten = new ArrayList<>();
        image.disk().setListener(rewritten::add);
        image.reader().sync();

        assertThat(rewritten).doesNotContain(new DiskOperation(Verb.WRITE_MAPPING, file(1)));
        assertThat(image.disk().openHandles()).isZero();
        for (int seed = 0; seed < 30; seed++) {
            assertThat(image.powerCut(seed).replay()).hasSize(7);
        }
    }

    @Test
    void recoveryRewritesUnsyncedRecordsThatLieInASegmentBeforeTheLastMark() {
        rig.append(half(1));
        rig.disk.setListener(operation -> {
            rig.heal(); // This is the sync of the first record.
            rig.append(half(2));
            rig.append(half(3));
        });
        rig.log.sync(1);
        rig.failWhen(DiskOperation::isSync);
        assertThatThrownBy(() -> rig.log.sync(3)).isInstanceOf(ReadOnlyException.class);

        Rig.Image image = rig.kill();
        image.reader().sync();
        for (int seed = 0; seed < 30; seed++) {
            assertThat(image.powerCut(seed).replay()).hasSize(3);
        }
    }

    @Test
    void aSegmentIsDurableInContentAndNameBeforeTheManifestNamesIt() {
        List<LogExtent> registered = new ArrayList<>();
        rig.beforeRegister = extent -> {
            registered.add(extent);
            for (int seed = 0; seed < 30; seed++) {
                assertThat(new Rig.Image(rig.disk, extent)
                                .powerCut(seed)
                                .salvage()
                                .damage())
                        .isEmpty();
            }
        };
        rig.commitHalves(3).log.release(2);
        rig.commitHalves(2);

        assertThat(registered).hasSize(4);
    }

    @Test
    void aFullDiskFailsAppendsCleanlyUntilSpaceReturns() {
        rig.disk.setCapacity(SEGMENT_BYTES + 100);
        rig.commitHalves(2).scheduler.runAll();

        assertThatThrownBy(() -> rig.append(half(3)))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("No space");
        assertThat(rig.disk.files()).containsExactly(file(1));
        rig.commit("fits");
        Rig.Image whileFull = rig.powerCut(1);
        whileFull.reader().sync();
        assertThat(whileFull.replay()).containsExactly(half(1), half(2), "fits");

        rig.disk.setCapacity(SimulatedDisk.UNLIMITED);
        assertThat(rig.commit(half(4)).powerCut(1).replay()).containsExactly(half(1), half(2), "fits", half(4));
    }

    @Test
    void aNearlyFullDiskGetsSmallSegments() {
        var growing = new Rig(1024, 8192);
        growing.disk.setCapacity(1024 + 2 * 2048);
        growing.commitHalves(7);

        assertThat(growing.disk.files().stream().map(growing.disk::size)).containsExactly(1024L, 2048L, 1024L);
    }

    @Test
    void aManifestThatCouldNotBeWrittenChangesNothing() {
        rig.commitHalves(4).beforeRegister = extent -> {
            throw Rig.fault();
        };

        assertThatThrownBy(() -> rig.append(half(5))).isInstanceOf(StorageException.class);
        assertThatThrownBy(() -> rig.log.release(2)).isInstanceOf(StorageException.class);
        assertThat(rig.disk.files()).containsExactly(file(1), file(2));
        assertThat(rig.disk.openHandles()).isEqualTo(2);

        rig.heal();
        rig.log.release(2);
        assertThat(rig.commit(half(5)).powerCut(1).replay()).containsExactly(half(3), half(4), half(5));
    }

    @Test
    void aManifestInDoubtKeepsEveryFileThatItMayName() {
        rig.commitHalves(4).beforeRegister = extent -> {
            throw new ReadOnlyException("renamed but not synced", null);
        };
        assertThatThrownBy(() -> rig.append(half(5))).isInstanceOf(ReadOnlyException.class);
        rig.heal();
        List<Verb> verbs = rig.watch();

        assertThatThrownBy(() -> rig.append(half(5))).hasMessageContaining("renamed but not synced");
        assertThatThrownBy(() -> rig.log.release(2)).isInstanceOf(ReadOnlyException.class);
        rig.log.close();

        assertThat(verbs).isEmpty();
        assertThat(rig.disk.openHandles()).isZero();
        assertThat(new Rig.Image(rig.disk, new LogExtent(0, 1, 4, 1)).replay()).hasSize(4);
    }

    @Test
    void aFileThatCouldNotBeDeletedGoesAtTheNextRelease() {
        rig.commitHalves(17).failWhen(operation -> operation.verb() == Verb.DELETE);
        rig.log.release(14);
        assertThat(rig.disk.files()).contains(file(7));

        List<Verb> verbs = rig.watch();
        rig.log.release(16);
        assertThat(rig.disk.files()).containsExactly(file(1), file(2), file(3), file(4), file(5), file(6), file(9));
        assertThat(verbs).containsExactly(Verb.DELETE, Verb.DELETE);
    }

    @Test
    void aSpareThatHasVanishedFailsOneAppendOnly() {
        rig.commitHalves(4).log.release(2);
        rig.disk.remove(file(1));

        assertThatThrownBy(() -> rig.append(half(5))).isInstanceOf(StorageException.class);
        assertThat(rig.append(half(5))).isEqualTo(5);
    }
}
