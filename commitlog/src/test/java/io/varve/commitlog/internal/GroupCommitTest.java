package io.varve.commitlog.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.entry.Limits;
import io.varve.core.internal.system.LocalDisk;
import io.varve.core.internal.system.ThreadScheduler;
import io.varve.error.ReadOnlyException;
import io.varve.testkit.DiskOperation.Verb;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real threads. Where the order matters, a sync is held inside the simulated disk. */
class GroupCommitTest {
    private final Rig rig = new Rig();
    private final CompletableFuture<Void> gate = new CompletableFuture<>();
    private final AtomicInteger syncs = new AtomicInteger();

    @Test
    void writersThatArriveDuringASyncShareTheNext() {
        CompletableFuture<Void> leader = holdSyncOf(rig.append("first"));
        List<CompletableFuture<Void>> followers = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            long sequence = rig.append("follower");
            followers.add(startUntilBlocked(() -> rig.log.sync(sequence)));
        }
        assertThat(followers).noneMatch(CompletableFuture::isDone);
        gate.complete(null);
        leader.join();
        followers.forEach(CompletableFuture::join);

        assertThat(syncs).hasValue(2);
        assertThat(rig.powerCut(1).replay()).hasSize(6);
    }

    @Test
    void aFailedSyncAcknowledgesNoWaiter() {
        CompletableFuture<Void> leader = holdSyncOf(rig.append("first"));
        CompletableFuture<Void> follower = startUntilBlocked(() -> rig.log.sync(1));
        gate.completeExceptionally(Rig.fault());

        assertThatThrownBy(leader::join).hasCauseInstanceOf(ReadOnlyException.class);
        assertThatThrownBy(follower::join).hasCauseInstanceOf(ReadOnlyException.class);
        assertThat(syncs).hasValue(1);
    }

    @Test
    void anInterruptedWaiterStillWaitsAndKeepsItsFlag() {
        CompletableFuture<Void> leader = holdSyncOf(rig.append("first"));
        CompletableFuture<Void> follower = startUntilBlocked(() -> {
            Thread.currentThread().interrupt();
            rig.log.sync(1);
            assertThat(rig.log.syncedSequence()).isOne();
            assertThat(Thread.interrupted()).isTrue();
        });
        gate.complete(null);
        leader.join();
        follower.join();

        assertThat(syncs).hasValue(1);
    }

    @Test
    void closeWaitsForASyncInProgress() {
        rig.commitHalves(4);
        CompletableFuture<Void> leader = holdSyncOf(rig.append(Rig.half(5)));
        CompletableFuture<Void> closing = startUntilBlocked(rig.log::close);
        assertThat(closing).isNotDone();
        assertThat(rig.disk.openMappings()).isEqualTo(3);
        gate.complete(null);
        leader.join();
        closing.join();

        assertThat(syncs).hasValue(2);
        assertThat(rig.disk.openHandles()).isZero();
    }

    @Test
    void releaseDoesNotUnmapUnderASync() {
        List.of(1, 2, 3).forEach(number -> rig.append(Rig.half(number)));
        CompletableFuture<Void> leader = holdSyncOf(3);
        CompletableFuture<Void> releasing = startUntilBlocked(() -> rig.log.release(2));
        assertThat(rig.disk.openMappings()).isEqualTo(2);
        gate.complete(null);
        leader.join();
        releasing.join();

        assertThat(rig.disk.openMappings()).isOne();
    }

    @Test
    void aSlowManifestHoldsUpNeitherSyncsNorAppendsToAPreparedSegment() {
        rig.commitHalves(4).scheduler.runAll();
        rig.beforeRegister = extent -> gate.join();
        CompletableFuture<Void> releasing = startUntilBlocked(() -> rig.log.release(2));

        assertThat(rig.commitHalves(2).log.syncedSequence()).isEqualTo(6);
        gate.complete(null);
        releasing.join();
    }

    @Test
    void manyThreadsAppendSyncAndReleaseOnRealFiles(@TempDir Path directory) {
        var disk = new LocalDisk();
        var extent = new AtomicReference<>(LogExtent.NEW);
        var count = new AtomicLong();
        try (var scheduler = new ThreadScheduler(1);
                var log = new CommitLog(disk, directory, scheduler, LogExtent.NEW, 1024, 8192, extent::set)) {
            Runnable writer = () -> {
                byte[] payload = new byte[100];
                for (int i = 0; i < 100; i++) {
                    long sequence;
                    synchronized (count) {
                        Bytes.putLong(payload, 50, count.incrementAndGet());
                        sequence = log.append(payload, payload.length);
                    }
                    log.sync(sequence);
                    assertThat(log.syncedSequence()).isGreaterThanOrEqualTo(sequence);
                    log.release(sequence - 200);
                }
            };
            Stream.generate(() -> CompletableFuture.runAsync(writer, task -> new Thread(task).start()))
                    .limit(8)
                    .toList()
                    .forEach(CompletableFuture::join);
        }

        var replay = new LogReplay(disk, directory, extent.get());
        replay.sync();
        long last = replay.replay((sequence, bytes, offset, length) ->
                assertThat(Bytes.getLong(bytes, offset + 50)).isEqualTo(sequence));
        assertThat(last).isEqualTo(800);
        assertThat(extent.get().firstSequence()).isBetween(500L, 601L);
    }

    @Test
    void theLargestBatchSurvivesOnRealFiles(@TempDir Path directory) {
        var disk = new LocalDisk();
        byte[] payload = new byte[Limits.BATCH_BYTES];
        new Random(1).nextBytes(payload);
        try (var log = new CommitLog(disk, directory, rig.scheduler, LogExtent.NEW, 1024, 1024, extent -> {})) {
            log.append(payload, payload.length);
        }

        List<Long> hashes = new ArrayList<>();
        new LogReplay(disk, directory, new LogExtent(0, 1, 2, 1))
                .replay((sequence, bytes, offset, length) -> hashes.add(Bytes.hash(bytes, offset, length)));
        assertThat(hashes).containsExactly(Bytes.hash(payload, 0, payload.length));
    }

    private CompletableFuture<Void> holdSyncOf(long sequence) {
        rig.disk.setListener(operation -> {
            if (operation.verb() == Verb.SYNC_MAPPING) {
                syncs.incrementAndGet();
                gate.join();
            }
        });
        CompletableFuture<Void> leader = start(() -> rig.log.sync(sequence), new AtomicReference<>());
        while (syncs.get() == 0 && !leader.isDone()) {
            Thread.onSpinWait();
        }
        return leader;
    }

    private static CompletableFuture<Void> startUntilBlocked(Runnable work) {
        var thread = new AtomicReference<Thread>();
        CompletableFuture<Void> done = start(work, thread);
        while (thread.get().getState() == Thread.State.RUNNABLE) {
            Thread.onSpinWait();
        }
        return done;
    }

    private static CompletableFuture<Void> start(Runnable work, AtomicReference<Thread> thread) {
        return CompletableFuture.runAsync(work, task -> {
            thread.set(new Thread(task));
            thread.get().setDaemon(true);
            thread.get().start();
        });
    }
}
